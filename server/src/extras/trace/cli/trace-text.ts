import { type Style, plain } from '../../../cli/text/style';
import { abridged, section, table } from '../../../cli/text/table';
import { minuteOf } from '../../../core/base/wording';
import type { TraceReport } from '../app/trace';
import { type EntityId, type Fact, shortKey, typeOf } from '../core/graph';

const factsShown = 40;

const nameOf = (id: EntityId): string => `${typeOf(id)}:${shortKey(id)}`;
const shortened = (text: string): string =>
  text.replace(/\b(?:sha256:)?([0-9a-f]{12})[0-9a-f]{28,}\b/g, '$1').replace(/^run:\d{8}-\d{6}-/, 'run:');

export function traceText(report: TraceReport, style: Style, verbose = false): string[] {
  const { entity, answer, notes, aliases, facts, unread } = report;
  const row = ({ subject, relation, object, detail, source, time, confidence }: Fact): string[] => [
    style.dim(minuteOf(time)),
    confidence === 'claimed' ? style.yellow(confidence) : confidence,
    // A file's path is in the notes.
    style.dim(shortened(source).split(':', 2).join(':')),
    plain(`${nameOf(subject)} ${relation.replaceAll('_', ' ')} ${nameOf(object)}`) +
      (detail === null ? '' : style.dim(` (${plain(shortened(detail))})`)),
  ];
  const rows =
    facts.length > 0
      ? table([['When', 'Confidence', 'Source', 'Fact'].map(style.dim), ...facts.map(row)])
      : [];
  return [
    style.bold(plain(entity.id)) + (entity.label === null ? '' : `  ${plain(entity.label)}`),
    ...answer.map(plain),
    ...notes.map(note => style.dim(plain(note))),
    ...unread.map(line => style.yellow(plain(line))),
    ...section(
      style.bold('Aliases'),
      aliases.map(({ alias, into, by, reason }) => plain(`  ${alias} is ${into}, says ${by}: ${reason}`)),
    ),
    ...section(style.bold('Facts'), verbose ? rows : abridged(rows, factsShown + 1, '--verbose lists them')),
  ];
}
