import { Refusal } from '../../core/base/refusal';
import { canonicalJson } from '../../core/base/stored-json';
import type { RunEvent } from '../../core/model/event';
import { parseBundle } from '../../core/runs/bundle';
import { type CheckResult, checkResultsIn, outlinesIn } from '../../core/runs/check-results';
import type { RunImport } from '../ports/run-store';
import { gitStateOf } from '../runs/git-past';
import { record } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import type { ReviewTarget } from '../workspace/review-target';

/**
 * Adds the findings and evidence of a job that ran the change's code to this clone's own run.
 * Nothing else in that file counts, since the change could have written any of it.
 */
export async function importChecks(target: ReviewTarget, text: string): Promise<RunImport> {
  const bundle = parseBundle(text);
  const events = bundle.events.map(({ event }) => event as RunEvent);
  const [first] = events;
  if (first?.type !== 'run_started' || first.change_digest !== target.start.change_digest)
    throw new Refusal(
      'other_change',
      'That run is about other bytes than this change. Check out the same commit, and give the same --base.',
    );
  const results = checkResultsIn(events);
  const artifacts = [
    ...new Set(results.flatMap(each => (each.type === 'report_recorded' ? outlinesIn(each) : []))),
  ].map(digest => bundle.artifacts.get(digest) ?? incomplete());

  const [git, { verified }] = await Promise.all([gitStateOf(target), readProgress(target)]);
  const failed = new Set(
    verified.flatMap(({ evidence }) => (evidence?.result.status === 'FAIL' ? evidence.key : [])),
  );
  const asOwn = (result: CheckResult): RunEvent => {
    if (result.type === 'report_recorded') return { ...result, git };
    // In CI, starting the job again is how a person asks for a rerun. Both results stay on record.
    return result.type === 'evidence_recorded' && failed.has(result.key)
      ? { ...result, rerun_by: 'CI' }
      : result;
  };
  let added: readonly CheckResult[] = [];
  const { id } = await record(target, run => {
    const known = new Set(checkResultsIn(run.events).map(canonicalJson));
    added = results.filter(result => !known.has(canonicalJson(result)));
    return { events: added.map(asOwn), artifacts };
  });
  return { id, outcome: added.length > 0 ? 'extended' : 'unchanged' };
}

function incomplete(): never {
  throw new Refusal(
    'invalid_bundle',
    'The export lacks an artifact that its findings need. Run the checks again.',
  );
}
