import type { EditedFile } from '../../../core/code/contracts';
import { onOneLine } from '../../../core/code/excerpts';
import { moduleNameOf } from '../../../core/code/imports';
import { isTestPath } from '../../../core/code/languages';
import { lostWords } from '../../../core/code/lost-words';
import { linesOfUse } from '../../../core/code/telling-lines';
import type { Survey } from './survey';

/** A string that more files spell is no one's in particular. */
const mostSpellings = 8;

/** The code, in any language, that still spells a string, key or error type that the change drops. */
export async function addSpellings(survey: Survey, files: readonly EditedFile[]): Promise<void> {
  const { search } = survey;
  const lost = lostWords(files).slice(0, survey.mostNames);
  const words = lost.map(({ word }) => word);
  search.expect(undefined, words);
  for (const { word, path, line, isError, spelling, weight } of lost) {
    const paths = [...(await search.mentioning(undefined, word))]
      .filter(([other, text]) => !isTestPath(other) && text.search(spelling) >= 0)
      .map(([other]) => other);
    if (paths.length > mostSpellings) continue;
    const places = (await search.tree.files(paths))
      .flatMap(file =>
        [...file.code.matchAll(spelling)]
          .slice(0, 2)
          .map(({ index }) => ({ file, line: file.lineAt(index) })),
      )
      .filter(place => !survey.isShown(place.file, place.line));
    // The word may be a secret, so it is not quoted.
    const what = isError ? 'an error that is still expected' : 'a name or string that is still used';
    const heading = `${onOneLine(path)}:${line} drops ${what} in:`;
    for (const [rank, place] of places.entries()) {
      const tie = place.file.text.includes(moduleNameOf(path)) ? 1 : 0.8;
      survey.add(place, {
        ...linesOfUse(place.file, place.line, []),
        heading,
        weight: weight * tie * 0.8 ** rank,
      });
    }
  }
}
