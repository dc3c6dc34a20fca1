import { type Checked, type TestedBytes, checkedBy } from '../evidence/freshness';
import { verificationsFor } from '../evidence/verifications';
import { coverageOf } from '../findings/coverage';
import type { PathIndex } from '../globs/path-index';
import type { ValidApproval } from '../model/approval';
import type { Change } from '../model/change';
import type { CoveredFile, RunStarted } from '../model/event';
import type { EvalOutcome } from '../model/learning';
import type { History } from '../runs/history';
import { type EventOf, type StartedRun, inOrder } from '../runs/run';
import type { Selection } from '../selection/select';
import { type PlanState, lastRuleAddedAt, planState, submittedPlans, withPlannedRules } from './plan';
import { type ReviewFacts, type Reviews, reviewsOf } from './reviews';
import { type Scanner, scannersFor } from './scanners';

/** How far the review of a change has come, read from every run of its bytes. */
export interface Progress {
  /** With the rules that the plan adds. */
  readonly selection: Selection;
  readonly bytes: TestedBytes;
  readonly runs: readonly StartedRun[];
  readonly plan: PlanState;
  readonly scanners: readonly (Scanner & { readonly finished: EventOf<'step_finished'> | undefined })[];
  readonly verified: readonly Checked[];
  /** Absent when the change needs no evals. */
  readonly evals: EvalOutcome | undefined;
  readonly writerModel: string | undefined;
  /** What a review of the whole change would cover, under these criteria and the plan's rules. */
  readonly coverage: ReadonlyMap<string, CoveredFile>;
  readonly reviews: Reviews;
}

export interface ProgressFacts {
  readonly start: RunStarted;
  readonly selection: Selection;
  readonly change: Change;
  readonly changed: PathIndex;
  readonly required: ReviewFacts['required'];
  readonly history: History;
  readonly baseTree: string | null;
  readonly approvals: readonly ValidApproval[];
  readonly evals?: EvalOutcome;
}

export function progressFrom({
  start,
  changed,
  history,
  baseTree,
  approvals,
  ...facts
}: ProgressFacts): Progress {
  const plans = submittedPlans(history, start);
  const selection = withPlannedRules(facts.selection, plans.at(-1)?.plan);
  const verifications = verificationsFor(selection, changed, plans.at(-1)?.plan);
  const bytes = { changeDigest: start.change_digest, baseTree };
  // A draft neither lends its results to a real run nor borrows any.
  const runs = start.draft ? (history.current ? [history.current] : []) : history.matching;
  const writerModel = runs.findLast(({ started }) => started.writer_model !== undefined)?.started
    .writer_model;

  const { config } = selection.criteria;
  const coverage = coverageOf(facts.change, selection);
  const reviews = reviewsOf({
    now: start,
    runs: start.draft ? runs : history.related,
    coverage,
    required: facts.required,
    counts: countsAsReview(config, writerModel),
    rulesSince: lastRuleAddedAt(plans, start),
  });

  return {
    selection,
    bytes,
    runs,
    writerModel,
    coverage,
    reviews,
    evals: facts.evals,
    plan: planState(plans, { selection, verifications, history, approvals }),
    scanners: scannersFor(config, start.files, baseTree).map(scanner => ({
      ...scanner,
      finished: finishedStep(runs, scanner.step, scanner.input),
    })),
    verified: verifications.map(verification => checkedBy(runs, verification, bytes)),
  };
}

export function countsAsReview(
  config: Selection['criteria']['config'],
  writerModel: string | undefined,
): ReviewFacts['counts'] {
  return ({ kind, model }) =>
    kind === 'reviewer' && !(config.forbid_writer_model && isSameModel(model, writerModel));
}

export function finishedStep(
  runs: readonly StartedRun[],
  name: string,
  input: string,
): EventOf<'step_finished'> | undefined {
  return runs
    .flatMap(run => run.all('step_finished'))
    .sort(inOrder)
    .findLast(event => event.step === name && event.input === input);
}

/** Providers add their own prefix, and a date or build, to the name that a model was asked for by. */
export function isSameModel(left: string | undefined, right: string | undefined): boolean {
  const bare = (name: string): string =>
    name
      .toLowerCase()
      .replace(/^.*\//, '')
      .replace(/[-@:](latest|\d{4}-?\d{2}-?\d{2}|0\d{2,3})$/, '');
  return left !== undefined && right !== undefined && bare(left) === bare(right);
}
