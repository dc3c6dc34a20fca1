import type { Measure } from '../base/columns';
import type { FindingSource } from '../model/finding';
import type { LineRange, ReportOptions } from '../model/report';

interface KnownTool {
  readonly name: string;
  /** Measured on its real output, since most formats name no unit and some tools ignore the one that is named. */
  readonly measure: Measure;
  /** Rule ids that only this tool gives. */
  readonly rules?: RegExp;
  /** The files for which it is the likeliest tool. */
  readonly files?: RegExp;
}

const knownTools: readonly KnownTool[] = [
  { name: 'tsc', measure: { unit: 'utf-16' }, rules: /^TS\d+$/ },
  { name: 'ESLint', measure: { unit: 'utf-16' }, rules: /^eslint\.rules\./ },
  { name: 'Biome', measure: { unit: 'code-point' }, rules: /^(lint|assist)\/\w+\/\w+$/ },
  { name: 'ShellCheck', measure: { unit: 'code-point' }, rules: /^(ShellCheck\.)?SC\d{4}$/ },
  {
    name: 'Checkstyle',
    measure: { unit: 'code-point', tabStops: true },
    rules: /^com\.puppycrawl\./,
    files: /\.java$/,
  },
  { name: 'Ruff', measure: { unit: 'code-point' }, files: /\.pyi?$/ },
  { name: 'mypy', measure: { unit: 'byte' } },
  { name: 'vet', measure: { unit: 'byte' }, files: /\.go$/ },
  { name: 'clang', measure: { unit: 'byte' } },
  { name: 'gcc', measure: { unit: 'cell', tabStops: true }, files: /\.([ch](pp|xx|\+\+)?|cc|hh)$/i },
];

/** The tool that a name such as `ruff`, `go-vet` or `eslint-report` stands for. */
export function toolNamed(name = ''): KnownTool | undefined {
  const words = name.toLowerCase().split(/[^a-z]+/);
  // Other tools write Checkstyle's format, and their reports are named after both.
  const named = knownTools.filter(tool => words.includes(tool.name.toLowerCase()));
  return named.find(tool => tool.name !== 'Checkstyle') ?? named[0];
}

/** The likeliest tool behind a finding, in a format that does not say. */
export function toolBehind(source: string | undefined, ruleId = '', path = ''): KnownTool | undefined {
  const named = toolNamed(source);
  return (
    knownTools.find(({ rules }) => rules?.test(ruleId)) ??
    // A report with this name may be from any tool that writes the format.
    (named?.name === 'Checkstyle' ? undefined : named) ??
    knownTools.find(({ files }) => files?.test(path))
  );
}

export const measureOf = (tool: KnownTool | undefined): Measure => tool?.measure ?? { unit: 'utf-16' };

/** The place of a tool that gives only a start. Zero means that a line or column is not given. */
export function pointAt(measure: Measure, line = 0, column = 0): LineRange | undefined {
  if (line < 1) return undefined;
  return column < 1 ? { ...measure, line } : { ...measure, line, column, isPoint: true };
}

/** Who wrote a report in a format that many tools share. Only its next report can end its findings. */
export function sharedFormatSource({ source, fileName }: ReportOptions, fallback: string): FindingSource {
  const stem = fileName?.replace(/\.\w+$/, '');
  return { name: source?.name ?? toolNamed(stem)?.name ?? (stem || fallback), kind: 'tool' };
}

/** Whether a rule id says that the tool could not parse the file, and so checked none of it. */
export function isSyntaxError(ruleId = ''): boolean {
  return /^(parse|syntax|invalid-syntax|E999|TS(1005|1109|1128)|(ShellCheck\.)?SC107[23]|com\.puppycrawl\.tools\.checkstyle\.Checker)$/.test(
    ruleId,
  );
}
