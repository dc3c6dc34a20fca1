import { stripVTControlCharacters } from 'node:util';
import { offsetsByColumn } from '../../base/columns';
import { reportLines } from '../report-format';
import { type DiagnosticLine, readDiagnosticLine, readMessage } from './diagnostic-line';

export interface Diagnostic extends DiagnosticLine {
  /** The indented lines that go on with its message. */
  readonly more: string[];
  /** What the excerpt below it marks. */
  underlined?: string;
  /** The code that instantiates the C++ template in which it lies. */
  readonly usedAt?: DiagnosticLine | undefined;
}

export interface Output {
  readonly diagnostics: readonly Diagnostic[];
  readonly others: readonly { readonly number: number; readonly text: string }[];
}

const underline = /^ *(\|[ ~]*\^|[\^~][ ~^]*$)/;
const gutter = /^ *((\d+|\+\+\+) +)?\|([ +-]|$)/;
/** A line of the fix that Ruff shows. */
const proposed = /^ *(\d+ +\+|-)( |$)/;
const arrow = /^ *--> (?<path>.+):(?<line>\d{1,9}):(?<column>\d{1,9})$/;
/** The steps of a C++ template's instantiation have a place, and belong to the error that follows. */
const instantiation =
  /^(recursively )?required (from|by|for) |^in (.constexpr. expansion|requirements|substitution) /;
const longestWrap = 8;

/** Sorts a tool's output into diagnostics, with their excerpts and further lines, and all else. */
export function splitOutput(text: string): Output {
  const lines = reportLines(stripVTControlCharacters(text)).map(line => line.trimEnd());
  const diagnostics: Diagnostic[] = [];
  const others: Output['others'][number][] = [];
  let open: Diagnostic | undefined;
  let usedAt: DiagnosticLine | undefined;
  let isPastMessage = false;
  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = ''] = [lines[index], lines[index + 1]];
    const isMarked = open !== undefined && underline.test(next);
    // Quoted source can look like anything, but it starts with a margin or a line number.
    const isQuoted = (isMarked && /^(\s|\d+ )/.test(line)) || (open && isPastMessage && proposed.test(line));
    const named = isQuoted ? undefined : readDiagnosticLine(line);
    if (!named && (line === '' || isQuoted || isMarked || underline.test(line) || gutter.test(line))) {
      if (open && isMarked) open.underlined ??= underlinedIn(line, next, open.line);
      isPastMessage = true;
      continue;
    }

    const place = named || /^\s/.test(line) ? undefined : arrow.exec(next)?.groups;
    const found = place ? withArrow(line, place) : named;
    if (found && found.level === undefined && instantiation.test(found.message)) {
      usedAt = found;
    } else if (found) {
      const wrapped = place ? [] : wrappedLines(found, lines.slice(index + 1, index + 1 + longestWrap));
      const whole = wrapped.length > 0 ? readDiagnosticLine([line, ...wrapped].join(' ')) : undefined;
      diagnostics.push((open = { ...(whole ?? found), more: [], usedAt }));
      usedAt = undefined;
      index += place ? 1 : wrapped.length;
      isPastMessage = false;
    } else if (open && /^\s/.test(line)) {
      if (!isPastMessage) open.more.push(line);
    } else {
      others.push({ number: index + 1, text: line });
      // Ruff's advice stands between two excerpts.
      if (!/^(help|note): /.test(line)) open = undefined;
      isPastMessage = true;
    }
  }
  return { diagnostics, others };
}

/** Ruff and rustc put the place on the line after the message. */
function withArrow(header: string, { path = '', line, column }: Record<string, string>): DiagnosticLine {
  return { ...readMessage(header), path, line: Number(line), column: Number(column) };
}

/** `mypy --pretty` wraps a message without indenting it, and ends it with the rule id. */
function wrappedLines({ path, level, ruleId }: DiagnosticLine, following: readonly string[]): string[] {
  if (level !== 'error' || ruleId !== undefined || !/\.pyi?$/.test(path)) return [];
  const wrapped = following.slice(0, following.findIndex(line => /(^| )\[[a-z-]+\]$/.test(line)) + 1);
  return wrapped.every(line => /^ ?\S/.test(line) && !readDiagnosticLine(line)) ? wrapped : [];
}

/** Only from an excerpt that numbers its line. One with a bar is lined up for a terminal, and tsc's is not. */
function underlinedIn(source: string, marks: string, line: number): string | undefined {
  if (Number(/^ *(\d+) /.exec(source)?.[1]) !== line) return undefined;
  const hasBar = marks.includes('|');
  const run = (hasBar ? /\^[\^~]*/ : /~+/).exec(marks);
  if (!run) return undefined;
  const offsets = offsetsByColumn(source, { unit: hasBar ? 'cell' : 'utf-16' });
  const [start, end] = [run.index, run.index + run[0].length].map(at => (offsets ? offsets[at] : at));
  return start === undefined ? undefined : source.slice(start, end).trim() || undefined;
}
