import type { Assessment } from '../../../app/gate/assess';
import { addedLines } from '../../../app/runs/changed-texts';
import type { ReviewTarget } from '../../../app/workspace/review-target';
import { casesOfIssue } from '../../../core/criteria/cases';
import { describeEvidence } from '../../../core/review/evidence-boundary';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import { caseEvidence } from '../core/case-evidence';
import type { Material } from '../core/material';
import type { LocalFacts } from '../core/privacy';

export interface PublishContext {
  readonly snapshot: IssueSnapshot | undefined;
  readonly isDraftPullRequest: boolean;
  readonly token: string | undefined;
}

export async function gatherMaterial(assessment: Assessment, around: PublishContext): Promise<Material> {
  const { target, history, facts, verdict, unproven, progress, lineCoverage } = assessment;
  const { snapshot, isDraftPullRequest } = around;
  const [commit, added, { cases }] = await Promise.all([
    commitOf(target),
    addedLines(target, new Set(facts.findings.flatMap(({ file }) => file ?? []))),
    // As the change has them, since a fix brings its own case.
    target.proposed().load(),
  ]);
  const { scope, branch, change_digest } = target.start;
  const openIssues = snapshot?.issues ?? [];
  return {
    ...{ commit, branch, isDraftPullRequest, verdict, unproven, openIssues },
    changeDigest: change_digest,
    baseBranch:
      scope.kind === 'base' ? scope.ref.replace(/^(refs\/(heads|remotes)\/)?(origin\/)?/, '') : null,
    risk: facts.risk.level,
    checks: facts.checks,
    findings: facts.findings,
    hunks: new Map([...added].map(([path, { hunks }]) => [path, hunks])),
    evidence: describeEvidence(progress, lineCoverage),
    casesByIssue: new Map(
      openIssues.map(issue => [
        issue.number,
        casesOfIssue(snapshot?.tracker ?? null, issue, cases).map(contract =>
          caseEvidence(contract, history.all, progress.bytes),
        ),
      ]),
    ),
    machine: machineOf(assessment, around.token),
  };
}

/** HEAD, if its change is the run's. */
async function commitOf({ workspace, change }: ReviewTarget): Promise<string | null> {
  const [base, head] = [change.base.commit, await workspace.view.head()];
  if (base === undefined || head === undefined) return null;
  return (await workspace.repository.changeBetween(base, head)).digest === change.digest ? head : null;
}

function machineOf({ target: { workspace }, history }: Assessment, token: string | undefined): LocalFacts {
  const { HOME, USERPROFILE, SLUICE_TRACKER_TOKEN, GITHUB_TOKEN } = workspace.host.env;
  const reruns = history.matching.flatMap(run => run.all('evidence_recorded'));
  return {
    root: workspace.root,
    folders: [HOME, USERPROFILE].flatMap(folder => folder ?? []),
    people: [...new Set(reruns.flatMap(({ rerun_by }) => rerun_by ?? []))],
    // A stand-in such as "x" would be found everywhere.
    credentials: [token, SLUICE_TRACKER_TOKEN, GITHUB_TOKEN].flatMap(value =>
      value !== undefined && value.trim().length >= 8 ? [value.trim()] : [],
    ),
  };
}

/**
 * Whether the change starts where the branch left `into`. A run of the last commit alone, or of a clean
 * working tree, would otherwise speak for a whole pull request.
 */
export async function isWholeBranch(
  { workspace, change }: ReviewTarget,
  into: string | undefined,
): Promise<boolean> {
  if (change.scope.kind !== 'base') return false;
  const { repository, view, host } = workspace;
  const head = await view.head();
  if (into === undefined || head === undefined) return true;
  // In a fork the project is a remote other than origin, which the base then names.
  const namesRemote = change.scope.ref.replace(/^[^/]+\//, '') === into && change.scope.ref !== into;
  // A local branch may be ahead of the tracker's, so it counts only where there is no other.
  const tip =
    (await repository.resolve(`refs/remotes/${namesRemote ? change.scope.ref : `origin/${into}`}`)) ??
    (await repository.resolve(`refs/heads/${into}`));
  if (tip === undefined) return false;
  return (await host.checkouts(repository).baseOf(tip, head)).commit === change.base.commit;
}
