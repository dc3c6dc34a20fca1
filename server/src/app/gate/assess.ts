import { describeShortfall } from '../../core/evidence/line-coverage';
import { dismissedIn } from '../../core/findings/dismissals';
import { reportFinding } from '../../core/findings/finding-report';
import type { Extent } from '../../core/findings/occurrences';
import { type GateFacts, type Verdict, judge } from '../../core/gate/judge';
import { requiredChecks } from '../../core/gate/required-checks';
import { type Gap, noAdvice, testAdvice, unprovenScope } from '../../core/gate/unproven';
import type { LineCoverage, TestAdvice } from '../../core/model/test-report';
import { evidenceBoundary } from '../../core/review/evidence-boundary';
import type { Progress } from '../../core/review/progress';
import type { History } from '../../core/runs/history';
import { unreadInInbox } from '../findings/inbox';
import { type LocatedFindings, locateFindings } from '../findings/locate-findings';
import { scanChange } from '../findings/secret-scan';
import { readHistory } from '../runs/ledger';
import { lineCoverageOf } from '../runs/line-coverage';
import { progressOf } from '../runs/progress';
import { doesNotCount, findApprovals } from '../runs/valid-approvals';
import { type EarlierApproval, earlierApproval } from '../runs/void-approval';
import { type ReviewTarget, commandLineOf } from '../workspace/review-target';
import { brokenFiles, criteriaErrors } from './criteria-check';
import { rewritesJudgments } from './rewritten-judgments';

export interface Assessment {
  readonly target: ReviewTarget;
  readonly history: History;
  readonly facts: GateFacts;
  readonly verdict: Verdict;
  readonly located: LocatedFindings;
  readonly gaps: readonly Gap[];
  /** Their sentences, which an approval binds. */
  readonly unproven: readonly string[];
  readonly advice: TestAdvice;
  readonly lineCoverage: LineCoverage | undefined;
  readonly progress: Progress;
  /** Absent while an approval holds. */
  readonly earlier: EarlierApproval | undefined;
}

export interface AssessOptions {
  readonly allowEmpty?: boolean | undefined;
  /** For CI that has a model: a review is then required whatever the config says. */
  readonly requireReview?: boolean | undefined;
  /** For CI: what an earlier job or step failed to hand over. */
  readonly jobFailure?: string | undefined;
  /** Which findings the assessment lists. The decision is the same. */
  readonly findings?: Extent;
}

/** Gathers what is known of a change and puts it to the gate. It records nothing and runs no command. */
export async function assess(target: ReviewTarget, options: AssessOptions = {}): Promise<Assessment> {
  const { workspace, change, changed, selection } = target;
  const history = await readHistory(target);
  const [scan, located, approvals, errors, commandLine, inbox] = await Promise.all([
    scanChange(target),
    locateFindings(target, history, 'change', options.findings),
    findApprovals(target, history),
    workspace.cache.get('criteria errors', target, () => criteriaErrors(target)),
    commandLineOf(target),
    unreadInInbox(target),
  ]);
  const progress = await progressOf(target, history, approvals.valid, options.requireReview);
  const earlier = approvals.valid.length > 0 ? undefined : await earlierApproval(target, history);
  // A review of other bytes that counts for some of these files brings its caveats with it.
  const reports = [
    ...new Set([...history.matching.flatMap(run => run.all('report_recorded')), ...progress.reviews.reports]),
  ];
  const boundary = evidenceBoundary(progress, reports);
  const lineCoverage = await lineCoverageOf(target, progress);
  const advice = change.files.length === 0 ? noAdvice : testAdvice(progress);
  const [riskiest] = selection.risk.paths;
  const isRaised = progress.plan.riskLevel !== selection.risk.level;

  const facts: GateFacts = {
    runId: history.current?.id,
    commandLine,
    isEmpty: change.files.length === 0,
    mayBeEmpty: change.scope.kind !== 'base' || options.allowEmpty === true,
    isDraft: target.start.draft,
    risk: {
      level: progress.plan.riskLevel,
      why: isRaised ? 'The plan says so.' : `${riskiest?.path ?? ''}: ${riskiest?.reason ?? ''}`,
    },
    isCriteriaOnly: changed.paths.every(path => selection.criteriaPaths.has(path)),
    brokenBase: brokenFiles(selection.criteria),
    criteriaErrors: errors,
    rewritesJudgments: await rewritesJudgments(target),
    damagedRuns: located.damaged,
    unreadReports: [
      ...inbox.map(message => ({ message })),
      ...located.unread.map(({ run, event }) => ({ message: event.detail, runId: run.id })),
    ],
    jobFailure: options.jobFailure,
    rejections: history.matching.flatMap(run =>
      run.unrevoked('rejected').map(({ by, reason }) => ({ runId: run.id, by, reason })),
    ),
    findings: located.findings.map(reportFinding),
    dismissed: dismissedIn(history, approvals.valid),
    // Not under `requireReview`: an approver's clone would lack this reason, and so could never answer it.
    unreviewable: selection.criteria.config.require_review ? progress.reviews.unreviewable : [],
    checks: [
      ...approvals.unchecked,
      ...requiredChecks(progress, history.current?.id, commandLine, options.requireReview),
    ],
    lineCoverageShortfall: describeShortfall(
      lineCoverage,
      selection.criteria.config.line_coverage?.min_percent,
    ),
    overclaims: boundary.overclaims,
    questions: progress.plan.openQuestions,
    approvals: approvals.valid,
    voidApprovals: earlier
      ? [
          doesNotCount(earlier.report.run_id, earlier.report.why),
          ...approvals.void.filter(message => !message.startsWith(doesNotCount(earlier.report.run_id))),
        ]
      : approvals.void,
    onceDismissed: new Set(change.approvals.flatMap(({ approval }) => approval.dismissed)),
  };
  const gaps = facts.isEmpty
    ? []
    : unprovenScope({
        selection: progress.selection,
        reports,
        reviews: progress.reviews,
        findings: facts.findings,
        provenPatterns: boundary.provenPatterns,
        advice,
        lineCoverage,
        unscanned: scan.unscanned,
        hidden: change.hidden,
        declared: [...scan.unproven, ...boundary.unproven, ...(progress.evals?.unproven ?? [])],
      });
  const [verdict, unproven] = [judge(facts), gaps.map(({ sentence }) => sentence)];
  return {
    target,
    history,
    facts,
    verdict,
    located,
    gaps,
    unproven,
    advice,
    lineCoverage,
    progress,
    earlier,
  };
}
