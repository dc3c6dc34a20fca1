import { type StructuredPatch, type StructuredPatchHunk, parsePatch, structuredPatch } from 'diff';
import { Refusal } from '../../base/refusal';
import type { ChangedFile, FileDiff } from '../../model/change';

type HunkRange = Omit<StructuredPatchHunk, 'lines'>;

/** The search for a shortest diff is quadratic in this. Past it, the whole file is shown as replaced. */
const maxEditLength = 2000;

const clean = (text: string): string => text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');

/** Git's format without blob ids, modes or similarity. The side that does not exist is empty. */
export function unifiedDiff(file: ChangedFile, before: string, after: string): FileDiff {
  const [old, now] = [clean(before), clean(after)];
  const patch =
    old && now ? structuredPatch('', '', old, now, '', '', { context: 3, maxEditLength }) : undefined;
  return fileDiff(file, patch?.hunks ?? replacement(old, now));
}

function replacement(before: string, after: string): StructuredPatchHunk[] {
  const side = (sign: string, text: string): { size: number; lines: string[] } => {
    const lines = (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map(line => sign + line.replace('\n', ''));
    const ending = text === '' || text.endsWith('\n') ? [] : ['\\ No newline at end of file'];
    return { size: lines.length, lines: [...lines, ...ending] };
  };
  const [old, now] = [side('-', before), side('+', after)];
  const lines = [...old.lines, ...now.lines];
  return lines.length === 0
    ? []
    : [{ oldStart: 1, oldLines: old.size, newStart: 1, newLines: now.size, lines }];
}

/** Reads a whole git diff into what `unifiedDiff` gives for each of its files. */
export function splitDiff(text: string): FileDiff[] {
  return patchesOf(clean(text)).map(patch => {
    const file = fileOf(patch);
    if (patch.isBinary) return { file, reason: 'It is not text.' };
    const tidy = (line: string): string => (line || ' ').replace(/^(.)\uFEFF/, '$1');
    return fileDiff(
      file,
      patch.hunks.map(hunk => ({ ...hunk, lines: hunk.lines.map(tidy) })),
    );
  });
}

function patchesOf(text: string): StructuredPatch[] {
  let cause = 'It does not name the files that it changes';
  try {
    const patches = parsePatch(text);
    if (patches.length > 0 && patches.every(patch => patch.newFileName)) return patches;
  } catch (error) {
    cause = (error as Error).message.replace(/\.$/, '');
  }
  throw new Refusal(
    'invalid_diff',
    `This is not a well-formed diff. ${cause}. Make it again with "git diff".`,
  );
}

function fileOf({
  oldFileName = '',
  newFileName = '',
  isCreate,
  isDelete,
  isCopy,
}: StructuredPatch): ChangedFile {
  const [old_path, path] = [oldFileName.replace(/^a\//, ''), newFileName.replace(/^b\//, '')];
  if (isCreate || isCopy || old_path === '/dev/null') return { path, status: 'added' };
  if (isDelete || path === '/dev/null') return { path: old_path, status: 'deleted' };
  return path === old_path ? { path, status: 'modified' } : { path, status: 'renamed', old_path };
}

function fileDiff(file: ChangedFile, hunks: readonly StructuredPatchHunk[]): FileDiff {
  const { path, status, old_path = path } = file;
  if (status === 'modified' && hunks.length === 0) {
    return { file, reason: 'Only its mode, line ends or byte order mark changed.' };
  }
  const [a, b] = [quotePath(`a/${old_path}`), quotePath(`b/${path}`)];
  const lines = [
    `diff --git ${a} ${b}`,
    ...(status === 'renamed' ? [`rename from ${quotePath(old_path)}`, `rename to ${quotePath(path)}`] : []),
    `--- ${status === 'added' ? '/dev/null' : a}`,
    `+++ ${status === 'deleted' ? '/dev/null' : b}`,
    ...hunks.flatMap(hunk => [hunkHeader(hunk), ...hunk.lines]),
  ];
  return { file, diff: `${lines.join('\n')}\n` };
}

export function hunkHeader({ oldStart, oldLines, newStart, newLines }: HunkRange): string {
  // An empty side is named by the line before it.
  const range = (start: number, size: number): string =>
    size === 1 ? `${start}` : `${size === 0 ? start - 1 : start},${size}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`;
}

/** As git does with `core.quotePath` off, so that a name stays on one line and Japanese stays readable. */
export function quotePath(path: string): string {
  const escaped = path.replace(/["\\]|[^ -~\u0080-\uFFFF]/g, character =>
    '"\\\t\n\r'.includes(character)
      ? JSON.stringify(character).slice(1, -1)
      : `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === path ? path : `"${escaped}"`;
}
