import { byCodeUnit } from '../../core/base/collections';
import type { PathIndex } from '../../core/globs/path-index';
import type { ChangedFile, Scope } from '../../core/model/change';
import type { Criteria } from '../../core/model/criteria';
import { indexOfChange } from '../../core/selection/change';
import { type CriteriaChange, compareCriteria } from '../../core/selection/criteria-changes';
import { type ChangeReport, type PreviewReport, reportPreview } from '../../core/selection/preview-report';
import type { RuleFilter } from '../../core/selection/rules';
import { type Selection, select } from '../../core/selection/select';
import type { ReadonlyWorkspace } from '../workspace/workspace';

export interface PreviewRequest extends RuleFilter {
  readonly scope?: Scope | undefined;
  /** Hypothetical paths to try in place of a real change. */
  readonly files?: readonly string[] | undefined;
}

/** Which rules and tests fire for a change, by the working tree's criteria. It runs nothing. */
export async function preview(workspace: ReadonlyWorkspace, request: PreviewRequest): Promise<PreviewReport> {
  const { view } = workspace;
  if (!request.files && request.scope?.kind !== 'staged') view.readAhead();
  const scoped = Promise.resolve<Scope>(
    request.scope ?? (request.files ? { kind: 'working' } : workspace.defaultScope()),
  );
  const [scope, change, criteria, tree, base] = await Promise.all([
    scoped,
    request.files ? hypothetical(request.files) : scoped.then(known => actual(workspace, known)),
    workspace.criteria().then(parsedInFull),
    workspace.source.tree(),
    scoped.then(known => view.base(known)),
  ]);
  // Typing in a pack changes one glob at a time, and the index remembers what the others match.
  const changed = workspace.cache.get('previewed paths', JSON.stringify(change.files), () =>
    indexOfChange(change.files),
  );
  const selection = select(criteria, changed, tree.paths, request);

  // When the change holds every difference from the base and none is in criteria, there is nothing to compare.
  const isWhole = !request.files && scope.kind !== 'staged' && base.commit === base.criteriaCommit;
  const mayDiffer =
    !isWhole ||
    change.hidden.length > 0 ||
    selection.criteriaPaths.size > 0 ||
    change.files.some(({ status }) => status !== 'modified' && status !== 'added');
  const differences = mayDiffer
    ? await criteriaChanges(workspace, base.criteriaCommit, selection, changed, request)
    : [];
  return reportPreview(change, selection, differences);
}

/** The built-in packs are parsed on first use, which is best done while git is still at work. */
function parsedInFull(criteria: Criteria): Criteria {
  return { ...criteria };
}

function hypothetical(paths: readonly string[]): ChangeReport {
  const files = [...new Set(paths)].sort().map((path): ChangedFile => ({ path, status: 'modified' }));
  return { scope: null, digest: null, provisional: false, base_commit: null, files, hidden: [] };
}

async function actual(workspace: ReadonlyWorkspace, scope: Scope): Promise<ChangeReport> {
  const [change, unsaved] = await Promise.all([
    workspace.view.change(scope),
    scope.kind === 'staged' ? [] : workspace.unsavedPaths(),
  ]);
  const { digest, provisional, hidden, base } = change;
  const saved = new Set(change.files.map(({ path }) => path));
  const pending = unsaved
    .filter(path => !saved.has(path))
    .map((path): ChangedFile => ({ path, status: 'modified', unsaved: true }));
  const files = [...change.files, ...pending].sort((left, right) => byCodeUnit(left.path, right.path));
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
