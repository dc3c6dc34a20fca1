import { problem } from '../../documents/problems';
import type { ParsedFile, Precedent, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { CriteriaFormat } from '../criteria-format';
import { type LogEntry, fieldOf, readLog } from './log';

export const precedentsPath = 'logs/active_rules.md';

export const precedentsFormat: CriteriaFormat = {
  kind: 'precedents',
  locations: [precedentsPath],
  endings: [`**/${precedentsPath}`],
  read: readPrecedents,
};

export const precedentIdPattern = /^[A-Z][A-Z0-9]*-\d{3,}$/;

/** Full-width brackets and digits are what a Japanese keyboard gives. */
export function headingOf({ heading }: LogEntry): { id: string; title: string } | undefined {
  const [, written = '', title = ''] = /^[[［【]([^\]］】]+)[\]］】](.*)$/s.exec(heading) ?? [];
  const id = written.normalize('NFKC').trim();
  return precedentIdPattern.test(id) ? { id, title: title.trim() } : undefined;
}

export function readPrecedents({ path, text }: Source): ParsedFile {
  const log = readLog(text);
  const problems: Problem[] = [...log.problems];
  const precedents: Precedent[] = [];
  const ids = new Set<string>();
  for (const entry of log.entries) {
    const { span, heading, fields, end } = entry;
    const named = headingOf(entry);
    if (!named) {
      // A heading with no fields is a section of prose.
      if (fields.length > 0 || heading.startsWith('['))
        problems.push(
          problem(
            'precedent-without-id',
            span,
            'Start this heading with an id such as [SEC-001], so that findings can cite it.',
          ),
        );
      continue;
    }
    const [decision, date] = [fieldOf(entry, 'decision')?.value, fieldOf(entry, 'date')];
    if (ids.has(named.id))
      problems.push(
        problem(
          'precedent-repeated',
          span,
          `${named.id} is decided twice, and a reviewer is sent both. Keep only the decision in force.`,
        ),
      );
    if (!decision)
      problems.push(
        problem(
          'precedent-undecided',
          span,
          `${named.id} states no decision. Add a line such as "- Decision: ..." or "- 判断: ...".`,
        ),
      );
    if (date && !/^\d{4}-\d\d-\d\d(?!\d)/.test(date.value))
      problems.push(problem('precedent-date', date.span, 'Write the date as YYYY-MM-DD.'));
    ids.add(named.id);
    precedents.push({ ...named, decision, file: path, span, extent: { start: span.start, end } });
  }
  return { problems, precedents };
}
