import { visit } from 'jsonc-parser';
import { limits } from '../base/limits';
import { Lines } from '../base/lines';
import { Refusal } from '../base/refusal';
import { structureFault } from './json-structure';

export type JsonObject = Readonly<Record<string, unknown>>;

/** Nothing unless the text is one JSON object. One that repeats a key or nests too deep is refused. */
export function tryParseObject(text: string, firstLine = 1): JsonObject | undefined {
  return text.trimStart().startsWith('{') ? (tryParse(text, firstLine) as JsonObject | undefined) : undefined;
}

/** The same for one JSON list. */
export function tryParseList(text: string): readonly unknown[] | undefined {
  return text.trimStart().startsWith('[') ? (tryParse(text, 1) as unknown[] | undefined) : undefined;
}

function tryParse(text: string, firstLine: number): unknown {
  const fault = structureFault(text);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return undefined;
  }
  if (!fault) return json;
  const place = placeOf(text, fault.offset, firstLine);
  if (fault.kind === 'too-deep')
    throw new Refusal(
      'limit_exceeded',
      `Nesting is limited to ${limits.nestingDepth} levels. Flatten the value at ${place}.`,
    );
  // A long key is not quoted, since a shortened secret would escape masking.
  const key = fault.key.length > 100 ? 'A key' : `The key ${JSON.stringify(fault.key)}`;
  throw new Refusal(
    'ambiguous_report',
    `${key} is repeated at ${place}, and would hide its first value. Give each key once.`,
  );
}

function placeOf(text: string, offset: number, firstLine: number): string {
  const { line, column } = new Lines(text.slice(0, offset)).positionAt(offset);
  return `line ${firstLine + line - 1}, column ${column}`;
}

/** Says where a text stops being JSON, which the errors of `JSON.parse` often do not. */
export function syntaxRefusal(text: string, firstLine = 1): Refusal {
  const offset = offsetOfFault(text);
  const place = placeOf(text, offset, firstLine);
  return new Refusal(
    'invalid_json',
    text.slice(offset).trim() === ''
      ? `The JSON ends too early, at ${place}. Wait for the tool to finish, or run it again.`
      : `The report is not valid JSON at ${place}. Correct it, or run its tool again.`,
  );
}

class Stop extends Error {}

function offsetOfFault(text: string): number {
  let fault = 0;
  let depth = 0;
  const stop = (offset: number): never => {
    fault = offset;
    throw new Stop();
  };
  // The parser recurses, so it must give up before the stack does.
  const begin = (offset: number): void => {
    if (++depth > limits.nestingDepth) stop(offset);
  };
  const end = (): void => {
    depth--;
  };
  try {
    visit(
      text,
      {
        onObjectBegin: begin,
        onArrayBegin: begin,
        onObjectEnd: end,
        onArrayEnd: end,
        onError: (_, offset) => stop(offset),
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
  }
  return fault;
}
