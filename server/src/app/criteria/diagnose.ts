import { Refusal } from '../../core/base/refusal';
import { historyProblems } from '../../core/criteria/history-checks';
import { adjustProblems } from '../../core/criteria/problem-report';
import { formatOf } from '../../core/formats/criteria-formats';
import { treeProblems } from '../../core/formats/tree-checks';
import type { Criteria, CriteriaFile } from '../../core/model/criteria';
import type { FileProblem } from '../../core/model/problem';
import type { Workspace } from '../workspace/workspace';

/** Every problem of these files: in their own text, against each other, and against the repository. */
export async function diagnose(
  workspace: Workspace,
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
  workspace: Workspace,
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
export async function comparisonCommit(workspace: Workspace): Promise<string | undefined> {
  const { view } = workspace;
  try {
    return (await view.base(await workspace.defaultScope())).commit;
  } catch (error) {
    // A base that is not fetched is the preview's to report. It must not hide a file's own problems.
    if (!(error instanceof Refusal)) throw error;
    return (await view.base({ kind: 'working' })).commit;
  }
}
