import { remember } from '../base/collections';
import { Lines, type Region } from '../base/lines';
import type { Place } from '../base/span';
import { builtinSources } from '../formats/packs/builtin';
import type { Source } from '../model/criteria';

export interface FileRegion extends Region {
  /** Relative to the repository, or `builtin:` and the name of a built-in pack. */
  readonly file: string;
}

export type Locate = (place: Place) => FileRegion;

/** Turns places in these files, and in the built-in packs, into lines and columns. */
export function locatorFor(sources: readonly Source[]): Locate {
  const byPath = new Map([...builtinSources, ...sources].map(source => [source.path, source]));
  const lines = new Map<string, Lines>();
  return ({ file, span }) => ({
    file,
    ...remember(lines, file, () => new Lines(byPath.get(file)?.text ?? '')).regionOf(span),
  });
}
