import { isSevere } from '../../core/base/levels';
import { count } from '../../core/base/wording';
import { dismissedIn } from '../../core/findings/dismissals';
import { effectOf } from '../../core/findings/effect';
import { planApprovalStep } from '../../core/gate/required-checks';
import type { ReportOrigin } from '../../core/model/event';
import type { Progress } from '../../core/review/progress';
import { reviewerStep } from '../../core/review/reviews';
import type { Step, StepResult } from '../../core/review/steps';
import type { History } from '../../core/runs/history';
import { locateFindings } from '../findings/locate-findings';
import { storeScan } from '../findings/store-scan';
import { brokenFiles, criteriaErrors } from '../gate/criteria-check';
import { readHistory } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import { findApprovals } from '../runs/valid-approvals';
import { type VerifyOptions, verifyStep } from '../verify/verify-step';
import type { CommandListener, OpenDirectory } from '../verify/work-directory';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';
import { checkBlockers } from './check-blockers';
import { type ReviewerStepOptions, runReviewer } from './reviewer-step';
import { runScanner } from './scanner-step';

export interface StepSettings extends ReviewerStepOptions, VerifyOptions {
  /** Leaves out the scanners and the reviewer. */
  readonly verifyOnly?: boolean | undefined;
  /** Runs no scanner or test, for a job that holds secrets. Results that are on record still count. */
  readonly skipCommands?: boolean | undefined;
  readonly onCommand?: CommandListener | undefined;
}

const notRun: StepResult = { status: 'skipped', detail: 'This review runs no command.' };

/** plan -> validate -> scanners -> reviewer and verify, neither of which holds the other back. */
export async function reviewSteps(
  target: ReviewTarget,
  openDirectory: OpenDirectory,
  settings: StepSettings,
): Promise<Step[]> {
  const [progress, history] = await Promise.all([readProgress(target), readHistory(target)]);
  const opening: Step[] = [
    { name: 'plan', needs: [], run: () => Promise.resolve(planStep(progress)) },
    { name: 'validate', needs: ['plan'], run: () => validateStep(target, progress) },
  ];
  const verify = (needs: string[]): Step => ({
    name: 'verify',
    needs,
    run: async redo => (settings.skipCommands ? notRun : verifyStep(target, openDirectory, redo, settings)),
  });
  if (settings.verifyOnly) return [...opening, verify(['validate'])];

  const scans: Step[] = [
    { name: 'secrets', needs: ['validate'], run: () => secretsStep(target) },
    { name: 'check', needs: ['validate'], run: () => checkStep(target) },
    ...progress.scanners.map((scanner): Step => ({
      name: scanner.step,
      needs: ['validate'],
      async run(redo) {
        const { finished, config } = scanner;
        const isFresh =
          !redo && finished?.status === 'completed' && !isOvertaken(finished, config.id, history);
        const fresh = isFresh ? finished : undefined;
        if (!fresh && settings.skipCommands) return notRun;
        if (!fresh) settings.onCommand?.(scanner.step);
        const { status, detail } =
          fresh ?? (await runScanner(target, scanner, openDirectory, settings.signal));
        if (status === 'unchecked') return { status, detail };
        return {
          ...(await weighed(target, { kind: 'gate', name: scanner.config.id }, detail)),
          reused: fresh !== undefined,
        };
      },
    })),
  ];
  const scanNames = scans.map(({ name }) => name);
  // The brief says what the tests showed, so it has to wait for those that report.
  const awaitsTests = progress.verified.some(
    ({ verification: { reports } }) => reports.junit !== undefined || reports.coverage !== undefined,
  );
  const reviewer: Step = {
    name: reviewerStep,
    needs: scanNames,
    after: awaitsTests ? ['verify'] : [],
    async run(redo) {
      const result = await runReviewer(target, redo, settings);
      if (result.status !== 'passed') return result;
      const checked = await checkBlockers(target, settings);
      const { status, detail, summary } = await weighed(target, { kind: 'reviewer' }, result.detail);
      return {
        status,
        detail: [detail, ...checked].join(' '),
        summary: summary && [summary, ...checked].join(' '),
        reused: result.reused === true && checked.length === 0,
      };
    },
  };
  const evals: Step[] = progress.evals?.cases
    ? [
        {
          name: 'eval',
          needs: scanNames,
          run: async redo => target.workspace.host.learning.runEvals(target, redo, settings),
        },
      ]
    : [];
  const last = awaitsTests
    ? [verify(scanNames), reviewer, ...evals]
    : [reviewer, ...evals, verify(scanNames)];
  return [...opening, ...scans, ...last];
}

function planStep({ plan, selection, verified }: Progress): StepResult {
  const rules = selection.rules.filter(({ fires }) => fires).length;
  const detail = `${plan.submitted ? 'Submitted' : 'Derived'}: ${plan.riskLevel}, ${count(rules, 'rule')}, ${count(verified.length, 'check')}.`;
  return { status: 'passed', detail };
}

async function validateStep(target: ReviewedChange, { plan }: Progress): Promise<StepResult> {
  if (plan.waitsFor.length > 0) {
    const summary = plan.waitsFor.join(' ');
    const step = planApprovalStep((await readHistory(target)).current?.id);
    return { status: 'waiting', detail: `${summary} ${step}`, summary };
  }
  const broken = brokenFiles(target.selection.criteria);
  if (broken.length > 0 && target.changed.paths.some(path => !target.selection.criteriaPaths.has(path))) {
    return { status: 'unchecked', detail: `The criteria in ${broken.join(', ')} do not load.` };
  }
  return {
    status: 'passed',
    detail: plan.submitted ? 'The plan may go ahead.' : "It runs only the criteria's own commands.",
  };
}

async function secretsStep(target: ReviewTarget): Promise<StepResult> {
  const scan = await storeScan(target);
  const excused = scan.excused > 0 ? `, ${scan.excused} excused by the base` : '';
  return weighed(
    target,
    { kind: 'embedded' },
    `${count(scan.event.report.findings.length, 'secret')} in the added lines${excused}.`,
  );
}

async function checkStep(target: ReviewedChange): Promise<StepResult> {
  const touched = target.selection.criteriaPaths.size;
  if (touched === 0) return { status: 'skipped', detail: 'No criteria changed.' };
  const errors = await criteriaErrors(target);
  return {
    status: errors.length > 0 ? 'failed' : 'passed',
    detail: `${count(errors.length, 'error')} in ${count(touched, 'criteria file')}.`,
  };
}

/** Whether a step's own findings block. A person may have dismissed them since it ran, or a check refuted them. */
async function weighed(
  target: ReviewTarget,
  { kind, name }: { readonly kind: ReportOrigin['kind']; readonly name?: string },
  detail: string,
): Promise<StepResult> {
  const history = await readHistory(target);
  const blockers = history.matching
    .flatMap(run => run.all('report_recorded'))
    .filter(({ origin }) => origin.kind === kind && (name ?? origin.name) === origin.name)
    .flatMap(({ report }) => report.findings.filter(finding => effectOf(finding).kind === 'blocks'));
  if (blockers.length === 0) return { status: 'passed', detail };
  const dismissed = dismissedIn(history, (await findApprovals(target, history)).valid);
  const { findings } = await locateFindings(target, history, 'change');
  const refuted = new Set(
    findings.flatMap(({ finding, check, effect }) =>
      check && effect.kind === 'advisory' ? finding.fingerprint : [],
    ),
  );
  const open = new Set(
    blockers.flatMap(({ fingerprint }) =>
      dismissed.has(fingerprint) || refuted.has(fingerprint) ? [] : fingerprint,
    ),
  );
  return open.size > 0
    ? { status: 'failed', detail: `${detail} ${open.size} blocking.`, summary: detail }
    : { status: 'passed', detail };
}

/** A result that came before a blocker on other bytes says nothing of that blocker. */
function isOvertaken(
  { order }: { readonly order: number },
  id: string,
  { related, matching }: History,
): boolean {
  return related
    .filter(run => !matching.includes(run))
    .flatMap(run => run.all('report_recorded'))
    .some(later => later.order > order && later.origin.name === id && later.report.findings.some(isSevere));
}
