import { byCodeUnit } from '../../base/collections';
import { digestOf } from '../../base/digest';
import { coverageKey } from '../../findings/coverage';
import type { CoveredFile } from '../../model/event';

/** The most that each file adds to an id. */
export const placeLength = '199999.'.length;
/** The most that an id holds besides. Only a part's first and last files can be split. */
export const idLength = 2 * '_9999999_9999999_9999999'.length + 'r12345678.123456789012'.length;

/**
 * The ids of the parts of one change's briefs. An id, such as `0-4.7.3fa9c2d41b07`, lists a part's files by their
 * places in the change and ends in a digest of their bytes and rules. So it says what was shown, whatever else
 * that brief held and whatever has been reviewed since.
 */
export class PartIds {
  readonly #files: readonly CoveredFile[];
  readonly #places: ReadonlyMap<string, number>;

  /** `files` are all that a reviewer may be shown. */
  constructor(files: Iterable<CoveredFile>) {
    this.#files = [...files].sort((left, right) => byCodeUnit(left.path, right.path));
    this.#places = new Map(this.#files.map(({ path }, place) => [path, place]));
  }

  idOf(covers: readonly CoveredFile[]): string {
    const runs: { first: number; last: number; lines: CoveredFile['lines'] }[] = [];
    for (const { path, lines } of covers) {
      const [place, run] = [this.#places.get(path) ?? -1, runs.at(-1)];
      if (run?.last === place - 1 && !run.lines && !lines) run.last = place;
      else runs.push({ first: place, last: place, lines });
    }
    const places = runs.map(({ first, last, lines = [] }) =>
      first === last ? [first, ...lines].join('_') : `${first}-${last}`,
    );
    const requirement = covers[0]?.requirement;
    const digest = digestOf(
      JSON.stringify([covers.map(file => [coverageKey(file), file.lines]), requirement]),
    );
    return [...places, ...(requirement === undefined ? [] : [`r${requirement}`]), digest.slice(-12)].join(
      '.',
    );
  }

  /** Nothing unless every file of the part still has the bytes and rules that it was shown with. */
  coversOf(id: string): CoveredFile[] {
    const fields = id.split('.').slice(0, -1);
    const requirement = /^r([0-9a-f]{8})$/.exec(fields.at(-1) ?? '')?.[1];
    const covers: CoveredFile[] = [];
    let next = 0;
    for (const field of requirement === undefined ? fields : fields.slice(0, -1)) {
      const [, first, last = first, start, end, total] =
        /^(\d+)(?:-(\d+)|_(\d+)_(\d+)_(\d+))?$/.exec(field) ?? [];
      // The places rise, so no id can stand for more files than there are.
      if (first === undefined || Number(first) < next || Number(last) < Number(first)) return [];
      next = Number(last) + 1;
      const lines = total === undefined ? undefined : ([Number(start), Number(end), Number(total)] as const);
      for (const file of this.#files.slice(Number(first), next))
        covers.push({ ...file, ...(lines && { lines }), ...(requirement && { requirement }) });
    }
    return this.idOf(covers) === id ? covers : [];
  }
}

/** Stands for a requirement in an id and in what a review covers. */
export const requirementMark = (text: string): string => digestOf(text).slice(-8);
