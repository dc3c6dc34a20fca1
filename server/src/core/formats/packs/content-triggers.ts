import { detached, lazy } from '../../base/collections';
import type { Span } from '../../base/span';
import { Re2Pattern, patternFault } from '../../code/line-pattern';
import { problem } from '../../documents/problems';
import { contentSpan, itemsOf, stringsOf } from '../../documents/tree';
import type { Problem } from '../../model/problem';
import type { LinePattern, PathSet, TriggerChange } from '../../model/rule';
import type { StringNode } from '../../model/syntax';
import { builtinPerspectivesLayer, builtinTestsLayer } from './builtin';
import { Entry } from './entries';

const builtinPatterns = lazy(() => {
  const entries = [
    ...itemsOf(builtinPerspectivesLayer().node, 'perspectives'),
    ...itemsOf(builtinTestsLayer().node, 'change_classes'),
  ];
  return new Set(entries.flatMap(node => stringsOf(node, 'trigger_lines').map(({ value }) => value)));
});

// A pack is read again on every keystroke, and compiling its patterns would take most of that time.
const compiled = new Map<string, { pattern: LinePattern; fault: ReturnType<typeof patternFault> }>();
const patternsKept = 2000;

function patternOf(written: string): { pattern: LinePattern; fault: ReturnType<typeof patternFault> } {
  const known = compiled.get(written);
  if (known) return known;
  if (compiled.size >= patternsKept) compiled.clear();
  const text = detached(written);
  const isBuiltin = builtinPatterns().has(text);
  const entry = {
    pattern: new Re2Pattern(text, { isBuiltin }),
    fault: isBuiltin ? undefined : patternFault(text),
  };
  compiled.set(text, entry);
  return entry;
}

/** An override that says where an entry fires says all of when it does, and inherits none of its other triggers. */
export function triggerSource(entry: Entry): Entry {
  return entry.sets('trigger_paths') && entry.overrides ? new Entry(entry.own) : entry;
}

/** Everything that decides whether a perspective or class fires. */
export function triggersOf(entry: Entry): PathSet {
  const paths = entry.pathSet('trigger_paths');
  const source = triggerSource(entry);
  const [always, edits] = [source.globs('always_paths'), source.globs('edit_paths')];
  const lines = source.texts('trigger_lines').map(text => patternOf(text).pattern);
  const changes = source.texts('trigger_changes') as TriggerChange[];
  const readsLines = lines.length + changes.length > 0;
  if (!readsLines && always.length + edits.length === 0) return paths;

  // The first glob that matches a path is the one that counts, so those that ask least come first.
  const unconditional = readsLines ? always : [...always, ...paths.triggers];
  const triggers = [...unconditional, ...edits, ...(readsLines ? paths.triggers : [])];
  const content =
    readsLines || edits.length > 0 ? { lines, changes, always: unconditional, edits } : undefined;
  return { triggers, excludes: paths.excludes, content };
}

export function patternProblems({ own: { source, node } }: Entry): Problem[] {
  return stringsOf(node, 'trigger_lines').flatMap(written => {
    const { pattern, fault } = patternOf(written.value);
    const at = (span: Span): Span => writtenSpan(source.text, written, span);
    if (fault) return [problem('pattern-invalid', at(fault.span), fault.message)];

    const backspaces = Array.from(written.value.matchAll(/[\b]/g), ({ index }) =>
      at({ start: index, end: index + 1 }),
    );
    if (backspaces[0]) {
      const edits = backspaces.map(span => ({ span, text: '\\\\b' }));
      const message = 'In JSON, \\b is a backspace, which no line holds. Write \\\\b for the edge of a word.';
      return [
        problem('pattern-never-matches', backspaces[0], message, {
          title: 'Change to \\\\b',
          edits,
          automatic: true,
        }),
      ];
    }
    const lineEnd = /(?<!\[\^[^\]]*)(?:\n|(?<!\\)\\n)/.exec(written.value);
    if (lineEnd) {
      const span = at({ start: lineEnd.index, end: lineEnd.index + lineEnd[0].length });
      const message =
        'A pattern sees one line at a time, so it never meets a line end. Use $, or two patterns.';
      return [problem('pattern-never-matches', span, message)];
    }
    if (builtinPatterns().has(pattern.text) || !['', 'x', '('].every(line => pattern.find(line))) return [];
    const message = 'This pattern matches every line. Look for a stray "|" or "*", or use "edit_paths".';
    return [problem('pattern-matches-all', contentSpan(source.text, written), message)];
  });
}

/** From offsets in a string's value to those in the file, where an escape takes several characters. */
function writtenSpan(text: string, node: StringNode, { start, end }: Span): Span {
  const content = contentSpan(text, node);
  const starts = Array.from(
    text.slice(content.start, content.end).matchAll(/\\u[\da-f]{4}|\\?[^]/gi),
    ({ index }) => content.start + index,
  );
  return { start: starts[start] ?? content.start, end: starts[end] ?? content.end };
}
