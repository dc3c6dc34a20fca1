import { ifRefused } from '../../core/base/refusal';
import { historyProblems } from '../../core/criteria/history-checks';
import { adjustProblems } from '../../core/criteria/problem-report';
import { formatOf } from '../../core/formats/criteria-formats';
import { treeProblems } from '../../core/formats/tree-checks';
import type { Criteria, CriteriaFile } from '../../core/model/criteria';
import type { FileProblem } from '../../core/model/problem';
import type { ReadonlyWorkspace } from '../workspace/workspace';

/** Every problem of these files: in their own text, against each other, and against the repository. */
export async function diagnose(
  workspace: ReadonlyWorkspace,
  criteria: Criteria,
  files: readonly CriteriaFile[],
): Promise<FileProblem[]> {
  const paths = new Set(files.map(({ path }) => path));
  const problems = [
    ...files.flatMap(file => file.problems.map(found => ({ file: file.path, ...found }))),
    ...criteria.conflicts.filter(({ file }) => paths.has(file)),
  ];
  if (!workspace.isRepository) return adjustProblems(problems, criteria.config);

  const tree = await workspace.source.tree();
  const history = await againstHistory(workspace, criteria, files);
  return adjustProblems(
    [...problems, ...files.flatMap(file => treeProblems(file, criteria, tree)), ...history],
    criteria.config,
  );
}

async function againstHistory(
  workspace: ReadonlyWorkspace,
  criteria: Criteria,
  files: readonly CriteriaFile[],
): Promise<FileProblem[]> {
  const packs = files.filter(file => file.loads && (file.perspectivePack ?? file.testPack));
  if (packs.length === 0) return [];
  const found = new Map(packs.map(({ path, kind }) => [path, formatOf(kind)]));
  const committed = await workspace.at(await comparisonCommit(workspace)).source.read(found, {}, {});
  return packs.flatMap(file => {
    const before = committed.find(({ path }) => path === file.path);
    return before ? historyProblems(file, before, criteria) : [];
  });
}

/** The merge base if the team has a base branch, so that one raised version serves a whole branch. */
export async function comparisonCommit(workspace: ReadonlyWorkspace): Promise<string | undefined> {
  const { view } = workspace;
  const usual = workspace.defaultScope().then(scope => view.base(scope));
  // A base that is not fetched is the preview's to report. It must not hide a file's own problems.
  return (await usual.catch(ifRefused(() => view.base({ kind: 'working' })))).commit;
}
