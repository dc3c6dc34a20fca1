import type { Criteria, Precedent } from '../model/criteria';
import type { FindingReport } from './finding-report';

/** What a finding or a lesson cites when no rule covers it. */
export const noRule = 'general';

export function precedentsIn({ files }: Criteria): Precedent[] {
  return files.flatMap(({ precedents = [] }) => precedents);
}

/** The precedents whose ids a finding gives as its rule, or names in its words. */
export function citedBy(finding: FindingReport, precedents: readonly Precedent[]): Precedent[] {
  const { rule_id, message, violated_invariant, evidence, advice } = finding;
  const ids = new Set(
    [rule_id, message, violated_invariant, evidence, advice].join(' ').match(/(?<![\w-])[A-Z][A-Z0-9]*-\d+/g),
  );
  return precedents.filter(({ id }) => ids.has(id));
}
