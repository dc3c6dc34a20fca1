import type { CriteriaSource } from '../../../app/workspace/criteria-source';
import type { ReadonlyWorkspace, Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { casesOfIssue } from '../../../core/criteria/cases';
import { PathIndex } from '../../../core/globs/path-index';
import { type PastCommit, defaultCommitCount } from '../../../core/insight/history';
import type { IssueSnapshot, SyncedIssue } from '../../../generated/issue-snapshot';
import type { Found } from '../core/candidate';
import { fromCommits } from '../core/from-commits';
import { fromFailures } from '../core/from-failures';
import { fromIssue } from '../core/from-issue';
import { type Package, filesToRead, fromPackage, packagesIn } from '../core/packages';

/** The repository's files, without those that decide how it is reviewed. */
async function codeOf(workspace: ReadonlyWorkspace): Promise<PathIndex> {
  const [tree, { files }] = await Promise.all([workspace.source.tree(), workspace.criteria()]);
  const criteria = new Set(files.map(({ path }) => path));
  return new PathIndex(tree.paths.filter(path => !criteria.has(path)));
}

async function packagesOf(source: CriteriaSource): Promise<Package[]> {
  const tree = await source.tree();
  const contents = await source.saved(filesToRead(tree));
  const texts = [...contents].flatMap(([path, content]) =>
    content?.kind === 'text' ? [[path, content.text] as const] : [],
  );
  return packagesIn(tree, new Map(texts));
}

export async function findEntryPoints(source: CriteriaSource): Promise<Found[]> {
  return (await packagesOf(source)).flatMap(fromPackage);
}

/** After a rebase or on another branch `since` is not among them, and all of the latest count. */
async function commitsSince(
  workspace: ReadonlyWorkspace,
  since: string | null,
): Promise<readonly PastCommit[]> {
  if (since === (await workspace.view.head())) return [];
  const { commits } = await workspace.repository.history(defaultCommitCount);
  const known = commits.findIndex(({ id }) => id === since);
  return known < 0 ? commits : commits.slice(0, known);
}

/** Issues come first, then failures, then commits, since that is the order in which a count should cut. */
export async function findGrowth(workspace: Workspace, since: string | null): Promise<Found[]> {
  const [snapshot, runs, commits, { cases }] = await Promise.all([
    (await workspace.host.trackers()).snapshot(workspace),
    workspace.runs.all(),
    commitsSince(workspace, since),
    workspace.criteria(),
  ]);
  const ofIssue = (issue: SyncedIssue, { tracker }: IssueSnapshot): Found[] => {
    if (casesOfIssue(tracker, issue, cases).length > 0) return [];
    if (issue.duplicate_of === null) return fromIssue(issue, false);
    const message = `It seems to repeat issue ${issue.duplicate_of}.`;
    return [{ subject: `issue ${issue.number}`, reason: 'duplicate_issue', message }];
  };
  return [
    ...(snapshot?.issues.flatMap(issue => ofIssue(issue, snapshot)) ?? []),
    ...fromFailures(
      runs.filter(({ damage }) => damage.length === 0),
      await codeOf(workspace),
    ),
    ...(commits.length > 0 ? fromCommits(commits, await packagesOf(workspace.source)) : []),
  ];
}

export async function findInIssue(workspace: Workspace, number: number): Promise<Found[]> {
  const snapshot = await (await workspace.host.trackers()).snapshot(workspace);
  const issue = snapshot?.issues.find(synced => synced.number === number);
  if (!snapshot || !issue) {
    throw new Refusal(
      'issue_not_found',
      `#${number} is not among the synced open issues. Check the number, and run "sluice issues sync".`,
    );
  }
  const [existing] = casesOfIssue(snapshot.tracker, issue, (await workspace.criteria()).cases);
  return existing
    ? [{ subject: `issue ${number}`, reason: 'has_case', message: `Its case is ${existing.file}.` }]
    : fromIssue(issue, true);
}
