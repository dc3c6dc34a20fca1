import { stringify } from 'yaml';
import { Refusal } from '../../../core/base/refusal';
import { type TextEdit, applyEdits, lineEndOf } from '../../../core/base/span';
import { propertyOf } from '../../../core/documents/tree';
import { parseYaml, startOfLine } from '../../../core/documents/yaml';
import { lessonsPath, readLessonsFile } from '../../../core/formats/lessons/lessons-file';

type List = 'lessons' | 'escapes';

/** The lessons file with more entries in one of its lists. Its comments and layout stay as they are. */
export function withEntries(saved: string, list: List, entries: readonly object[]): string {
  const text = parseYaml(saved).root
    ? saved
    : `${saved}${saved.trim() === '' ? '' : lineEndOf(saved)}version: 1${lineEndOf(saved)}`;
  const { span, text: added } = insertion(text, list, entries);
  const result = applyEdits(text, [{ span, text: added.replaceAll('\n', lineEndOf(text)) }]);
  const [before, after] = [readLessonsFile(text), readLessonsFile(result)];
  if (after.problems.length === 0 && after[list].length === before[list].length + entries.length)
    return result;
  const advice =
    before.problems.length > 0 ? 'Fix what "sluice lessons" reports' : `Write "${list}" as a block list`;
  throw new Refusal('lessons_not_editable', `${lessonsPath} was left as it is. ${advice}, and try again.`);
}

function insertion(text: string, list: List, entries: readonly object[]): TextEdit {
  const block = (indent: string): string =>
    `\n${stringify(entries, { lineWidth: 0 }).trimEnd().replace(/^/gm, indent)}`;
  const atLineEnd = (offset: number, added: string): TextEdit => {
    const from = text.slice(0, offset).trimEnd().length;
    const end = from + text.slice(from).search(/[\r\n]|$/);
    return { span: { start: end, end }, text: added };
  };
  const property = propertyOf(parseYaml(text).root, list);
  if (!property) return atLineEnd(text.length, `\n${list}:${block('  ')}`);
  const { key, value } = property;
  const last = value.kind === 'array' ? value.items.at(-1) : undefined;
  if (last) {
    const indent = /^ */.exec(text.slice(startOfLine(text, last.span.start)))?.[0] ?? '';
    return atLineEnd(last.span.end, block(indent));
  }
  return value.span.end > value.span.start
    ? { span: { start: key.span.end, end: value.span.end }, text: `:${block('  ')}` }
    : atLineEnd(key.span.end, block('  '));
}
