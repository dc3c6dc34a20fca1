import { byCodeUnit, groupBy } from '../base/collections';
import { type Span, type TextEdit, touches } from '../base/span';
import { count } from '../base/wording';
import { propertyOf } from '../documents/tree';
import { splitGlobList } from '../globs/glob-lint';
import type { JsonSchema } from '../model/syntax';
import { type Cursor, cursorAt } from './cursor';
import { isBuiltin, isIdKind, isPack, nextFreeId, visibleMentions } from './ids';
import { choicesOf, describeEntry, vocabulary } from './meanings';
import { type Segment, segmentsAfter } from './path-completion';
import { type EditedFile, type SchemaNode, allows, fieldSchema } from './schema-nodes';

export interface Completion {
  readonly label: string;
  readonly kind: 'key' | 'value' | 'id' | Segment['kind'];
  readonly detail?: string;
  readonly markdown?: string;
  readonly span: Span;
  /** In snippet syntax, with `$1` as the place for what comes next. */
  readonly snippet: string;
  /** What the text in `span` is matched against. */
  readonly filter: string;
  /** Whether there is more to offer where the cursor lands. */
  readonly continues?: boolean;
  readonly alsoEdit?: TextEdit;
}

interface Offer extends Pick<Completion, 'kind' | 'detail' | 'markdown'> {
  readonly value: unknown;
}

const escapeSnippet = (text: string): string => text.replace(/[\\$}]/g, '\\$&');

/** What can be written at `offset`, best first. */
export function completionsAt(edited: EditedFile, offset: number): Completion[] {
  const cursor = cursorAt(edited, offset);
  if (!cursor) return [];
  const { located, word } = cursor;
  if (located.suggests === 'glob') return pathCompletions(edited, cursor, offset);

  const isJson = edited.file.syntax?.language === 'json';
  const quote = /^["']/.exec(edited.file.text.slice(word.span.start, word.span.end))?.[0] ?? '';
  const offers = [
    ...(located.role === 'key' ? keyOffers(cursor) : enumOffers(located)),
    ...namedOffers(edited, cursor),
  ];
  const written = new Set(neighbours(located));
  return offers
    .filter(({ value }) => !written.has(value))
    .map(({ value, ...offer }) => {
      const label = String(value);
      const isBare = !isJson && quote === '' && /^[\w-]+$/.test(label);
      const schema =
        located.role === 'key' && !word.hasColon
          ? (fieldSchema(located.ownerSchema, label) ?? {})
          : undefined;
      const rest = schema ? valueSnippet(schema, isJson, edited.file.kind === 'cursor') : '';
      return {
        ...offer,
        ...wholeWord(cursor, escapeSnippet(isBare ? label : JSON.stringify(value)) + rest),
        label,
        filter: quote + label,
        continues: [schema, schema?.items].some(each => each?.suggests ?? choicesOf(each).size > 0),
      };
    });
}

function wholeWord({ word }: Cursor, snippet: string): Pick<Completion, 'span' | 'snippet' | 'alsoEdit'> {
  const { span, commaBefore, commaAfter } = word;
  const comma =
    commaBefore === undefined ? undefined : { span: { start: commaBefore, end: commaBefore }, text: ',' };
  // Two edits may not meet at one place.
  const joined = commaBefore === span.start;
  return {
    span,
    snippet: (joined ? ', ' : '') + snippet + (commaAfter ? ',' : ''),
    alsoEdit: joined ? undefined : comma,
  };
}

/** The object's other keys, or the list's other items. */
function neighbours({ role, owner, key }: SchemaNode): unknown[] {
  if (role === 'key') return owner.properties.map(property => property.key.value);
  const list = propertyOf(owner, key)?.value;
  return list?.kind === 'array' ? list.items.map(item => item.kind === 'scalar' && item.value) : [];
}

function keyOffers({ located: { owner, ownerSchema }, repaired }: Cursor): Offer[] {
  // A reader can require more than its schema does, as of an entry that inherits nothing.
  const missing = repaired.problems.filter(
    ({ code, span }) => code === 'missing-key' && touches(owner.span, span.start),
  );
  const offers = Object.entries(ownerSchema?.properties ?? {}).map(([value, { description }]): Offer => {
    const isRequired =
      ownerSchema?.required?.includes(value) || missing.some(({ message }) => message.includes(`"${value}"`));
    return { value, kind: 'key', markdown: description, detail: isRequired ? 'required' : undefined };
  });
  return offers.sort((left, right) => Number(left.detail === undefined) - Number(right.detail === undefined));
}

function enumOffers({ schema }: SchemaNode): Offer[] {
  return [...choicesOf(schema)].map(([value, markdown]) => ({ value, kind: 'value', markdown }));
}

function namedOffers({ criteria }: EditedFile, { located, repaired }: Cursor): Offer[] {
  const { suggests } = located;
  if (!isIdKind(suggests))
    return [...vocabulary(suggests)].map(([value, markdown]) => ({ value, kind: 'value', markdown }));

  const mentions = visibleMentions(suggests, { file: repaired, criteria }).filter(
    ({ defines, entry }) => defines && entry !== located.owner,
  );
  const defining = located.key === 'id' && isPack(repaired);
  const known = [...groupBy(mentions, ({ id }) => id)]
    .filter(([, definitions]) => !defining || definitions.every(({ file }) => isBuiltin(file)))
    .map(([value, definitions]): Offer => {
      const { name = value, markdown } = describeEntry(definitions) ?? {};
      return { value, kind: 'id', markdown, detail: defining ? `Override: ${name}` : name };
    });
  // Classes have names, not numbers.
  if (!defining || suggests === 'class-id') return known;
  return [{ value: nextFreeId(suggests, mentions), kind: 'id', detail: 'The next free id' }, ...known];
}

/** What follows a new key. `bare` is for a host that takes quotes as part of the value. */
function valueSnippet(schema: JsonSchema, isJson: boolean, bare: boolean): string {
  const scalar = (of: JsonSchema | undefined): string => {
    if (allows(of, 'object')) return '{ $1 }';
    // Free text is quoted in YAML too, where ": ", " #" or a leading "*" would break it.
    return allows(of, 'string') && !bare && (isJson || !of?.enum) ? '"$1"' : '$1';
  };
  if (allows(schema, 'array') && !allows(schema, 'string'))
    return isJson || !allows(schema.items, 'object') ? `: [${scalar(schema.items)}]` : ':\n  - $1';
  return !isJson && allows(schema, 'object') ? ':\n  $1' : `: ${scalar(schema)}`;
}

function pathCompletions({ file, tree }: EditedFile, cursor: Cursor, offset: number): Completion[] {
  const { start, end } = cursor.word.span;
  const isQuoted = /^["']/.test(file.text.slice(start, end));
  const typed = file.text.slice(start + Number(isQuoted), offset);
  // The added character keeps an empty glob after a comma in the list.
  const glob = (splitGlobList(`${typed}_`).at(-1)?.text ?? '').slice(0, -1).replace(/^!/, '');
  const folder = glob.slice(0, glob.lastIndexOf('/') + 1);
  const from = offset - (glob.length - folder.length);
  const span = { start: from, end: offset + file.text.slice(offset, end).search(/[/,"']|$/) };
  const needsQuotes = !isQuoted && from === start && span.end === end && file.kind !== 'cursor';

  const order = ['folder', 'wildcard', 'file'];
  return (tree ? segmentsAfter(folder, tree) : [])
    .sort(
      (left, right) =>
        order.indexOf(left.kind) - order.indexOf(right.kind) || byCodeUnit(left.text, right.text),
    )
    .map(({ text, kind, files }) => {
      const continues = kind === 'folder' && file.text[span.end] !== '/';
      const snippet = escapeSnippet(continues ? text : text.replace(/\/$/, ''));
      return {
        ...(needsQuotes ? wholeWord(cursor, `"${snippet}${continues ? '$1' : ''}"`) : { span, snippet }),
        label: text,
        kind,
        filter: text,
        detail: kind === 'file' ? undefined : count(files, 'file'),
        continues,
      };
    });
}
