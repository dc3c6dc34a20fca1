import { type Span, movedSpan } from '../../base/span';
import { mapFields } from '../../documents/host-fields';
import { reparseItem } from '../../documents/reparse';
import { itemsOf, stringOf } from '../../documents/tree';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Glob, Rule } from '../../model/rule';
import type { Node } from '../../model/syntax';
import { readPerspectivePack } from './perspective-pack';

const list = 'perspectives';
const parsing: ReadonlySet<Problem['code']> = new Set(['json-syntax', 'duplicate-key', 'limit-exceeded']);

/**
 * A pack after an edit inside one perspective. The others that had no problem cannot have gained one, so the
 * pack is read without them, and they are put back as they were. A property test holds this to a full reading.
 */
export function rereadPerspectivePack(source: Source, earlier: Source & ParsedFile): ParsedFile | undefined {
  const { syntax, globs = [], problems, perspectivePack: before } = earlier;
  if (!syntax?.root || !before || problems.some(({ code }) => parsing.has(code))) return undefined;
  const edit = reparseItem(earlier.text, syntax.root, list, source.text);
  if (edit?.root.kind !== 'object') return undefined;
  const { root, index, span, by } = edit;

  const items = itemsOf(root, list);
  const ids = before.perspectives.map(({ id }) => id).with(index, stringOf(items[index], 'id')?.value ?? '');
  // An id that is repeated is a problem of two entries, so both are read.
  const suspects = new Set([index, ...holding(itemsOf(syntax.root, list), problems)].map(at => ids[at]));
  const kept = items.filter((_, at) => suspects.has(ids[at]));
  const part = readPerspectivePack(source, {
    root: mapFields(root, (key, value) =>
      key === list ? { kind: 'array', span: value.span, items: kept } : value,
    ),
    problems: [],
  });
  const pack = part.perspectivePack;
  const edited = pack?.perspectives[kept.indexOf(items[index] as Node)];
  if (!pack || !edited) return undefined;

  const isEdited = ({ span: { start } }: Glob): boolean => span.start <= start && start < span.end + by;
  return {
    syntax: { ...syntax, root },
    globs: [
      ...globs.filter(glob => glob.span.start < span.start),
      ...(part.globs ?? []).filter(isEdited),
      ...globs.filter(glob => glob.span.start >= span.end).map(glob => movedGlob(glob, by)),
    ],
    problems: part.problems,
    perspectivePack: {
      ...pack,
      perspectives: before.perspectives.map((rule, at) =>
        at < index ? rule : at === index ? edited : movedRule(rule, by),
      ),
    },
  };
}

/** The indexes of the items in which a problem starts. */
function holding(items: readonly Node[], problems: readonly { readonly span: Span }[]): number[] {
  const starts = problems.map(({ span }) => span.start).sort((left, right) => right - left);
  return [...items.keys()].filter(at => {
    const { start, end } = (items[at] as Node).span;
    while ((starts.at(-1) ?? Infinity) < start) starts.pop();
    return (starts.at(-1) ?? Infinity) <= end;
  });
}

const movedGlob = (glob: Glob, by: number): Glob => ({ ...glob, span: movedSpan(glob.span, by) });

function movedRule(rule: Rule, by: number): Rule {
  // What it inherits is in the built-in pack, and stays there.
  const move = (glob: Glob): Glob => (glob.file === rule.file ? movedGlob(glob, by) : glob);
  const triggers = rule.triggers.map(move);
  // A content trigger knows its globs by identity.
  const among = (globs: readonly Glob[]): Glob[] => {
    const own = new Set(globs);
    return triggers.filter((_, at) => own.has(rule.triggers[at] as Glob));
  };
  const { content } = rule;
  return {
    ...rule,
    span: movedSpan(rule.span, by),
    triggers,
    excludes: rule.excludes.map(move),
    content: content && { ...content, always: among(content.always), edits: among(content.edits) },
  };
}
