import type { EvidenceLevel } from '../model/criteria';

export const runsNothing = (level: EvidenceLevel): boolean =>
  level === 'static-lint' || level === 'compile-only';

/**
 * Whether fresh, passing evidence of these levels supports a claim. Levels are kinds, not a ladder,
 * except that code which ran was also parsed and built.
 */
export function supports(evidenceLevels: readonly EvidenceLevel[], claimed: EvidenceLevel): boolean {
  return evidenceLevels.some(level => level === claimed || (runsNothing(claimed) && !runsNothing(level)));
}
