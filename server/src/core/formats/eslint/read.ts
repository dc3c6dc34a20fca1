import { type EslintEdit, type EslintMessage, validate } from '../../../generated/eslint-file';
import { Lines } from '../../base/lines';
import type { LineRange, ReportedFinding, ReportedFix } from '../../model/report';
import { pointAt } from '../known-tools';
import { type ReportReader, conform, firstHas } from '../report-format';

const unit = 'utf-16';
const priorities = ['P3', 'P2', 'P1'] as const;

export const eslint: ReportReader = {
  format: 'eslint',
  // `json-with-metadata` puts the same list under "results".
  recognises: ({ json, list }) =>
    firstHas({ list }, 'filePath') ||
    ('metadata' in json &&
      !('findings' in json) &&
      Array.isArray(json.results) &&
      firstHas({ list: json.results }, 'filePath')),
  read({ json, list = json.results as unknown[] }, options) {
    const source = { name: options.source?.name ?? 'ESLint', kind: 'tool' } as const;
    const findings: ReportedFinding[] = [];
    const unprovenScope: string[] = [];
    for (const [index, item] of list.entries()) {
      const file = conform(validate, item, `[${index}]`);
      const path = { text: file.filePath, isUri: false };
      // After `--fix`, the messages are about the fixed text.
      const text = file.output ?? file.source;
      const seen = text === undefined ? undefined : new Lines(text.replace(/^\uFEFF/, ''));
      for (const message of [...file.messages, ...(file.suppressedMessages ?? [])]) {
        if (!message.ruleId && message.severity < 2 && message.message.startsWith('File ignored'))
          unprovenScope.push(`${source.name} did not check ${file.filePath}, which its settings leave out.`);
        else findings.push({ source, path, ...describe(message, seen) });
      }
    }
    return { sources: [source], findings, unprovenScope };
  },
};

function describe(message: EslintMessage, seen: Lines | undefined): Omit<ReportedFinding, 'source'> {
  const range = rangeOf(message);
  const [suggested] = message.suggestions ?? [];
  const [suppression] = message.suppressions ?? [];
  return {
    ruleId: message.fatal ? 'parse' : (message.ruleId ?? undefined),
    priority: priorities[message.fatal ? 2 : message.severity],
    message: message.message,
    range,
    snippet: range && seen && flaggedIn(seen, range),
    // Suggestions are alternatives, so only the first is offered.
    fix: message.fix ? fixOf(message.fix, seen) : suggested && fixOf(suggested.fix, seen, suggested.desc),
    suppression:
      suppression && (suppression.justification?.trim() || 'Suppressed in the source, with no reason given.'),
  };
}

function rangeOf({ line, column, endLine, endColumn }: EslintMessage): LineRange | undefined {
  const start = pointAt({ unit }, line ?? 0, column ?? 0);
  return start && endLine && endColumn
    ? { unit, line: start.line, column: start.column, endLine, endColumn }
    : start;
}

function flaggedIn(seen: Lines, { line, column = 1, endLine, endColumn }: LineRange): string | undefined {
  if (endLine !== line || endColumn === undefined) return undefined;
  const { start, end } = seen.spanOf({ line, column, end_line: line, end_column: endColumn });
  return seen.text.slice(start, end);
}

/** Offsets move with a file's line ends, so they become lines and columns where the report holds its text. */
function fixOf(edit: EslintEdit, seen: Lines | undefined, description?: string): ReportedFix | undefined {
  const {
    range: [start = -1, end = -1],
    text,
  } = edit;
  if (start < 0 || end < start || end > (seen?.text.length ?? Infinity)) return undefined;
  if (!seen) return { description, edits: [{ range: { unit, offset: start, length: end - start }, text }] };
  const region = seen.regionOf({ start, end });
  // A position cannot stand between CR and LF.
  const exact = seen.spanOf(region);
  if (exact.start !== start || exact.end !== end) return undefined;
  const { line, column, end_line: endLine, end_column: endColumn } = region;
  return {
    description,
    writtenFor: seen.text,
    edits: [{ range: { unit, line, column, endLine, endColumn }, text }],
  };
}
