import { type CodeQualityIssue, validate } from '../../../generated/gitlab-issue';
import type { Measure } from '../../base/columns';
import type { FindingSource } from '../../model/finding';
import type { LineRange, ReportedFinding } from '../../model/report';
import { measureOf, pointAt, sharedFormatSource, toolBehind } from '../known-tools';
import { type ReportReader, conform, firstHas } from '../report-format';

/** Ruff and ESLint's formatter write their errors as `major`. */
const priorities = { blocker: 'P1', critical: 'P1', major: 'P1', minor: 'P2', info: 'P3' } as const;
const biomePriorities = { ...priorities, major: 'P2', minor: 'P3' } as const;

export const gitlab: ReportReader = {
  format: 'gitlab',
  recognises: input => firstHas(input, 'description', 'location') || firstHas(input, 'check_name'),
  read({ list = [] }, options) {
    const source = sharedFormatSource(options, 'gitlab');
    const findings = list.map((item, index) => findingOf(conform(validate, item, `[${index}]`), source));
    return { sources: [source], findings };
  },
};

function findingOf(issue: CodeQualityIssue, source: FindingSource): ReportedFinding {
  const { description, location, severity, content, sluice_extent: extent } = issue;
  const ruleId = issue.check_name ?? undefined;
  const tool = toolBehind(issue.engine_name ?? source.name, ruleId, location.path);
  const prefix = `${ruleId ?? ''}: `;
  return {
    source,
    ruleId,
    priority: (tool?.name === 'Biome' ? biomePriorities : priorities)[severity ?? 'blocker'],
    message: description.startsWith(prefix) ? description.slice(prefix.length) : description,
    path: location.path && extent !== 'change' ? { text: location.path, isUri: false } : undefined,
    range: extent ? undefined : rangeOf(location, measureOf(tool)),
    reasoning: { advice: content?.body },
  };
}

function rangeOf(
  { lines, positions }: CodeQualityIssue['location'],
  measure: Measure,
): LineRange | undefined {
  const { begin, end } = positions ?? {};
  const line = begin?.line ?? Number(lines?.begin ?? 0);
  const start = pointAt(measure, line, begin?.column ?? 0);
  const endLine = Math.max(end?.line ?? Number(lines?.end ?? 0), line);
  const isPoint = endLine === line && (end?.column ?? 0) <= (begin?.column ?? 0);
  if (!start || isPoint) return start;
  return { ...measure, line, column: start.column, endLine, endColumn: end?.column || undefined };
}
