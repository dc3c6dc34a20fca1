import { limits } from '../../core/base/limits';
import { type Hunk, changedLines } from '../../core/findings/changed-lines';
import type { ChangedFile } from '../../core/model/change';
import { linkMode, submoduleMode } from '../../core/selection/change';
import { type FileContent, searchable } from '../ports/snapshot';
import type { ReviewedChange } from '../workspace/review-target';

interface TextPair {
  readonly before: string;
  readonly after: string;
}

export type ChangedText =
  | ({ readonly kind: 'text'; readonly file: ChangedFile } & TextPair)
  | {
      readonly kind: 'opaque';
      readonly file: ChangedFile;
      readonly reason: string;
      /** What can be made out of text that is not UTF-8. */
      readonly legible?: TextPair;
    };

// Enough to keep the number of git processes low, and few enough to keep a huge change out of memory.
const filesAtOnce = 500;
const opaqueModes: Readonly<Record<string, string>> = {
  [linkMode]: 'It is a symbolic link.',
  [submoduleMode]: 'It is a submodule.',
};

/** Both sides of changed files. Contents are compared, so no `.gitattributes` setting can hide a line. */
export async function* changedTexts(
  { change, before, after }: ReviewedChange,
  files = change.files,
): AsyncGenerator<ChangedText> {
  const entries = new Map(change.entries.map(entry => [entry.path, entry]));
  for (let first = 0; first < files.length; first += filesAtOnce) {
    const batch = files.slice(first, first + filesAtOnce);
    const [olds, news] = await Promise.all([
      before.read(
        batch.filter(({ status }) => status !== 'added').map(file => file.old_path ?? file.path),
        limits.sourceFileBytes,
      ),
      after.read(
        batch.filter(({ status }) => status !== 'deleted').map(file => file.path),
        limits.sourceFileBytes,
      ),
    ]);
    for (const file of batch) {
      const isDeleted = file.status === 'deleted';
      const oldPath = file.old_path ?? file.path;
      const [oldMode = '', newMode = ''] = [entries.get(oldPath)?.oldMode, entries.get(file.path)?.newMode];
      const content = isDeleted ? olds.get(oldPath) : news.get(file.path);
      const special = opaqueModes[isDeleted ? oldMode : newMode];
      const text = special === undefined ? searchable(content) : undefined;
      if (text === undefined) {
        yield { kind: 'opaque', file, reason: special ?? whyOpaque(content) };
        continue;
      }
      // A link's old side counts as empty, so that text which replaces it is all new.
      const isNew = file.status === 'added' || oldMode in opaqueModes;
      const sides = {
        before: isNew ? '' : (searchable(olds.get(oldPath)) ?? ''),
        after: isDeleted ? '' : text,
      };
      yield content?.kind === 'text'
        ? { kind: 'text', file, ...sides }
        : { kind: 'opaque', file, reason: whyOpaque(content), legible: sides };
    }
  }
}

export function searchableSides(sides: ChangedText): TextPair | undefined {
  return sides.kind === 'text' ? sides : sides.legible;
}

export interface AddedLines {
  readonly before: string;
  readonly text: string;
  readonly hunks: readonly Hunk[];
}

/** The new text and changed lines of those `paths` that the change touches. A file that is not text has none. */
export async function addedLines(
  target: ReviewedChange,
  paths: ReadonlySet<string>,
): Promise<Map<string, AddedLines>> {
  // The editor asks at every keystroke, and the target lasts until the next save.
  const known = target.cache.get('added lines', target, () => new Map<string, AddedLines>());
  const unread = target.change.files.filter(({ path }) => paths.has(path) && !known.has(path));
  for await (const sides of changedTexts(target, unread)) {
    const { before, after } = searchableSides(sides) ?? { before: '', after: '' };
    known.set(sides.file.path, { before, text: after, hunks: changedLines(before, after) });
  }
  return new Map([...known].filter(([path]) => paths.has(path)));
}

function whyOpaque(content: FileContent | undefined): string {
  return content?.kind === 'too-large' ? 'It is over 5 MB.' : 'It is binary, or cannot be read as UTF-8.';
}
