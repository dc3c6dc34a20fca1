import { casesOfIssue, namedCases } from '../../../core/criteria/cases';
import { type TestedBytes, checkedBy } from '../../../core/evidence/freshness';
import { caseVerification } from '../../../core/evidence/verifications';
import type { CaseContract } from '../../../core/model/case';
import type { CaseResult } from '../../../core/model/evidence';
import type { Run } from '../../../core/runs/run';
import type { IssueSnapshot, SyncedIssue } from '../../../generated/issue-snapshot';
import { issueName } from './snapshot';

export interface MappedCase {
  readonly case_id: string;
  readonly file: string;
  readonly draft: boolean;
  readonly evidence: {
    readonly truth_status: CaseResult['truth_status'];
    readonly run_id: string;
    readonly time: string;
    /** Whether it was taken on the present bytes, with the case as it now is. */
    readonly fresh: boolean;
  } | null;
}

export interface MappedIssue extends Omit<SyncedIssue, 'body'> {
  readonly name: string;
  /** `needs_input`: its only cases are drafts. `stale_case`: it names a case that does not load. */
  readonly coverage: 'covered' | 'needs_input' | 'stale_case' | 'no_case';
  readonly cases: readonly MappedCase[];
  readonly missing_cases: readonly string[];
  readonly pull_requests: readonly number[];
  readonly next_step: string;
}

export function mapIssues(
  snapshot: IssueSnapshot,
  cases: readonly CaseContract[],
  runs: readonly Run[],
  bytes: TestedBytes,
): MappedIssue[] {
  return snapshot.issues.map(issue => {
    const { number, title, url, labels, updated_at, duplicate_of } = issue;
    const own = casesOfIssue(snapshot.tracker, issue, cases);
    const missing = namedCases(issue).filter(name => !own.some(({ id }) => id === name));
    const row: Omit<MappedIssue, 'next_step'> = {
      name: issueName(snapshot.tracker, number),
      ...{ number, title, url, labels, updated_at, duplicate_of },
      coverage: coverageOf(own, missing),
      cases: own.map(contract => ({
        case_id: contract.id,
        file: contract.file,
        draft: contract.draft,
        evidence: evidenceOf(contract, runs, bytes),
      })),
      missing_cases: missing,
      pull_requests: snapshot.pull_requests
        .filter(pull => pull.issues.includes(number))
        .map(pull => pull.number),
    };
    return { ...row, next_step: nextStep(row) };
  });
}

function coverageOf(cases: readonly CaseContract[], missing: readonly string[]): MappedIssue['coverage'] {
  if (missing.length > 0) return 'stale_case';
  if (cases.length === 0) return 'no_case';
  return cases.every(({ draft }) => draft) ? 'needs_input' : 'covered';
}

/** The result that counts for these bytes, or else the last there was. */
function evidenceOf(
  contract: CaseContract,
  runs: readonly Run[],
  bytes: TestedBytes,
): MappedCase['evidence'] {
  const verification = caseVerification(contract);
  const counted = checkedBy(runs, verification, bytes).evidence;
  const all = runs
    .flatMap(run => run.all('evidence_recorded').map(event => ({ run, event })))
    .filter(({ event }) => event.key === verification.key)
    .sort((left, right) => Date.parse(left.event.time) - Date.parse(right.event.time));
  const shown = all.find(({ event }) => event === counted) ?? all.at(-1);
  if (!shown) return null;
  const { run, event } = shown;
  return {
    truth_status: event.result.truth_status,
    run_id: run.id,
    time: event.time,
    fresh: event === counted,
  };
}

function nextStep({
  number,
  duplicate_of,
  cases,
  missing_cases,
  pull_requests,
}: Omit<MappedIssue, 'next_step'>): string {
  if (duplicate_of !== null)
    return `Close it as a duplicate of #${duplicate_of}, or give it a title of its own.`;
  const [missing] = missing_cases;
  if (missing !== undefined)
    return `Add the case ${missing}, or correct the id in the issue. "sluice check" shows cases that do not load.`;
  if (cases.length === 0)
    return `Run "sluice cases generate --issue ${number}", or add a case with "source: { issue_id: ${number} }".`;
  const draft = cases.find(each => each.draft);
  if (draft) return `Read the draft ${draft.file}, and confirm it.`;
  const untried = cases.find(({ evidence }) => !evidence?.fresh);
  if (untried) return `Run: sluice cases run ${untried.case_id}`;
  const having = (status: CaseResult['truth_status']): MappedCase | undefined =>
    cases.find(({ evidence }) => evidence?.truth_status === status);
  const [failed, blocked, held] = [having('FAIL'), having('BLOCK'), having('HOLD')];
  if (failed) return `Fix what ${failed.case_id} shows, then run: sluice review --issue ${number}`;
  if (blocked) return `See what blocks it: sluice cases run ${blocked.case_id}`;
  if (held) return `Make ${held.file} assert what its commands print.`;
  const [pull] = pull_requests;
  return pull === undefined
    ? 'Its cases pass. Open a pull request, or close it.'
    : `Its cases pass. Review pull request #${pull}.`;
}
