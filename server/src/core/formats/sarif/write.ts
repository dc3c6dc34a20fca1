import type { Location, Log, ReportingDescriptor, Result, Run } from 'sarif';
import { groupBy } from '../../base/collections';
import { count } from '../../base/wording';
import type { Annotation } from '../../model/finding';

const levels = { error: 'error', warning: 'warning', info: 'note' } as const;

/** GitHub rejects a whole upload that is past one of these. */
const most = { runs: 20, results: 25_000, idLength: 255 };
const shared = 'sluice';

type Named = Annotation & { readonly ruleId: string };

/**
 * One run for each source. Those in `sources` get a run even with no results, which is how SARIF says
 * that a tool ran and found nothing. GitHub needs a file for every result, so one with none is put on `someFile`.
 */
export function toSarif(annotations: readonly Annotation[], sources: readonly string[], someFile = '.'): Log {
  const all = [...new Set([...sources, ...annotations.map(({ source }) => source)])];
  const names = all.length > most.runs ? [...new Set([shared, ...all])].slice(0, most.runs) : all;
  const named = annotations.map(annotation => {
    const { source, ruleId } = annotation;
    const hasRun = names.includes(source);
    const id = hasRun ? ruleId || source : [source, ruleId ?? []].flat().join('/');
    return { ...annotation, source: hasRun ? source : shared, ruleId: id.slice(0, most.idLength) };
  });
  const bySource = groupBy(named, ({ source }) => source);
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: names.map(name => toRun(name, withinLimit(name, bySource.get(name) ?? []), someFile)),
  };
}

/** Keeps the gravest, and counts the rest in a result of its own. */
function withinLimit(source: string, annotations: readonly Named[]): readonly Named[] {
  if (annotations.length <= most.results) return annotations;
  const sorted = Object.keys(levels).flatMap(level => annotations.filter(each => each.level === level));
  const rest = sorted.splice(most.results - 1);
  const message = `This log leaves out ${count(rest.length, 'more finding')}, since GitHub takes ${most.results} from one tool.`;
  return [...sorted, { source, ruleId: 'too-many-results', level: rest[0]?.level ?? 'info', message }];
}

function toRun(name: string, annotations: readonly Named[], someFile: string): Run {
  const helpUrls = new Map(annotations.map(({ ruleId, helpUrl }) => [ruleId, helpUrl]));
  const rules = [...helpUrls.keys()].sort().map(id => toRule(name, id, helpUrls.get(id)));
  return {
    tool: { driver: { name, rules } },
    columnKind: 'utf16CodeUnits',
    results: annotations.map(annotation => toResult(annotation, someFile)),
  };
}

/** GitHub requires all three texts. An address goes in the text, where a malformed one cannot break the schema. */
function toRule(source: string, id: string, helpUrl: string | undefined): ReportingDescriptor {
  const text = id === source ? `Reported by ${source}.` : `The rule ${id} of ${source}.`;
  return { id, shortDescription: { text: id }, fullDescription: { text }, help: { text: helpUrl ?? text } };
}

function toResult(
  { ruleId, level, message, file, region, fingerprint, suppression }: Named,
  someFile: string,
): Result {
  const text = message.trim() === '' ? ruleId : message;
  return {
    ruleId,
    level: levels[level],
    message: {
      text: file ? text : `${text}\n\nThis finding has no place in the code, and is not about this line.`,
    },
    locations: [file ? toLocation(file, region) : toLocation(someFile, undefined)],
    // Imported again, it must not pass for a finding on line 1.
    properties: file && region ? undefined : { 'sluice/extent': file ? 'file' : 'change' },
    partialFingerprints: fingerprint === undefined ? undefined : { 'sluice/v1': fingerprint },
    suppressions: suppression === undefined ? undefined : [{ kind: 'external', justification: suppression }],
  };
}

function toLocation(file: string, region: Annotation['region']): Location {
  // Passing through UTF-8 replaces a lone surrogate, on which the encoder would throw.
  const uri = Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');
  const { line = 1, column = 1, end_line = 1, end_column = 1 } = region ?? {};
  return {
    physicalLocation: {
      artifactLocation: { uri, uriBaseId: '%SRCROOT%' },
      region: { startLine: line, startColumn: column, endLine: end_line, endColumn: end_column },
    },
  };
}
