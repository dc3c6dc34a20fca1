import { type RdjsonDiagnostic, type RdjsonRange, validate } from '../../../generated/rdjson-diagnostic';
import { type RdjsonResult, validate as validateResult } from '../../../generated/rdjson-result';
import type { ColumnUnit } from '../../base/columns';
import { syntaxRefusal, tryParseObject } from '../../documents/strict-json';
import type { FindingSource } from '../../model/finding';
import type { LineRange, ReportContent, ReportedFinding, ReportedFix } from '../../model/report';
import { type ReportReader, conform, reportLines } from '../report-format';

type RdjsonSeverity = RdjsonResult['severity'];

/** Protocol buffers may write a severity as its number. */
const priorities = { ERROR: 'P1', WARNING: 'P2', INFO: 'P3', 1: 'P1', 2: 'P2', 3: 'P3' } as const;

export const rdjson: ReportReader = {
  format: 'rdjson',
  recognises: ({ json }) => 'diagnostics' in json,
  read({ json }, options) {
    const { source, severity, diagnostics } = conform(validateResult, json);
    const checked = diagnostics.map((item, index) => conform(validate, item, `diagnostics[${index}]`));
    return contentOf(checked, toolNamed(source?.name, options.source?.name ?? 'rdjson'), severity);
  },
};

export const rdjsonl: ReportReader = {
  format: 'rdjsonl',
  recognises: ({ json }) => 'location' in json || ('message' in json && 'severity' in json),
  read({ text, json }, options) {
    const tool = toolNamed(options.source?.name, 'rdjson');
    // A lone diagnostic may be spread over several lines.
    if (tryParseObject(text)) return contentOf([conform(validate, json)], tool);
    const diagnostics = reportLines(text).flatMap((line, index) => {
      if (line.trim() === '') return [];
      const diagnostic = tryParseObject(line, index + 1);
      if (!diagnostic) throw syntaxRefusal(line, index + 1);
      return conform(validate, diagnostic, `line ${index + 1}: diagnostic`);
    });
    return contentOf(diagnostics, tool);
  },
};

function toolNamed(name: string | undefined, fallback: string): FindingSource {
  return { name: name?.trim() ? name : fallback, kind: 'tool' };
}

function contentOf(
  diagnostics: readonly RdjsonDiagnostic[],
  tool: FindingSource,
  severity?: RdjsonSeverity,
): ReportContent {
  const findings = diagnostics.map(diagnostic => readDiagnostic(diagnostic, tool, severity));
  const sources = new Map(findings.map(({ source }) => [source.name, source]));
  return { sources: findings.length > 0 ? [...sources.values()] : [tool], findings };
}

function readDiagnostic(
  diagnostic: RdjsonDiagnostic,
  tool: FindingSource,
  severity: RdjsonSeverity,
): ReportedFinding {
  const { message, location, code, suggestions } = diagnostic;
  const source = toolNamed(diagnostic.source?.name, tool.name);
  // The format counts bytes, but these two write code points.
  const unit = /^(ruff|biome)$/i.test(source.name) ? 'code-point' : 'byte';
  const advice = /^biome$/i.test(source.name) ? biomeAdvice(diagnostic) : undefined;
  const stated = [diagnostic.severity, severity].find(
    value => value !== undefined && value !== 0 && value !== 'UNKNOWN_SEVERITY',
  );
  return {
    source,
    ruleId: code?.value ?? undefined,
    // With no severity it is an error, so that leaving one out cannot open a gate.
    priority: priorities[stated ?? 'ERROR'],
    message,
    path: location?.path ? { text: location.path, isUri: false } : undefined,
    range: location?.range && rangeOf(location.range, unit),
    helpUrl: code?.url ?? undefined,
    reasoning: advice === undefined ? undefined : { advice },
    fix: suggestions && advice === undefined ? fixOf(suggestions, unit) : undefined,
  };
}

/** Biome's versions that give no severity put words where the format has code. Words from any other are not trusted either. */
function biomeAdvice({ severity, suggestions }: RdjsonDiagnostic): string | undefined {
  const texts = suggestions?.map(({ text = '' }) => text) ?? [];
  const hasWords = texts.some(text =>
    /^\p{Lu}\p{Ll}+ |(\b\p{L}+ ){3}|\p{L} .*\.$/u.test(text.slice(0, 1000)),
  );
  return severity === undefined || hasWords ? texts.join('\n') : undefined;
}

/** Zero means that a line or column is not given. */
function rangeOf({ start, end }: RdjsonRange, unit: ColumnUnit): LineRange | undefined {
  if (!start?.line) return undefined;
  const column = start.column || undefined;
  if (!end?.line && !end?.column) return { unit, line: start.line, column, endColumn: column };
  return {
    unit,
    line: start.line,
    column,
    endLine: end.line || start.line,
    endColumn: end.column || undefined,
  };
}

function fixOf(
  suggestions: NonNullable<RdjsonDiagnostic['suggestions']>,
  unit: ColumnUnit,
): ReportedFix | undefined {
  const edits = suggestions.flatMap(({ range: written, text = '' }) => {
    const range = rangeOf(written, unit);
    if (!range) return [];
    const removesLines = text === '' && range.column === undefined && range.endColumn === undefined;
    return {
      range: removesLines ? { ...range, endLine: (range.endLine ?? range.line) + 1, endColumn: 1 } : range,
      text,
    };
  });
  return edits.length === suggestions.length ? { edits } : undefined;
}
