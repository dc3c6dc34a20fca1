import { remember } from '../../../core/base/collections';
import type { Issue } from '../../../core/model/tracker';

/** Articles and particles, which two people who report the same thing use differently. No negation is among them. */
const fillers = new Set(
  'a an the is are was が は を に で の も する した し ます です だ 的 了 时 時 会 會'.split(' '),
);
const genericTag = /^\s*(?:[[【(](?:bug|バグ|不具合|缺陷)[\]】)]|(?:bug|バグ|不具合|缺陷):)/;
/** A shorter title, such as "Crash", says too little to go by. */
const tellingWords = 3;

/**
 * For each issue that repeats an older one, the oldest's number. Titles must have the same words in the
 * same order: a false match would hold back a write, and "on Windows" is very like "on Linux".
 */
export function findDuplicates(
  issues: readonly Pick<Issue, 'number' | 'title' | 'body'>[],
): Map<number, number> {
  // Japanese and Chinese put no spaces between words.
  const segmenter = new Intl.Segmenter('ja', { granularity: 'word' });
  const oldest = new Map<string, number>();
  const duplicates = new Map<number, number>();
  for (const { number, title, body } of issues.toSorted((left, right) => left.number - right.number)) {
    const words = [...segmenter.segment(fold(title).replace(genericTag, ''))]
      .map(({ segment }) => segment)
      .filter(word => /[\p{L}\p{N}\p{S}]/u.test(word) && !fillers.has(word));
    if (words.length === 0) continue;
    const key = `${words.join('')}\n${words.length < tellingWords ? fold(body).replace(/\s/g, '') : ''}`;
    const first = remember(oldest, key, () => number);
    if (first !== number) duplicates.set(number, first);
  }
  return duplicates;
}

const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replaceAll('`', '');
