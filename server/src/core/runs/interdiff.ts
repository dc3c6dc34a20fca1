// What one change does that an earlier one did not. The earlier change is first replayed on the later one's base,
// so that what the base did in between is on both sides, and does not show.
import { byCodeUnit } from '../base/collections';
import type { FilePair, Version } from '../model/run-diff';
import { isSameVersion, originOf } from './file-pairs';

/** A path that is known not to exist maps to nothing. */
export type Versions = ReadonlyMap<string, Version | undefined>;

/** The result of a three-way merge of one file. */
export interface Replayed {
  readonly blob: string;
  readonly caveat?: string | undefined;
}

export interface Interdiff {
  readonly pairs: readonly FilePair[];
  /** The files of the earlier change that the base has changed since. */
  readonly moved: readonly string[];
}

const notReplayed =
  'The base changed this file too, and the two cannot be merged, so its whole change is shown.';

const undone =
  'The earlier change to this file is gone, and is shown undone. The base has changed, moved or deleted the file.';

function pairOf(
  path: string,
  before: Version | undefined,
  after: Version | undefined,
  caveat?: string,
): FilePair {
  return {
    file: { path, status: !before ? 'added' : after ? 'modified' : 'deleted' },
    before,
    after,
    caveat,
  };
}

/** Each path that a change touches, as it finds it and as it leaves it. */
export function sidesOf(pairs: readonly FilePair[]): { before: Versions; after: Versions } {
  const [before, after] = [new Map<string, Version | undefined>(), new Map<string, Version | undefined>()];
  for (const pair of pairs) {
    before.set(pair.file.path, undefined).set(originOf(pair), pair.before);
    after.set(originOf(pair), undefined).set(pair.file.path, pair.after);
  }
  return { before, after };
}

/** The files of `earlier` under which the base has changed. */
export function movedPairs(earlier: readonly FilePair[], base: Versions): FilePair[] {
  return earlier.filter(
    pair =>
      !isSameVersion(pair.before, base.get(originOf(pair))) ||
      (pair.file.old_path !== undefined && base.get(pair.file.path) !== undefined),
  );
}

/** `base` is the later change's, at every path that either touches. `replayed` has the moved files that merged. */
export function interdiff(
  earlier: readonly FilePair[],
  later: readonly FilePair[],
  base: Versions,
  replayed: ReadonlyMap<FilePair, Replayed>,
): Interdiff {
  const moved = new Set(movedPairs(earlier, base));
  const left = new Map([...base, ...sidesOf(earlier.filter(pair => !moved.has(pair))).after]);
  const caveats = new Map<string, string | undefined>();
  const [touched, dropped] = [sidesOf(later).after, [] as FilePair[]];
  for (const pair of moved) {
    const [origin, { file, before, after }, merged] = [originOf(pair), pair, replayed.get(pair)];
    const onto = base.get(origin);
    if (merged && before && after && onto && (origin === file.path || !base.get(file.path))) {
      const mode = before.mode === after.mode ? onto.mode : after.mode;
      left.set(origin, undefined).set(file.path, { blob: merged.blob, mode });
      caveats.set(file.path, merged.caveat);
    } else if (touched.has(origin) || touched.has(file.path))
      caveats.set(origin, notReplayed).set(file.path, notReplayed);
    else if (!isSameVersion(after, base.get(file.path)))
      dropped.push(pairOf(file.path, after, before, undone));
  }

  const right = new Map([...base, ...touched]);
  const differing = new Set([...base.keys()].filter(path => !isSameVersion(left.get(path), right.get(path))));
  const renames = later.flatMap(({ file, after }): FilePair[] => {
    const { path, old_path } = file;
    const before = old_path === undefined ? undefined : left.get(old_path);
    if (old_path === undefined || !before || left.get(path)) return [];
    for (const each of [old_path, path]) differing.delete(each);
    return [{ file, before, after, caveat: caveats.get(old_path) }];
  });
  const others = [...differing].map(path => pairOf(path, left.get(path), right.get(path), caveats.get(path)));
  return {
    pairs: [...renames, ...others, ...dropped].sort((one, other) =>
      byCodeUnit(one.file.path, other.file.path),
    ),
    moved: [...moved].map(originOf),
  };
}
