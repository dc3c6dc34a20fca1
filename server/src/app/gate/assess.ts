import { evidenceBoundary } from '../../core/evidence/boundary';
import { dismissedIn } from '../../core/findings/dismissals';
import { reportFinding } from '../../core/findings/finding-report';
import { unprovenByEvals } from '../../core/learning/evals';
import type { Progress } from '../../core/review/progress';
import { requiredChecks } from '../../core/gate/required-checks';
import { type GateFacts, type Verdict, judge } from '../../core/gate/judge';
import type { History } from '../../core/runs/history';
import { unprovenScope } from '../../core/gate/unproven';
import { unreadInInbox } from '../findings/inbox';
import { locateFindings } from '../findings/locate-findings';
import { rewritesJudgments } from '../learning/rewritten-judgments';
import { progressOf } from '../review/progress-of';
import { readHistory } from '../runs/ledger';
import { type Subject, commandLineOf } from '../runs/subject';
import { brokenFiles, criteriaErrors } from './criteria-check';
import { scanChange } from './secret-scan';
import { findApprovals } from './valid-approvals';

export interface Assessment {
  readonly subject: Subject;
  readonly history: History;
  readonly facts: GateFacts;
  readonly verdict: Verdict;
  readonly unproven: readonly string[];
  readonly progress: Progress;
}

/** Gathers what is known of a change and puts it to the gate. It records nothing and runs no command. */
export async function assess(
  subject: Subject,
  options: { readonly allowEmpty?: boolean | undefined } = {},
): Promise<Assessment> {
  const { workspace, change, changed, selection } = subject;
  const history = await readHistory(subject);
  const [scan, located, approvals, errors, commandLine, inbox] = await Promise.all([
    scanChange(subject),
    locateFindings(subject, history, 'change'),
    findApprovals(subject, history),
    workspace.derived('criteria errors', subject, () => criteriaErrors(subject)),
    commandLineOf(subject),
    unreadInInbox(subject),
  ]);
  const progress = await progressOf(subject, history, approvals.valid);
  // A review of other bytes that counts for some of these files brings its caveats with it.
  const reports = [
    ...new Set([...history.matching.flatMap(run => run.all('report_recorded')), ...progress.reviews.reports]),
  ];
  const boundary = evidenceBoundary(progress, reports);
  const [riskiest] = selection.risk.paths;
  const isRaised = progress.plan.riskLevel !== selection.risk.level;

  const facts: GateFacts = {
    runId: history.current?.id,
    commandLine,
    isEmpty: change.files.length === 0,
    mayBeEmpty: change.scope.kind !== 'base' || options.allowEmpty === true,
    isDraft: subject.start.draft,
    risk: {
      level: progress.plan.riskLevel,
      why: isRaised ? 'The plan says so.' : `${riskiest?.path ?? ''}: ${riskiest?.reason ?? ''}`,
    },
    isCriteriaOnly: changed.paths.every(path => selection.criteriaPaths.has(path)),
    brokenBase: brokenFiles(selection.criteria),
    criteriaErrors: errors,
    rewritesJudgments: await rewritesJudgments(subject),
    damagedRuns: located.damaged,
    unreadReports: [
      ...inbox.map(message => ({ message })),
      ...located.unread.map(({ run, event }) => ({ message: event.detail, runId: run.id })),
    ],
    rejections: history.matching.flatMap(run =>
      run.standing('rejected').map(({ by, reason }) => ({ runId: run.id, by, reason })),
    ),
    findings: located.findings.map(reportFinding),
    dismissed: dismissedIn(history, approvals.valid),
    unreviewable: selection.criteria.config.require_review ? progress.reviews.unreviewable : [],
    checks: [...approvals.unchecked, ...requiredChecks(progress, history.current?.id, commandLine)],
    overclaims: boundary.overclaims,
    questions: progress.plan.openQuestions,
    approvals: approvals.valid,
    voidApprovals: approvals.void,
  };
  const unproven = facts.isEmpty
    ? []
    : unprovenScope({
        selection: progress.selection,
        reports,
        reviews: progress.reviews,
        provenPatterns: boundary.provenPatterns,
        unscanned: scan.unscanned,
        hidden: change.hidden,
        declared: [...boundary.unproven, ...(progress.evals ? unprovenByEvals(progress.evals) : [])],
      });
  return { subject, history, facts, verdict: judge(facts), unproven, progress };
}
