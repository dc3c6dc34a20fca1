import { remember } from '../base/collections';
import type { Span } from '../base/span';
import type { ChangedLine, FileEdit } from '../code/edit';
import type { Cause } from '../model/cause';
import type { LinePattern } from '../model/rule';

export const notParsed = 'It is too large or garbled to parse, so its symbols are not known.';

const endings: Readonly<Record<Cause['kind'], string>> = {
  added: 'added',
  removed: 'removed',
  changed: 'changed',
  public_signature: 'has a new signature',
  public_removed: 'removed from the API',
  public_moved: 'moved',
  public_added: 'is new and public',
  new_import: 'imported',
  new_dependency: 'is a new dependency',
  test_removed: 'test removed',
  loop_changed: 'has new code in a loop',
  code_without_test: 'changed, and no test changed',
  edited: 'edited',
  unread: 'lines not read',
};

/** Such as "`mu.Lock()` removed". */
export function describeCause({ kind, code }: Pick<Cause, 'kind' | 'code'>): string {
  return code === undefined ? endings[kind] : `\`${code}\` ${endings[kind]}`;
}

const hitsWeighed = 100;
const excerptLength = 48;

/** Typing in a pack changes one pattern at a time, and each edit remembers what the others found. */
const found = new WeakMap<FileEdit, Map<string, Cause | undefined>>();
const patternsKept = 500;

/** The most telling line that matches: code that is new, else code that is gone, else any. */
export function lineCause(pattern: LinePattern, edit: FileEdit): Cause | undefined {
  const known = remember(found, edit, () => new Map<string, Cause | undefined>());
  if (known.size > patternsKept) known.clear();
  return remember(known, pattern.text, () => search(pattern, edit.lines));
}

function search(pattern: LinePattern, lines: readonly ChangedLine[]): Cause | undefined {
  const trigger = pattern.text;
  const hits = { added: [] as Cause[], removed: [] as Cause[] };
  for (const { action, code: source, line } of lines) {
    const match = hits[action].length < hitsWeighed ? pattern.find(source) : undefined;
    if (!match) continue;
    const span = widened(source, match);
    const code = excerpt(source.slice(span.start, span.end));
    hits[action].push({
      kind: action,
      trigger,
      code,
      source,
      line,
      span: action === 'added' ? span : undefined,
    });
  }
  const onlyIn = (side: readonly Cause[], other: readonly Cause[]): Cause | undefined =>
    side.find(({ code }) => !other.some(each => each.code === code));
  const [kept] = hits.added;
  return (
    onlyIn(hits.added, hits.removed) ??
    onlyIn(hits.removed, hits.added) ??
    (hits.removed.length > hits.added.length ? hits.removed.at(-1) : kept && { ...kept, kind: 'changed' })
  );
}

/** A match of `.Lock(` reads better as `mu.Lock()`. */
function widened(line: string, match: Span): Span {
  const matched = line.slice(match.start, match.end);
  const before = line.slice(Math.max(match.start - 24, 0), match.start);
  const after = line.slice(match.end, match.end + 24);
  const lead = /^[\w.:>-]/.test(matched) ? /[\w$]*[.-]?$/.exec(before)?.[0] : '';
  const tail = (/\w$/.test(matched) ? /^\w*(?:\(\))?/ : matched.endsWith('(') ? /^\)?/ : /^/).exec(
    after,
  )?.[0];
  return {
    start: match.start - (lead?.length ?? 0) + (matched.length - matched.trimStart().length),
    end: match.end + (tail?.length ?? 0),
  };
}

function excerpt(code: string): string | undefined {
  // A line from the middle of a key looks like no secret by itself.
  const tidy = code
    .trim()
    .replace(/^["'`](?=[^"'`]*$)/, '')
    .replace(/\s+/g, ' ')
    .replace(/[A-Za-z\d+/]{24,}/g, word => (/\d.*\d/.test(word) ? '…' : word));
  if (tidy.length > excerptLength) return `${tidy.slice(0, excerptLength).replace(/[\uD800-\uDBFF]$/, '')}…`;
  return tidy.replace(/\($/, '(…)') || undefined;
}
