import { groupBy } from '../base/collections';
import { languageOf } from '../code/languages';
import type { ChangedFunction } from '../code/structure';
import type { Match } from '../globs/path-index';
import type { Cause } from '../model/cause';
import { describeCause, notParsed } from './causes';
import type { ChangeIndex } from './change-index';
import type { RuleSelection } from './rules';

export const matchesListed = 20;
const functionsListed = 50;

/** Where in its file a match is. Each key is null where the path decided alone. */
export interface CauseReport {
  /** In the file as it is now, or for a deleted file as it was. */
  readonly line: number | null;
  readonly column: number | null;
  readonly end_column: number | null;
  readonly cause: Cause['kind'] | null;
  /** The entry of `trigger_lines` or `trigger_changes`. */
  readonly trigger: string | null;
  /** The matched code, or the name of the symbol. Secrets are masked. */
  readonly code: string | null;
  readonly reason: string | null;
}

/** How far one changed file was read. */
export interface CodeReport {
  readonly file: string;
  /** `lines` is for a file that was not parsed, and `path` for a file whose lines were not read. */
  readonly read: 'syntax' | 'lines' | 'path';
  readonly note: string | null;
  readonly function_count: number;
  readonly functions: readonly ChangedFunction[];
}

type Mask = (text: string) => string;

/** The lines that a report of these rules quotes from, by path. They must be scanned for secrets first. */
export function quotedLines(rules: readonly RuleSelection[]): Map<string, string> {
  const quoting = rules
    .flatMap(({ matches }) => matches.slice(0, matchesListed))
    .filter(({ cause }) => cause?.source);
  return new Map(
    [...groupBy(quoting, ({ path }) => path)].map(([path, matches]) => [
      path,
      [...new Set(matches.map(({ cause }) => cause?.source))].join('\n'),
    ]),
  );
}

/** Without a `mask`, no code is quoted. */
export function reportCause({ cause }: Match, mask?: Mask): CauseReport {
  const { kind, trigger, source, line, span, doubt } = cause ?? {};
  const code = source === undefined ? cause?.code : mask && masked(cause?.code, source, mask);
  return {
    line: line ?? null,
    column: span ? span.start + 1 : null,
    end_column: span ? span.end + 1 : null,
    cause: kind ?? null,
    trigger: trigger ?? null,
    code: code ?? null,
    reason: doubt ?? (kind ? describeCause({ kind, code }) : null),
  };
}

/** An excerpt may hold only part of a secret, so it is kept only if masking its whole line leaves it alone. */
function masked(code: string | undefined, source: string, mask: Mask): string | undefined {
  const line = mask(source);
  const isIntact = (part: string): boolean => line.replace(/\s+/g, ' ').includes(part);
  return line === source || code?.split(/\(…\)|…/).every(isIntact) ? code : '[REDACTED]';
}

export function reportCode(changed: ChangeIndex): CodeReport[] {
  return [...changed.edits].flatMap(([file, found]): CodeReport[] => {
    if (found.kind === 'unread')
      return [{ file, read: 'path', note: found.reason, function_count: 0, functions: [] }];
    const { grammar, isProgram } = languageOf(file);
    const { functions = [], isUnparsed = false } = (grammar && changed.editAt(file)) ?? {};
    const note =
      isProgram && !grammar ? 'There is no grammar for its language, so its symbols are not known.' : null;
    return [
      {
        file,
        read: grammar && !isUnparsed ? 'syntax' : 'lines',
        note: isUnparsed ? notParsed : note,
        function_count: functions.length,
        functions: functions.slice(0, functionsListed),
      },
    ];
  });
}
