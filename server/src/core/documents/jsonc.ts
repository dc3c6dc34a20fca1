import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { limits } from '../base/limits';
import { type Span, startOfFile } from '../base/span';
import type { Problem } from '../model/problem';
import type { Node, Property, ScalarNode, StringNode } from '../model/syntax';
import { problem, replacement } from './problems';
import type { ParsedDocument } from './tree';

const syntaxMessages: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'This is not JSON. Keys and text go in plain double quotes.',
  InvalidNumberFormat: 'This number is malformed.',
  PropertyNameExpected: 'Expected a key in double quotes.',
  ValueExpected: 'Expected a value.',
  ColonExpected: 'Expected a colon after the key.',
  CommaExpected: 'Expected a comma before this.',
  CloseBraceExpected: 'Expected "}" to close the object.',
  CloseBracketExpected: 'Expected "]" to close the list.',
  EndOfFileExpected: 'Expected the end of the file. Remove this, or the bracket that closes too early.',
  UnexpectedEndOfComment: 'This comment is never closed. Add "*/".',
  UnexpectedEndOfString: 'This text is never closed. Add a double quote.',
  UnexpectedEndOfNumber: 'This number is unfinished.',
  InvalidUnicode: 'Expected four hexadecimal digits after "\\u".',
  InvalidEscapeCharacter: 'A backslash starts an escape. Write "\\\\" for a backslash, or "/" in a path.',
  InvalidCharacter: 'Text cannot hold a raw tab or control character. Write it as an escape, such as "\\t".',
};

interface OpenNode {
  readonly start: number;
  readonly items: Node[];
  readonly properties: Property[];
  /** A key whose value has not been seen yet. */
  key?: StringNode;
}

class PastLimit extends Error {}

export const tooManyEntries = `A file is limited to ${limits.entries} keys and list items. Split it.`;

// The library's parser is a set of closures, and V8 drops their optimised code at any full collection that
// finds none alive. The next keystrokes then take four times as long. Its path supplier holds them all.
const lastParser: { pathSupplier?: unknown } = {};

/** Parses JSON with comments and trailing commas. */
export function parseJsonc(text: string): ParsedDocument {
  const problems: Problem[] = [];
  const top: OpenNode = { start: 0, items: [], properties: [] };
  const open: OpenNode[] = [];
  let lastValueEnd = 0;
  let entries = 0;
  let isBroken = false;

  // After a comment that is never closed, the library's offsets are one past the end.
  const spanOf = (start: number, end: number): Span => ({
    start: Math.min(start, text.length),
    end: Math.min(end, text.length),
  });
  const add = (node: Node): void => {
    if (open.length > 0 && ++entries > limits.entries) throw new PastLimit(tooManyEntries);
    const parent = open.at(-1) ?? top;
    if (parent.key) parent.properties.push({ key: parent.key, value: node });
    else parent.items.push(node);
    parent.key = undefined;
    lastValueEnd = node.span.end;
  };
  const settleKey = (): void => {
    const end = open.at(-1)?.key?.span.end;
    if (end !== undefined) add({ kind: 'scalar', span: { start: end, end }, value: null });
  };
  const begin = (start: number): void => {
    if (open.push({ start, items: [], properties: [] }) > limits.nestingDepth)
      throw new PastLimit(`Nesting is limited to ${limits.nestingDepth} levels. Flatten this value.`);
  };
  const end = (kind: 'object' | 'array') => (offset: number, length: number) => {
    settleKey();
    const { start, items, properties } = open.pop() ?? top;
    const span = spanOf(start, offset + length);
    if (properties.length > 1) for (const duplicate of duplicateKeys(properties)) problems.push(duplicate);
    add(kind === 'object' ? { kind, span, properties } : { kind, span, items });
  };

  try {
    // A space keeps every offset where the byte order mark had it.
    visit(
      text.replace(/^\uFEFF/, ' '),
      {
        onObjectBegin: (start, _length, _line, _column, pathSupplier) => {
          if (open.length === 0) lastParser.pathSupplier = pathSupplier;
          begin(start);
        },
        onArrayBegin: begin,
        onObjectEnd: end('object'),
        onArrayEnd: end('array'),
        onObjectProperty: (value, start, length) => {
          settleKey();
          (open.at(-1) ?? top).key = { kind: 'scalar', span: { start, end: start + length }, value };
        },
        onLiteralValue: (value: ScalarNode['value'], start, length) =>
          add({ kind: 'scalar', span: { start, end: start + length }, value }),
        onError: (code, start, length) => {
          // After the first error the parser is guessing, and its guesses would bury the real mistake.
          if (isBroken) return;
          isBroken = true;
          problems.push(syntaxProblem(text, code, spanOf(start, start + length), lastValueEnd));
        },
      },
      { allowTrailingComma: true },
    );
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    const start = open.at(-1)?.start ?? 0;
    return {
      root: undefined,
      problems: [problem('limit-exceeded', { start, end: start + 1 }, error.message)],
    };
  }
  return { root: top.items[0], problems };
}

function syntaxProblem(text: string, code: ParseErrorCode, span: Span, lastValueEnd: number): Problem {
  if (text.trim() === '')
    return problem('json-syntax', startOfFile, 'The file is empty. Start it with "{}".');
  if (text.startsWith('```', span.start))
    return problem(
      'json-syntax',
      span,
      'This is a Markdown code fence. Remove the lines that start with "```".',
    );
  const name = printParseErrorCode(code);
  const blank = /^[\u3000\u00A0]+/.exec(text.slice(span.start, span.end))?.[0];
  if (blank !== undefined) {
    const place = { start: span.start, end: span.start + blank.length };
    const message = 'JSON does not allow a full-width or no-break space here. Use a plain space.';
    return problem(
      'json-syntax',
      place,
      message,
      replacement('Use plain spaces', place, ' '.repeat(blank.length)),
    );
  }
  const fixes =
    name === 'CommaExpected' && span.end > span.start
      ? [replacement('Add the comma', { start: lastValueEnd, end: lastValueEnd }, ',', false)]
      : [];
  const message =
    span.start === text.length ? 'The file ends too early. Close every "{" and "[".' : syntaxMessages[name];
  return problem('json-syntax', span, message ?? 'This is not valid JSON.', ...fixes);
}

export function duplicateKeys(properties: readonly Property[]): Problem[] {
  const seen = new Set<string>();
  return properties
    .filter(({ key }) => seen.size === seen.add(key.value).size)
    .map(({ key }) => problem('duplicate-key', key.span, `"${key.value}" is set twice. Remove one of them.`));
}
