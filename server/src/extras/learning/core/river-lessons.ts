import { entriesIn } from '../../../core/formats/river/reports/memory';
import { noRule } from '../../../core/findings/citations';
import { type KnownLesson, known } from './lessons';

/** The kinds of entry that River itself gives a reviewer, with the words that introduce each. */
const introductions = new Map([
  ['pattern', ''],
  ['decision', 'Decided: '],
  ['wontfix', 'Left as it is on purpose, so do not report it: '],
]);

/** Refuses a file that is not River's memory. River does not validate `metadata`, so nothing in it is relied on. */
export function riverLessons(text: string, now: Date): KnownLesson[] {
  return entriesIn(text.replace(/^\uFEFF/, '')).flatMap(
    ({ type, content, status = 'active', expiresAt, metadata }) => {
      const introduction = introductions.get(type);
      const isAhead = !expiresAt || Date.parse(expiresAt) > now.getTime();
      if (introduction === undefined || !content || status !== 'active' || !isAhead) return [];
      const { createdAt, relatedFiles } = (metadata ?? {}) as Record<string, unknown>;
      const date = typeof createdAt === 'string' ? createdAt.slice(0, 10) : '';
      const lesson = {
        date,
        run: '',
        rule: noRule,
        observed: introduction + content,
        action: '',
        promoteToStatic: false,
      };
      return {
        ...known('river', lesson),
        files: Array.isArray(relatedFiles) ? relatedFiles.map(String) : undefined,
      };
    },
  );
}
