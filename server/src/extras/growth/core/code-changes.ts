import { differingKeys } from '../../../core/base/collections';
import type { ChangeEntry } from '../../../core/model/change';
import type { RunStarted } from '../../../core/model/event';

type TestedFiles = Pick<RunStarted, 'files'>;

/** A file that does not exist has no blob, or one of zeros. */
const blobOf = (id: string): string => id.replace(/^0+$/, '');

function blobsOf({ files }: TestedFiles): Map<string, string> {
  return new Map([
    ...files.flatMap(({ old_path }) => (old_path === undefined ? [] : [[old_path, ''] as const])),
    ...files.map(({ path, blob }) => [path, blobOf(blob)] as const),
  ]);
}

/**
 * The paths whose contents differ between two changes, given what differs between their bases.
 * So committing a file, without editing it, does not make it new.
 */
export function pathsChanged(
  then: TestedFiles,
  now: TestedFiles,
  betweenBases: readonly ChangeEntry[],
): string[] {
  const before = new Map([
    ...betweenBases.map(({ path, oldBlob }) => [path, blobOf(oldBlob)] as const),
    ...blobsOf(then),
  ]);
  const after = new Map([
    ...betweenBases.map(({ path, newBlob }) => [path, blobOf(newBlob)] as const),
    ...blobsOf(now),
  ]);
  return differingKeys(before, after).sort();
}
