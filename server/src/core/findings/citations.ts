import type { Criteria, Precedent } from '../model/criteria';
import type { Finding } from '../model/finding';
import type { FindingReport } from './finding-report';

/** What a finding or a lesson cites when no rule covers it. */
export const noRule = 'general';

export function precedentsIn({ files }: Criteria): Precedent[] {
  return files.flatMap(({ precedents = [] }) => precedents);
}

/** The ids that a finding gives as its rule, or names in its words. */
export function citedIds(finding: Finding | FindingReport): Set<string> {
  const { rule_id, message, violated_invariant, evidence, advice } = finding;
  return new Set(
    [rule_id, message, violated_invariant, evidence, advice].join(' ').match(/(?<![\w-])[A-Z][A-Z0-9]*-\d+/g),
  );
}

export function citedBy(finding: FindingReport, precedents: readonly Precedent[]): Precedent[] {
  const ids = citedIds(finding);
  return precedents.filter(({ id }) => ids.has(id));
}
