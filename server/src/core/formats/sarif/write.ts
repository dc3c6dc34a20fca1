import type { Location, Log, Result, Run } from 'sarif';
import { groupBy } from '../../base/collections';
import type { Annotation } from '../../model/finding';

const levels = { error: 'error', warning: 'warning', info: 'note' } as const;

/**
 * One run for each source. Those in `sources` get a run even with no results, which is how SARIF says
 * that a tool ran and found nothing.
 */
export function toSarif(annotations: readonly Annotation[], sources: readonly string[]): Log {
  const bySource = groupBy(annotations, ({ source }) => source);
  const names = new Set([...sources, ...bySource.keys()]);
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [...names].map(name => toRun(name, bySource.get(name) ?? [])),
  };
}

function toRun(name: string, annotations: readonly Annotation[]): Run {
  const ruleIds = new Set(annotations.flatMap(({ ruleId }) => ruleId ?? []));
  return {
    tool: { driver: { name, rules: [...ruleIds].sort().map(id => ({ id })) } },
    columnKind: 'utf16CodeUnits',
    results: annotations.map(toResult),
  };
}

function toResult({ ruleId, level, message, file, region, fingerprint, suppression }: Annotation): Result {
  return {
    ruleId,
    level: levels[level],
    message: { text: message },
    locations: file === undefined ? undefined : [toLocation(file, region)],
    partialFingerprints: fingerprint === undefined ? undefined : { 'sluice/v1': fingerprint },
    suppressions: suppression === undefined ? undefined : [{ kind: 'external', justification: suppression }],
  };
}

function toLocation(file: string, region: Annotation['region']): Location {
  // Passing through UTF-8 replaces a lone surrogate, on which the encoder would throw.
  const uri = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: region && {
        startLine: region.line,
        startColumn: region.column,
        endLine: region.end_line,
        endColumn: region.end_column,
      },
    },
  };
}
