import { type Digest, digestOf } from '../base/digest';
import { Refusal } from '../base/refusal';
import { isCanonicalizable, isObject, parseObject } from '../base/stored-json';
import { structureFault } from '../documents/json-structure';
import { type Head, type Sealed, headOf, linesOf, verifyChain } from './chain';
import { isRunId } from './run-id';

const format = 'sluice-run';
const version = 1;

/** A whole run, as it travels between stores. */
export interface Bundle {
  readonly id: string;
  readonly head: Head;
  readonly events: readonly Sealed[];
  readonly artifacts: ReadonlyMap<Digest, string>;
}

export function formatBundle({ id, head, events, artifacts }: Bundle): string {
  const bundle = {
    format,
    version,
    run_id: id,
    head: headOf(head, head.artifacts),
    events,
    artifacts: Object.fromEntries(artifacts),
  };
  return `${JSON.stringify(bundle, undefined, 2)}\n`;
}

function invalid(reason: string): Refusal {
  return new Refusal('invalid_bundle', `${reason} Export the run again with "sluice run export".`);
}

/** Refuses anything but a bundle whose events and artifacts all verify. */
export function parseBundle(text: string): Bundle {
  const bundle = structureFault(text) ? undefined : parseObject(text);
  if (bundle?.format !== format) throw invalid('The file is not an exported run, or is incomplete.');
  if (typeof bundle.version === 'number' && bundle.version > version)
    throw new Refusal(
      'newer_version',
      `The export has format version ${bundle.version}, and this Sluice reads version ${version}. Update Sluice.`,
    );
  const { run_id: id, events: listed, artifacts: texts } = bundle;
  if (!isRunId(id)) throw invalid('The "run_id" of the export is not a run id.');
  if (bundle.version !== version || !Array.isArray(listed) || !isObject(texts) || !isCanonicalizable(listed))
    throw invalid('The "version", "events" or "artifacts" of the export is missing or malformed.');

  const headText = isObject(bundle.head) ? JSON.stringify({ ...bundle.head, appending: undefined }) : '';
  const { head, events, damage } = verifyChain(id, headText, linesOf(listed as Sealed[]));
  if (damage[0]?.kind === 'newer-version') throw new Refusal('newer_version', damage[0].message);
  if (!head || damage[0])
    throw invalid(`The export is damaged. ${damage.map(({ message }) => message).join(' ')}`);

  const artifacts = head.artifacts.map((digest): [Digest, string] => {
    const content = texts[digest];
    if (typeof content === 'string' && digestOf(content) === digest) return [digest, content];
    throw invalid(`The export is damaged. Artifact ${digest} is missing or altered.`);
  });
  return { id, head, events, artifacts: new Map(artifacts) };
}
