import * as vscode from 'vscode';
import type { ReviewReport, ReviewerChoice } from '../../../server/src/protocol';
import { gateLook } from './run-wording';

const { t } = vscode.l10n;

interface Action extends vscode.MessageItem {
  readonly command: string;
  readonly argument?: unknown;
  /** The review goes on once the command has succeeded. */
  readonly resumes?: true;
}

interface Result {
  readonly message: string;
  readonly isWarning: boolean;
  readonly actions: readonly Action[];
}

/** A finished review in a few sentences, which leave out no step that could not be done. */
export function resultOf(root: string, report: ReviewReport, reviewer: ReviewerChoice): Result {
  const { steps, decision, stale, run_id: subject } = report;
  const approval = { command: 'sluice.approve', argument: { root, subject } };
  if (steps.some(({ status }) => status === 'waiting')) {
    const argument = { ...approval.argument, purpose: 'plan' };
    return {
      message: t('The submitted plan waits for your approval, so nothing has run yet.'),
      isWarning: true,
      actions: [{ ...approval, title: t('Read the Plan…'), argument, resumes: true }],
    };
  }

  const modelStep = steps.find(({ step }) => step === 'reviewer');
  const isUnreviewed = modelStep?.status === 'skipped' || modelStep?.status === 'unchecked';
  const hasNoModel = reviewer.kind === 'none';
  const troubles = steps.filter(
    other => other !== modelStep && other.step !== 'verify' && other.status === 'unchecked',
  );
  const sentences = [
    `${gateLook(report).label}: ${findingsOf(report)}`,
    checksOf(report),
    ...troubles.map(({ step, detail }) => `${step}: ${detail}`),
    isUnreviewed && t('No model reviewed the rules.'),
    isUnreviewed && !hasNoModel && modelStep.detail,
    tokensOf(report),
    stale && t('The change was edited meanwhile, so review it again.'),
  ];
  const hasFailedCheck = report.verifications.some(({ result }) => result && result.status !== 'PASS');
  const actions = [
    decision === 'needs_approval' &&
      !stale && { ...approval, command: 'sluice.readChange', title: t('Read and Approve…') },
    isUnreviewed &&
      (hasNoModel || modelStep.status === 'unchecked') && {
        title: t('Choose Reviewer…'),
        command: 'sluice.chooseReviewer',
      },
    hasFailedCheck && { title: t('Show Checks'), command: 'workbench.view.testing.focus' },
    report.tokens.saved > 0 && {
      title: t('Review All Files'),
      command: 'sluice.reviewChanges',
      argument: { root, full: true },
    },
  ];
  return {
    message: sentences.filter(Boolean).join(' '),
    isWarning: stale || decision === 'blocked' || steps.some(({ status }) => status === 'unchecked'),
    actions: actions.filter(action => action !== false),
  };
}

export function findingsOf({ findings }: Pick<ReviewReport, 'findings'>): string {
  const open = findings.filter(
    ({ effect, dismissed }) => !dismissed && effect !== 'pre_existing' && effect !== 'elsewhere',
  );
  if (open.length === 0) return t('no findings.');
  const amount = open.length === 1 ? t('1 finding') : t('{0} findings', open.length);
  return t('{0}, {1} blocking.', amount, open.filter(({ blocking }) => blocking).length);
}

function tokensOf({ tokens }: ReviewReport): string | false {
  const [sent, saved] = [tokens.sent.toLocaleString(), tokens.saved.toLocaleString()];
  if (tokens.saved > 0) return t('Tokens: about {0} sent, {1} saved.', sent, saved);
  return tokens.sent > 0 && t('Tokens: about {0} sent.', sent);
}

function checksOf({ verifications }: ReviewReport): string | false {
  const passed = verifications.filter(({ result }) => result?.truth_status === 'PASS').length;
  if (verifications.length === 0) return false;
  return verifications.some(({ result }) => result)
    ? t('Checks passed: {0} of {1}.', passed, verifications.length)
    : t('No check ran.');
}
