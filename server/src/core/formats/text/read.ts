import type { Measure } from '../../base/columns';
import { Refusal } from '../../base/refusal';
import { count } from '../../base/wording';
import type { FindingSource } from '../../model/finding';
import type { LineRange, ReportedFinding } from '../../model/report';
import { measureOf, pointAt, sharedFormatSource, toolBehind, toolNamed } from '../known-tools';
import { type ReportReader, priorityOfLevel } from '../report-format';
import type { DiagnosticLine } from './diagnostic-line';
import { type OtherLine, errorsClaimed, kindOfLine } from './other-lines';
import { type Diagnostic, type Output, splitOutput } from './split-output';

/** A diagnostic with its notes. */
interface Group {
  readonly main: Diagnostic;
  readonly more: string[];
  other?: DiagnosticLine | undefined;
}

const expansion = /^(in expansion of|in definition of|expanded from) macro |requested here$/;
const mostFurtherLines = 20;
const replyMark = /\bRESULT:\W*(PASS|FAIL)|"(reviewer|findings)"\s*:/;

/** `file:line:column: message`, as compilers and linters print it. */
export const diagnosticText: ReportReader = {
  format: 'text',
  recognises({ text }) {
    if (/^\s*(\{|\[\s*[{\]]|<\w|<\?)/.test(text)) return false;
    const { diagnostics, others } = splitOutput(text);
    if (others.some(line => replyMark.test(line.text))) return false;
    const kinds = others.map(line => kindOfLine(line.text));
    const strange = kinds.filter(kind => kind === 'unknown' || kind === 'failure').length;
    // Prose may name a place too, but it gives no level or rule id there.
    if (diagnostics.some(({ level, ruleId }) => level ?? ruleId)) return true;
    if (diagnostics.length > 0) return diagnostics.length >= strange;
    return (
      others.some(line => /^error TS\d+: /.test(line.text)) || (strange === 0 && kinds.includes('success'))
    );
  },
  read({ text }, options) {
    const output = splitOutput(text);
    const source = sharedFormatSource(options, apparentTool(output) ?? 'text');
    const findings = findingsOf(output.diagnostics, source);
    const linesOf = (kind: OtherLine): Output['others'] =>
      output.others.filter(line => kindOfLine(line.text) === kind);
    const [trouble] = linesOf('failure');
    const cause = trouble ? `It says: ${trouble.text}` : miscount(output);
    const unknown = linesOf('unknown');
    const doubts = unknown
      .slice(0, 1)
      .map(
        ({ number }) =>
          `${count(unknown.length, 'line')} of the output of ${source.name}, from line ${number} on`,
      );
    if (findings.length === 0 && cause === undefined && doubts.length > 0)
      throw new Refusal(
        'unknown_report_format',
        `Sluice did not understand ${doubts.join('')}, and found no "file:line:column: message". Make the tool quiet, or choose another of its formats.`,
      );
    return {
      sources: [source],
      findings,
      failure: cause === undefined ? undefined : { tool: source.name, cause },
      unprovenScope: doubts.map(doubt => `Sluice did not understand ${doubt}.`),
    };
  },
};

/** Only for tools that show themselves in every output, since a source must keep its name. */
function apparentTool({ diagnostics, others }: Output): string | undefined {
  if (diagnostics.some(({ ruleId = '' }) => /^TS\d+$/.test(ruleId))) return 'tsc';
  return others.some(({ text }) => /^(Success|Found)\b.* source files?\)?$/.test(text)) ? 'mypy' : undefined;
}

function miscount({ diagnostics, others }: Output): string | undefined {
  const claimed = others.reduce((sum, { text }) => sum + errorsClaimed(text), 0);
  const read = diagnostics.filter(({ level }) => priorityOfLevel(level) === 'P1').length;
  return claimed > read ? `It counts ${count(claimed, 'error')}, and ${read} could be read.` : undefined;
}

function findingsOf(diagnostics: readonly Diagnostic[], source: FindingSource): ReportedFinding[] {
  const groups: Group[] = [];
  for (const diagnostic of diagnostics) {
    const last = groups.at(-1);
    if (last && explains(diagnostic, last.main)) {
      const { path, line, message } = diagnostic;
      const isSameLine = path === last.main.path && line === last.main.line;
      if (expansion.test(message)) last.other = diagnostic;
      last.more.push(`note: ${message}${isSameLine ? '' : ` (${path}:${line})`}`);
    } else groups.push({ main: diagnostic, more: [...diagnostic.more], other: diagnostic.usedAt });
  }
  // A header's fault is printed again for each file that includes it.
  const unique = new Map(
    groups.flatMap(atBothEnds).map(group => {
      const { path, line, column, level, message } = group.main;
      return [JSON.stringify([path, line, column, level, message]), group];
    }),
  );
  return [...unique.values()].map(({ main, more }) => {
    const cut = more.length - mostFurtherLines;
    const rest = cut > 0 ? [`and ${count(cut, 'more line')}`] : [];
    return {
      source,
      ruleId: main.ruleId,
      priority: priorityOfLevel(main.level),
      message: [main.message, ...more.slice(0, mostFurtherLines), ...rest].join('\n'),
      path: { text: main.path, isUri: false },
      range: rangeOf(main, measureFor(main, source)),
    };
  });
}

/** An error in a macro or template may be due to its definition or its use, and a change may touch only one. */
function atBothEnds(group: Group): Group[] {
  const { main, other } = group;
  if (!other || priorityOfLevel(main.level) !== 'P1') return [group];
  const { level, ruleId, message } = main;
  return [
    group,
    {
      main: { ...other, level, ruleId, message, more: [] },
      more: [`note: reported at ${main.path}:${main.line}`],
    },
  ];
}

/** A C compiler's note always explains what came before it. Another tool's may be a finding of its own. */
function explains(note: Diagnostic, main: Diagnostic): boolean {
  if (note.level !== 'note' || note.ruleId !== undefined || main.level === 'note') return false;
  return (
    (note.path === main.path && note.line === main.line) || toolBehind('', '', main.path)?.name === 'gcc'
  );
}

function measureFor({ path, level, ruleId = '' }: Diagnostic, { name }: FindingSource): Measure {
  const isPython = /\.pyi?$/.test(path) && !toolNamed(name);
  // mypy gives levels and Ruff does not. Pyflakes, unlike the rest of Flake8, counts as mypy does.
  const countsAsMypy = level !== undefined || (/flake/i.test(name) && !/^[EW]\d/.test(ruleId));
  return measureOf(isPython && countsAsMypy ? toolNamed('mypy') : toolBehind(name, ruleId, path));
}

function rangeOf({ line, column, end, underlined }: Diagnostic, measure: Measure): LineRange | undefined {
  const start = pointAt(measure, line, column);
  if (!start?.isPoint) return start;
  return end
    ? { ...measure, line, column, endLine: end.line, endColumn: end.column }
    : { ...start, underlined };
}
