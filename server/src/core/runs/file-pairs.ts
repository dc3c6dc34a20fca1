import type { RunStarted } from '../model/event';
import type { FilePair, Version } from '../model/run-diff';
import { absentMode } from '../selection/change';

export const originOf = ({ file }: FilePair): string => file.old_path ?? file.path;

export const isSameVersion = (left: Version | undefined, right: Version | undefined): boolean =>
  left?.blob === right?.blob && left?.mode === right?.mode;

/** A run's whole change. The first release did not record both sides of a file, so its runs have none. */
export function pairsOf({ files }: Pick<RunStarted, 'files'>): FilePair[] | undefined {
  const version = (blob: string, mode: string): Version | undefined =>
    mode === absentMode ? undefined : { blob, mode };
  const pairs: FilePair[] = [];
  for (const { blob, mode, old_blob, old_mode, ...file } of files) {
    if (mode === undefined || old_blob === undefined || old_mode === undefined) return undefined;
    pairs.push({ file, before: version(old_blob, old_mode), after: version(blob, mode) });
  }
  return pairs;
}
