import { type TestedBytes, checkedBy } from '../../../core/evidence/freshness';
import { caseVerification } from '../../../core/evidence/verifications';
import type { CaseContract } from '../../../core/model/case';
import type { CaseResult } from '../../../core/model/evidence';
import type { Run } from '../../../core/runs/run';

/** What can be said of a case today. Only a fresh result is ever published. */
export type CaseEvidence = { readonly contract: CaseContract } & (
  | { readonly state: 'fresh'; readonly result: CaseResult; readonly failedEarlier: boolean }
  | { readonly state: 'draft' | 'not_run' | 'stale' | 'drifted' }
);

export function caseEvidence(contract: CaseContract, runs: readonly Run[], bytes: TestedBytes): CaseEvidence {
  if (contract.draft) return { contract, state: 'draft' };
  const verification = caseVerification(contract);
  const { evidence, failedEarlier } = checkedBy(runs, verification, bytes);
  if (evidence) return { contract, state: 'fresh', result: evidence.result, failedEarlier };
  const latest = runs
    .flatMap(run => run.all('evidence_recorded'))
    .findLast(({ key }) => key === verification.key);
  if (!latest) return { contract, state: 'not_run' };
  return { contract, state: latest.result.contract_hash === contract.hash ? 'stale' : 'drifted' };
}

/** Drafts prove nothing, and so take nothing away. */
export function allPass(cases: readonly CaseEvidence[]): boolean {
  const confirmed = cases.filter(({ state }) => state !== 'draft');
  return (
    confirmed.length > 0 &&
    confirmed.every(found => found.state === 'fresh' && found.result.truth_status === 'PASS')
  );
}
