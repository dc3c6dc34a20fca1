import type { Digest } from '../base/digest';
import { count, listed } from '../base/wording';
import type { CaseResult } from '../model/evidence';
import { type EventOf, type Run, inOrder } from '../runs/run';
import type { Verification } from './verifications';

export type Evidence = EventOf<'evidence_recorded'>;

/** With the contract's hash, these say exactly what was tested. */
export interface TestedBytes {
  readonly changeDigest: Digest;
  readonly baseTree: string | null;
}

export interface Checked {
  readonly verification: Verification;
  /** The fresh result that counts, if there is one. */
  readonly evidence: Evidence | undefined;
  /** It failed on these bytes before a person had it run again. */
  readonly failedEarlier: boolean;
  /** What a temporary worktree lacked when it failed there, if a run with more has taken that one's place. */
  readonly failedWithout?: readonly string[];
  /** The files whose edits voided its latest run. */
  readonly editedMeanwhile: readonly string[] | undefined;
}

/** Evidence is fresh by identity, not by age. */
export function checkedBy(runs: readonly Run[], verification: Verification, bytes: TestedBytes): Checked {
  const attempts = runs
    .flatMap(run => run.all('evidence_recorded'))
    .filter(
      ({ key, result }) => key === verification.key && result.contract_hash === verification.contract.hash,
    )
    .filter(
      ({ change_digest, base_tree }) => change_digest === bytes.changeDigest && base_tree === bytes.baseTree,
    )
    .sort(inOrder);
  const unedited = attempts.filter(({ edited_meanwhile }) => !edited_meanwhile);
  const outdone = unedited.filter(
    attempt =>
      isFailure(attempt) &&
      unedited.some(({ result, lacked = [] }) => result.status !== 'BLOCK' && lacksLess(lacked, attempt)),
  );
  const fresh = unedited.filter(attempt => !outdone.includes(attempt));
  // Running a flaky test until it passes proves nothing, so a failure stands until a person asks again
  // and gets an answer.
  const sinceRerun = fresh.slice(
    Math.max(
      fresh.findLastIndex(({ rerun_by, result }) => rerun_by !== undefined && result.status !== 'BLOCK'),
      0,
    ),
  );
  const evidence = sinceRerun.find(isFailure) ?? fresh.at(-1);
  return {
    verification,
    evidence,
    failedEarlier: evidence !== undefined && !isFailure(evidence) && fresh.some(isFailure),
    failedWithout: outdone.at(-1)?.lacked,
    editedMeanwhile: attempts.at(-1)?.edited_meanwhile,
  };
}

const isFailure = ({ result }: Evidence): boolean => result.status === 'FAIL';

/** Whether a place has all that an attempt had, and some of what it lacked. A run there is no mere retry. */
export function lacksLess(lacking: readonly string[], { lacked = [] }: Evidence): boolean {
  return lacking.length < lacked.length && lacking.every(path => lacked.includes(path));
}

export function describeFailure({ result, lacked }: Evidence): string {
  const fault = describeFault(result);
  return lacked
    ? `${fault} It ran in a temporary worktree without ${listed(lacked)}. If that is why, verify again with the checkout holding just this change, or give the config a "setup".`
    : fault;
}

/** Why a result is not a pass, in one line. */
export function describeFault({ blocked, commands, tests, unread_reports = [] }: CaseResult): string {
  if (blocked) return `${blocked.message} ${blocked.next_step}`;
  const fault = tests?.failed
    ? `${tests.failed} of ${count(tests.failed + tests.passed, 'test')} failed.`
    : describeAssertion(commands);
  return [fault, ...unread_reports].join(' ');
}

function describeAssertion(commands: CaseResult['commands']): string {
  const command = commands.find(({ status }) => status !== 'PASS');
  const assertion = command?.assertions.find(({ status }) => status === 'FAIL');
  if (!command || !assertion) return '';
  if (assertion.type === 'exit_code')
    return `"${command.run}" ${command.signal ? `was ended by ${command.signal}` : `exited with ${command.exit_code ?? 'no code'}`}.`;
  const actual = JSON.stringify(assertion.actual).slice(0, 200);
  return `"${command.run}": ${assertion.type} ${assertion.operator} ${JSON.stringify(assertion.expected)} does not hold for ${actual}.`;
}
