import { Minimatch, braceExpand } from 'minimatch';
import { remember } from '../../base/collections';

/** A glob with more alternatives than this is not compared, since every pair of them would be. */
const mostAlternatives = 32;
const wildcard = /[*?[(\\]/;

/**
 * Gives a test of whether one glob matches every path that another does, judged from their text.
 * It errs towards "no", so that a warning built on it is never wrong.
 */
export function coverTest(): (wide: string, narrow: string) => boolean {
  const expansions = new Map<string, string[][]>();
  const matchers = new Map<string, Minimatch>();

  const alternativesOf = (glob: string): string[][] =>
    remember(expansions, glob, () => {
      const all = /^[!#]/.test(glob) ? [] : braceExpand(glob);
      // A final "**" matches at least one name.
      return all.length > mostAlternatives
        ? []
        : all.map(each => each.replace(/(^|\/)\*\*$/, '$1**/*').split('/'));
    });

  const coversName = (wide: string, narrow: string): boolean => {
    if (narrow === '**') return false;
    if (wide === narrow || wide === '*') return true;
    // Stars and plain text cover a name with stars if they match it as it is written.
    const comparable = !wildcard.test(narrow) || !/[?[(\\]/.test(wide + narrow);
    if (!comparable || !wildcard.test(wide)) return false;
    const options = { dot: true, nonegate: true, nocomment: true, nobrace: true, platform: 'linux' } as const;
    return remember(matchers, wide, () => new Minimatch(wide, options)).match(narrow);
  };

  const coversPath = (wide: readonly string[], narrow: readonly string[]): boolean => {
    // How many names of `narrow` the names of `wide` so far can account for, in rising order.
    let reached = [0];
    for (const name of wide) {
      const [fewest] = reached;
      if (fewest === undefined) return false;
      reached =
        name === '**'
          ? Array.from({ length: narrow.length - fewest + 1 }, (_, extra) => fewest + extra)
          : reached.filter(at => at < narrow.length && coversName(name, narrow[at] ?? '')).map(at => at + 1);
    }
    return reached.includes(narrow.length);
  };

  return (wide, narrow) => {
    const wanted = alternativesOf(narrow);
    return (
      wanted.length > 0 && wanted.every(path => alternativesOf(wide).some(each => coversPath(each, path)))
    );
  };
}
