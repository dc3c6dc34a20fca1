import { Refusal, ifRefused } from '../../core/base/refusal';
import { locatorFor } from '../../core/criteria/locator';
import type { PathIndex } from '../../core/globs/path-index';
import { findDefinitions, homeOf, unknownName } from '../../core/insight/definitions';
import { type IdExplanation, explainDefinition } from '../../core/insight/explain-definition';
import { type PathExplanation, explainPath } from '../../core/insight/explain-path';
import type { Scope } from '../../core/model/change';
import type { RuleFilter } from '../../core/selection/rules';
import type { ReadonlyWorkspace, Workspace } from '../workspace/workspace';
import { diagnose } from './diagnose';
import { previewedChange } from './previewed-change';

export type Explanation = IdExplanation | PathExplanation;

export interface ExplainRequest extends RuleFilter {
  /** An id, a rule's key, or a path. An id wins, and "./" forces a path. */
  readonly subject: string;
  /** Where the subject is, if it turns out to be a path. */
  readonly absolute: string;
  readonly scope?: Scope | undefined;
}

export async function explain(workspace: Workspace, request: ExplainRequest): Promise<Explanation> {
  const [criteria, tree] = await Promise.all([workspace.criteria(), workspace.source.tree()]);
  const definitions = findDefinitions(criteria, request.subject)
    // A rule whose id is its path is explained by its key, so that a path always gives the same kind of answer.
    .filter(({ entry }) => entry.file !== request.subject);
  if (definitions.length === 0) return explainFile(workspace, await pathOf(workspace, request), request);

  const scope = request.scope ?? (await workspace.defaultScope());
  const homes = new Set(definitions.map(homeOf));
  const files = criteria.files.filter(({ path }) => homes.has(path));
  const [changed, problems] = await Promise.all([
    changedPaths(workspace, scope),
    // The config may silence a problem, but not one that is the answer to "why does this not load?".
    diagnose(workspace, files.every(({ loads }) => loads) ? criteria : { ...criteria, config: {} }, files),
  ]);
  const around = { tree, changed, filter: request, problems, locate: locatorFor(criteria.files) };
  return { subject: 'id', scope, definitions: definitions.map(each => explainDefinition(each, around)) };
}

export async function explainFile(
  workspace: ReadonlyWorkspace,
  path: string,
  filter: RuleFilter = {},
): Promise<PathExplanation> {
  return explainPath(await workspace.criteria(), await workspace.source.tree(), path, filter);
}

async function pathOf(workspace: Workspace, { subject, absolute }: ExplainRequest): Promise<string> {
  const found = subject === '' ? undefined : await workspace.host.disk.inspect(absolute);
  const looksLikePath = /[./\\]/.test(subject) && !/^[a-z-]+:.+#/.test(subject);
  if (!found && !looksLikePath) throw unknownName(await workspace.criteria(), subject);
  const path = await workspace.files.locate(absolute);
  if (path === undefined)
    throw new Refusal(
      'outside_repository',
      `${subject} is not inside ${workspace.root}. Give a path in the repository.`,
    );
  // A submodule is a folder on disk, but one path to git.
  if (found?.kind === 'folder' && !(await workspace.source.tree()).has(path))
    throw new Refusal(
      'not_a_file',
      `${subject} is a folder, and rules match files. Name a file in it, even one that does not exist yet.`,
    );
  return path;
}

/** A base that is not fetched must not keep a rule from being explained. */
function changedPaths(workspace: ReadonlyWorkspace, scope: Scope): Promise<PathIndex | string> {
  return previewedChange(workspace, scope).then(
    ({ changed }) => changed,
    ifRefused(({ message }) => message),
  );
}
