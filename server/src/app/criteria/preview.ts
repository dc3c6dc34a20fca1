import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { PathIndex } from '../../core/globs/path-index';
import type { Change, ChangeBase, ChangedFile, Scope } from '../../core/model/change';
import type { Criteria } from '../../core/model/criteria';
import { indexOfChange, touchedPaths } from '../../core/selection/change';
import { ChangeIndex } from '../../core/selection/change-index';
import { quotedLines, reportCode } from '../../core/selection/code-report';
import { type CriteriaChange, compareCriteria } from '../../core/selection/criteria-changes';
import { type ChangeReport, type PreviewReport, reportPreview } from '../../core/selection/preview-report';
import type { RuleFilter } from '../../core/selection/rules';
import { type Selection, select } from '../../core/selection/select';
import type { ReadonlyWorkspace } from '../workspace/workspace';
import { previewedChange } from './previewed-change';

export interface PreviewRequest extends RuleFilter {
  readonly scope?: Scope | undefined;
  /** Hypothetical paths to try in place of a real change. */
  readonly files?: readonly string[] | undefined;
  /** A commit to preview against the base, in place of the checkout. */
  readonly head?: string | undefined;
  /** Whether to find related tests, which takes reading every source file once. */
  readonly related?: 'always' | 'if-quick' | undefined;
}

interface Previewed {
  readonly change: ChangeReport;
  readonly changed: PathIndex;
  readonly base: ChangeBase;
}

/** Which rules and tests fire for a change, by the working tree's criteria. It runs nothing. */
export async function preview(workspace: ReadonlyWorkspace, request: PreviewRequest): Promise<PreviewReport> {
  const { view } = workspace;
  const { files, head } = request;
  if (!files && head === undefined && request.scope?.kind !== 'staged') view.readAhead();
  const scoped = Promise.resolve<Scope>(
    request.scope ?? (request.files ? { kind: 'working' } : workspace.defaultScope()),
  );
  const [scope, { change, changed, base }, criteria, tree] = await Promise.all([
    scoped,
    scoped.then(async known => {
      if (files) return hypothetical(files, await view.base(known));
      return head === undefined ? actual(workspace, known) : pinned(workspace, known, head);
    }),
    workspace.criteria().then(parsedInFull),
    workspace.source.tree(),
  ]);
  const selection = select(criteria, changed, tree.paths, request);

  // When the change holds every difference from the base and none is in criteria, there is nothing to compare.
  const isWhole =
    !files && head === undefined && scope.kind !== 'staged' && base.commit === base.criteriaCommit;
  const mayDiffer =
    !isWhole ||
    change.hidden.length > 0 ||
    selection.criteriaPaths.size > 0 ||
    changed.paths.some(path => criteria.imported.has(path)) ||
    change.files.some(({ status }) => status !== 'modified' && status !== 'added');
  const differences = mayDiffer
    ? await criteriaChanges(workspace, base.criteriaCommit, selection, changed, request)
    : [];
  const quoted = quotedLines(selection.rules);
  const report = reportPreview(change, selection, differences, {
    code: changed instanceof ChangeIndex ? reportCode(changed) : [],
    mask: quoted.size > 0 ? await (await import('../../core/secrets/mask')).maskerFor('', quoted) : undefined,
  });
  if (!request.related) return report;
  const related =
    request.related === 'if-quick' && tree.paths.length > limits.relatedTestsFiles
      ? { related_unchecked: `Not looked for among ${tree.paths.length} files. Add --related.` }
      : await relatedTo(workspace, change);
  return { ...report, tests: { ...report.tests, ...related } };
}

async function relatedTo(
  { repository, view, scanCache }: ReadonlyWorkspace,
  { scope, head_commit, files }: ChangeReport,
): Promise<Partial<PreviewReport['tests']>> {
  const checkout = scope?.kind === 'staged' ? view.index : view.stored;
  const after = head_commit === undefined ? checkout : repository.commit(head_commit);
  const { findRelatedTests } = await import('../workspace/related-tests');
  try {
    return await findRelatedTests(after, files, scanCache);
  } catch (error) {
    // Hypothetical paths can be tried even while a merge conflict is open.
    if (error instanceof Refusal) return { related_unchecked: error.message };
    throw error;
  }
}

/** The built-in packs are parsed on first use, which is best done while git is still at work. */
function parsedInFull(criteria: Criteria): Criteria {
  return { ...criteria };
}

function hypothetical(paths: readonly string[], base: ChangeBase): Previewed {
  const files = [...new Set(paths)].sort().map((path): ChangedFile => ({ path, status: 'modified' }));
  const change = { scope: null, digest: null, provisional: false, base_commit: null, files, hidden: [] };
  return { change, changed: new PathIndex(touchedPaths(files)), base };
}

async function actual(workspace: ReadonlyWorkspace, scope: Scope): Promise<Previewed> {
  const { change, files, changed } = await previewedChange(workspace, scope);
  return { change: { ...reportOf(change), files }, changed, base: change.base };
}

async function pinned(workspace: ReadonlyWorkspace, scope: Scope, head: string): Promise<Previewed> {
  const { change, commit } = await workspace.changeAt(scope, head);
  const changed = new ChangeIndex(indexOfChange(change.files), await workspace.code.read(change.entries));
  return { change: { ...reportOf(change), head_commit: commit }, changed, base: change.base };
}

function reportOf({ scope, digest, provisional, base, files, hidden }: Change): ChangeReport {
  return { scope, digest, provisional, base_commit: base.commit ?? null, files, hidden };
}

async function criteriaChanges(
  workspace: ReadonlyWorkspace,
  commit: string | undefined,
  proposed: Selection,
  changed: PathIndex,
  filter: RuleFilter,
): Promise<CriteriaChange[]> {
  const { source, criteria } = workspace.at(commit);
  return compareCriteria(select(await criteria(), changed, (await source.tree()).paths, filter), proposed);
}
