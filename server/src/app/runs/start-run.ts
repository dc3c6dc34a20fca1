import { digestOf } from '../../core/base/digest';
import type { RunStarted } from '../../core/model/event';
import type { StartedRun } from '../../core/runs/run';
import { maskSecrets } from '../../core/secrets/mask';
import type { ReviewedChange } from '../workspace/review-target';
import { readHistory, record } from './ledger';

export interface RunDetails {
  /** What the change is meant to do. */
  readonly requirement?: { readonly name: string; readonly text: string } | undefined;
  readonly writerModel?: string | undefined;
}

/** `reuse` takes the run that the change already has, unless these details differ from its own. */
export async function startRun(
  target: ReviewedChange,
  details: RunDetails,
  { reuse }: { readonly reuse: boolean },
): Promise<StartedRun> {
  const text = details.requirement && (await maskSecrets(details.requirement.text));
  const start: Partial<RunStarted> = {
    ...(details.requirement && text !== undefined
      ? { requirement: { name: details.requirement.name, digest: digestOf(text) } }
      : {}),
    ...(details.writerModel === undefined ? {} : { writer_model: details.writerModel }),
  };
  const existing = reuse ? (await readHistory(target)).current?.started : undefined;
  const fits =
    reuse &&
    (!start.requirement || start.requirement.digest === existing?.requirement?.digest) &&
    (start.writer_model === undefined || start.writer_model === existing?.writer_model);
  return record(target, () => ({ artifacts: text === undefined ? [] : [text] }), fits ? {} : { start });
}
