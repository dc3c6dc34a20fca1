import { type ReviewTarget, type ReviewedChange, commandLineOf } from '../../../app/workspace/review-target';
import type { EvalOutcome } from '../../../core/model/learning';
import type { History } from '../../../core/runs/history';
import {
  type EvalResults,
  evalCheck,
  recordedAttempts,
  requiresEvals,
  resultOf,
  trialsOf,
  unprovenByEvals,
} from '../core/evals';

/** Nothing, unless the change touches the constitution, precedents, prompt or evals. */
export async function evalResults(
  target: ReviewedChange,
  history: History,
): Promise<EvalResults | undefined> {
  const { cache, selection, changed, proposed } = target;
  if (selection.criteriaPaths.size === 0) return undefined;
  const trials = await cache.get('required evals', target, async () => {
    const criteria = await proposed().load();
    return requiresEvals(changed, [...selection.criteria.files, ...criteria.files])
      ? trialsOf(criteria)
      : undefined;
  });
  if (!trials) return undefined;
  const attempts = recordedAttempts(history);
  const paths = new Set(trials.map(({ path }) => path));
  return {
    cases: trials.map(trial => resultOf(trial, attempts.get(trial.input))),
    missing: selection.criteria.files.flatMap(({ kind, path }) =>
      kind === 'evals' && !paths.has(path) ? path : [],
    ),
  };
}

export async function evalOutcome(target: ReviewTarget, history: History): Promise<EvalOutcome | undefined> {
  const results = await evalResults(target, history);
  if (!results) return undefined;
  const check = evalCheck(results, await commandLineOf(target));
  return { cases: results.cases.length, check, unproven: unprovenByEvals(results) };
}
