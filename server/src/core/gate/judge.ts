import { digestOf } from '../base/digest';
import type { RiskLevel } from '../base/levels';
import { listed } from '../base/wording';
import { type FindingReport, describePlace } from '../findings/finding-report';
import type { ValidApproval } from '../model/approval';
import type { Overclaim } from '../model/evidence';
import type { RequiredCheck } from '../model/required-check';
import type { CommandLine } from '../runs/command-lines';
import { shortId } from '../runs/history';
import { type Decision, type Reason, type ReasonCode, byGravity, reasonOf } from './reasons';

/** Everything that the gate knows. Gathering it is the use case's work, and deciding is all here. */
export interface GateFacts {
  readonly runId: string | undefined;
  readonly commandLine: CommandLine;
  readonly isEmpty: boolean;
  readonly isDraft?: boolean;
  /** Under `--base`, an empty change more likely means a wrong checkout than nothing to do. */
  readonly mayBeEmpty: boolean;
  readonly risk: { readonly level: RiskLevel; readonly why: string };
  readonly isCriteriaOnly: boolean;
  /** The base's config, packs or signers that do not load. */
  readonly brokenBase: readonly string[];
  /** What `check` finds wrong in the criteria files that the change touches. */
  readonly criteriaErrors: readonly string[];
  readonly rewritesJudgments?: boolean;
  readonly damagedRuns: readonly { readonly id: string; readonly message: string }[];
  /** A file in the inbox has no run. */
  readonly unreadReports: readonly { readonly message: string; readonly runId?: string }[];
  /** What went wrong earlier in CI, so that a blocker may not have got here. */
  readonly jobFailure?: string | undefined;
  readonly rejections: readonly { readonly runId: string; readonly by: string; readonly reason: string }[];
  readonly findings: readonly FindingReport[];
  /** The fingerprints that a person has dismissed. */
  readonly dismissed: ReadonlySet<string>;
  readonly checks: readonly RequiredCheck[];
  /** Files that need a review, and that no reviewer can be shown. */
  readonly unreviewable: readonly string[];
  /** How far the changed lines that ran fall short of the config's threshold, as a sentence. */
  readonly lineCoverageShortfall?: string | undefined;
  readonly overclaims: readonly Overclaim[];
  readonly questions: readonly string[];
  readonly approvals: readonly ValidApproval[];
  /** Why other approvals that were found do not count. */
  readonly voidApprovals: readonly string[];
  /** The fingerprints that the change's approval files dismiss, whether or not those count. */
  readonly onceDismissed?: ReadonlySet<string>;
}

export interface Verdict {
  readonly decision: Decision;
  /** Every reason that is not answered, gravest first. */
  readonly reasons: readonly Reason[];
  /** Every reason that calls for a person, answered or not. */
  readonly forPerson: readonly Reason[];
  /** Each with the effect that the decision gave it. */
  readonly findings: readonly FindingReport[];
}

const findingKey = (fingerprint: string): string => `finding:${fingerprint}`;

export function judge(facts: GateFacts): Verdict {
  const findings = facts.findings.map((finding): FindingReport => {
    if (finding.effect !== 'blocks' || !facts.dismissed.has(finding.fingerprint)) return finding;
    return {
      ...finding,
      effect: 'dismissed',
      blocking: false,
      effect_reason: 'A signed approval dismisses it.',
    };
  });
  const all = facts.isEmpty
    ? emptyChange(facts)
    : [
        ...recordReasons(facts),
        ...findings.flatMap(finding => findingReasons(finding, facts)),
        ...facts.checks.flatMap(check => checkReasons(check, facts)),
        ...judgementReasons(facts),
      ];
  // Where the triage was never seen, a dismissed finding shows as what it was before.
  const answered = new Set(
    facts.approvals.flatMap(({ approval }) => [...approval.answers, ...approval.dismissed.map(findingKey)]),
  );
  const open = all.filter(({ key }) => key === undefined || !answered.has(key));
  const wouldHelp =
    open.some(({ decision }) => decision === 'needs_approval') ||
    findings.some(({ blocking, fingerprint }) => blocking && facts.onceDismissed?.has(fingerprint));
  const voided = wouldHelp ? facts.voidApprovals : [];
  const reasons = [...open, ...voided.map(message => forPerson(facts, 'void_approval', undefined, message))];
  return {
    decision: reasons.sort(byGravity)[0]?.decision ?? 'allowed',
    reasons,
    forPerson: all.filter(({ key }) => key !== undefined),
    findings,
  };
}

function forPerson({ runId }: GateFacts, code: ReasonCode, key: string | undefined, message: string): Reason {
  const run = runId === undefined ? 'RUN' : shortId(runId);
  return { ...reasonOf(code, message, `A person runs: sluice approve ${run} --reason "..."`), key };
}

function emptyChange({ mayBeEmpty }: GateFacts): Reason[] {
  const nextStep = 'Check out the branch to judge, or pass --allow-empty.';
  return mayBeEmpty ? [] : [reasonOf('empty_change', 'Nothing differs from the base.', nextStep)];
}

function recordReasons(facts: GateFacts): Reason[] {
  const setAside = (id: string): string => `person runs: sluice run set-aside ${shortId(id)}`;
  const draft = reasonOf(
    'draft_run',
    'This is a draft, judged by its own criteria.',
    `Run "${facts.commandLine('review')}" without --draft for a run that can be approved.`,
  );
  return [
    ...facts.rejections.map(({ runId, by, reason }) =>
      reasonOf(
        'rejected',
        `${by} rejected this change: ${reason}`,
        `Change the code, or a person runs: sluice revoke ${shortId(runId)}`,
      ),
    ),
    ...facts.criteriaErrors.map(message =>
      reasonOf('criteria_invalid', message, 'Fix the file. "sluice check" shows every problem.'),
    ),
    ...(facts.isDraft ? [draft] : []),
    ...facts.damagedRuns.map(({ id, message }) =>
      reasonOf('damaged_run', `Run ${id} is damaged. ${message}`, `A ${setAside(id)}`),
    ),
    ...(facts.isCriteriaOnly ? [] : facts.brokenBase).map(path =>
      reasonOf(
        'broken_base',
        `The base's ${path} does not load, so its rules are unknown.`,
        'Merge a change that repairs the criteria and touches nothing else.',
      ),
    ),
    ...(facts.jobFailure
      ? [reasonOf('job_failed', facts.jobFailure, "See that job's log, and run the whole workflow again.")]
      : []),
    ...facts.unreadReports.map(({ message, runId }) =>
      reasonOf(
        'unread_report',
        message,
        runId === undefined
          ? 'It may hold a blocker. Have it written again, or delete it.'
          : `It may hold a blocker. Review or import again, or a ${setAside(runId)}`,
      ),
    ),
  ];
}

function findingReasons(finding: FindingReport, facts: GateFacts): Reason[] {
  const { id, fingerprint, priority, source, message, effect } = finding;
  const summary = `${priority} from ${source} at ${describePlace(finding)}: ${message.trim().split('\n', 1).join('')}`;
  const explained = `${summary} (${finding.effect_reason})`;
  switch (effect) {
    case 'blocks': {
      const triage = facts.commandLine(`findings triage ${id} false_positive`);
      return [
        reasonOf(
          'blocking_finding',
          summary,
          `Fix it and review again, or dismiss it: ${triage} --reason "..."`,
        ),
      ];
    }
    // Approving a doubt is not approving the dismissal of the blocker that it later becomes.
    case 'dismissed':
      return [forPerson(facts, 'dismissed_blocker', dismissalKey(fingerprint), explained)];
    case 'outdated':
      return [forPerson(facts, 'outdated_blocker', findingKey(fingerprint), explained)];
    case 'needs_approval':
      return [forPerson(facts, 'unsupported_finding', findingKey(fingerprint), explained)];
    default:
      return [];
  }
}

export const dismissalKey = (fingerprint: string): string => `dismissed:${fingerprint}`;

type CodeOf<C> = C extends RequiredCheck ? `${C['kind']}_${Exclude<C['status'], 'passed'>}` : never;

function checkReasons({ kind, name, status, detail, nextStep }: RequiredCheck, facts: GateFacts): Reason[] {
  if (status === 'passed') return [];
  const what = { failed: 'failed', not_run: 'has not run on this change', could_not_run: 'could not run' };
  const message = `${name} ${what[status]}.${detail === undefined ? '' : ` ${detail}`}`;
  // A broken scanner or command is fixed in the criteria, so it must not hold up that very change.
  // Evals are the exception: they run on the proposed files, which the change can itself put right.
  if (facts.isCriteriaOnly && kind !== 'eval' && kind !== 'signature') {
    // A command may be missing only in CI, where nobody can approve, so the change's own approval covers that.
    const key = status === 'failed' ? `check:${kind}:${name}` : 'cliff';
    return [forPerson(facts, 'check_waived', key, message)];
  }
  return [reasonOf(`${kind}_${status}` as CodeOf<RequiredCheck>, message, nextStep)];
}

function judgementReasons(facts: GateFacts): Reason[] {
  const { risk, unreviewable, lineCoverageShortfall: shortfall, overclaims, questions } = facts;
  const rewrite = 'The change edits or removes past judgments, which are only ever added to.';
  const unshown = `A review is required, and no reviewer can be shown ${listed(unreviewable)}.`;
  return [
    ...(risk.level === 'Cliff' ? [forPerson(facts, 'cliff', 'cliff', `The risk is Cliff. ${risk.why}`)] : []),
    ...(facts.rewritesJudgments ? [forPerson(facts, 'judgments_rewritten', 'judgments', rewrite)] : []),
    ...(unreviewable.length > 0 ? [forPerson(facts, 'unreviewable_file', 'unreviewable', unshown)] : []),
    ...(shortfall === undefined ? [] : [forPerson(facts, 'line_coverage_low', 'line_coverage', shortfall)]),
    ...overclaims.map(({ code, message, claim = message }) =>
      forPerson(facts, code, `overclaim:${digestOf(claim)}`, message),
    ),
    ...questions.map(question =>
      forPerson(facts, 'open_question', `question:${digestOf(question)}`, `The plan asks: ${question}`),
    ),
  ];
}
