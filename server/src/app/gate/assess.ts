import { evidenceBoundary } from '../../core/evidence/boundary';
import { reportFinding } from '../../core/findings/finding-report';
import { unprovenByEvals } from '../../core/learning/evals';
import type { Progress } from '../../core/review/progress';
import { requiredChecks } from '../../core/review/required-checks';
import { type GateFacts, type Verdict, decide } from '../../core/runs/gate';
import type { History } from '../../core/runs/history';
import { unprovenScope } from '../../core/runs/unproven';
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

export interface AssessOptions {
  readonly allowEmpty?: boolean | undefined;
  /** Dropped reports that were refused. */
  readonly unread?: readonly string[];
}

/** Gathers what is known of a change and puts it to the gate. It records nothing and runs no command. */
export async function assess(subject: Subject, options: AssessOptions = {}): Promise<Assessment> {
  const { workspace, change, changed, selection } = subject;
  const history = await readHistory(subject);
  const [scan, located, approvals, errors, commandLine] = await Promise.all([
    scanChange(subject),
    locateFindings(subject, history, 'change'),
    findApprovals(subject, history),
    workspace.derived('criteria errors', subject, () => criteriaErrors(subject)),
    commandLineOf(subject),
  ]);
  const reports = history.matching.flatMap(run => run.all('report_recorded'));
  const progress = await progressOf(subject, history, approvals.valid);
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
    damagedRuns: [
      ...history.damaged.map(({ id, damage }) => ({ id, message: damage.join(' ') })),
      ...located.damaged,
    ],
    rejections: history.matching.flatMap(run =>
      run.standing('rejected').map(({ by, reason }) => ({ runId: run.id, by, reason })),
    ),
    findings: located.findings.map(reportFinding),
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
        isReviewed: progress.isReviewed,
        provenPatterns: boundary.provenPatterns,
        unscanned: scan.unscanned,
        hidden: change.hidden,
        declared: [
          ...boundary.unproven,
          ...(progress.evals ? unprovenByEvals(progress.evals) : []),
          ...(options.unread ?? []),
        ],
      });
  return { subject, history, facts, verdict: decide(facts), unproven, progress };
}
