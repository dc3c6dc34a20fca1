export const riskLevels = ['Plain', 'Hill', 'Cliff'] as const;

export type RiskLevel = (typeof riskLevels)[number];

/** Higher is riskier. No stated level is below them all. */
export function rankOf(level: RiskLevel | undefined): number {
  return level === undefined ? -1 : riskLevels.indexOf(level);
}

// Run events hold these shapes for ever. Add optional keys; never rename one or change its meaning.

export type Priority = 'P0' | 'P1' | 'P2' | 'P3';

/** Whether it could block or call for a person, in some scope. */
export function isSevere({ priority }: { readonly priority: Priority }): boolean {
  return priority === 'P0' || priority === 'P1';
}

export const triageStates = ['open', 'accepted', 'fixed', 'false_positive', 'waived'] as const;

export type TriageState = (typeof triageStates)[number];
