import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import type { Scope } from '../../core/model/change';
import { isSameReview } from '../../core/runs/history';
import { isStarted } from '../../core/runs/run';
import {
  ciKeyVariable,
  parsePrivateKey,
  parseRef,
  publicKeyOf,
  refOf,
  refsFolder,
  runsFile,
  signRuns,
  signatureFile,
  verifyRuns,
} from '../../core/runs/signed-runs';
import type { Remote } from '../ports/remote';
import type { RunImport } from '../ports/run-store';
import { type ReviewTarget, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { upstreamOf } from './upstream';

export interface ShareRequest {
  /** By default, the newest pull request from the branch that is checked out. */
  readonly pullRequest?: number | undefined;
  /** By default, the branch's own. */
  readonly remote?: string | undefined;
  readonly scope?: Scope | undefined;
  readonly signal: AbortSignal;
}

export interface PullReport {
  /** These two are null when CI has stored nothing. */
  readonly ref: string | null;
  readonly pull_request: number | null;
  /** Oldest first. */
  readonly runs: readonly { readonly run_id: string; readonly outcome: RunImport['outcome'] }[];
  /** The scope in which they were weighed. */
  readonly scope: Scope;
  /** The newest of them that is about the present change and its rules. */
  readonly run_id: string | null;
  /** Why none is: the files differ from those that CI saw, or the base's rules do. */
  readonly differs: 'change' | 'rules' | null;
}

interface Stored {
  readonly ref: string;
  readonly commit: string;
  readonly pullRequest: number;
}

/** Takes in the runs that CI has stored for a pull request, if a key that the base lists has signed them. */
export async function pullRuns(workspace: Workspace, request: ShareRequest): Promise<PullReport> {
  const { target, stored, imports } = await pull(workspace, request);
  const pulled = (await workspace.runs.all())
    .filter(isStarted)
    .filter(run => imports.some(({ id }) => id === run.id));
  const current = pulled.findLast(({ started }) => isSameReview(started, target.start));
  const hasSameBytes = pulled.some(({ started }) => started.change_digest === target.start.change_digest);
  return {
    ref: stored?.ref ?? null,
    pull_request: stored?.pullRequest ?? null,
    runs: imports.map(({ id, outcome }) => ({ run_id: id, outcome })),
    scope: target.change.scope,
    run_id: current?.id ?? null,
    differs: current || !stored ? null : hasSameBytes ? 'rules' : 'change',
  };
}

/** Signs this clone's runs and stores them for a pull request, with those that are there already. */
export async function pushRuns(
  workspace: Workspace,
  request: ShareRequest & { readonly pullRequest: number },
): Promise<{ ref: string; runs: string[] }> {
  const key = parsePrivateKey(workspace.host.env[ciKeyVariable]);
  if (!key)
    throw new Refusal(
      'no_ci_key',
      `Only CI stores runs, and ${ciKeyVariable} is not set. "sluice init --workflow" makes that key.`,
    );
  const { target, remote, stored } = await pull(workspace, request);
  // A signature would vouch for what came in a file that anyone could have written.
  const runs = (await workspace.runs.all())
    .filter(({ events }) => !events.some(({ isImported }) => isImported))
    .map(({ id }) => id);
  const bundles = await Promise.all(runs.map(id => workspace.runs.store.export(id)));
  const ref = stored?.ref ?? refOf(request.pullRequest, target.start.branch ?? 'HEAD');
  await remote.replace(ref, stored?.commit, signRuns(request.pullRequest, bundles, key));
  return { ref, runs };
}

async function pull(
  workspace: Workspace,
  request: ShareRequest,
): Promise<{ target: ReviewTarget; remote: Remote; stored: Stored | undefined; imports: RunImport[] }> {
  const { repository } = workspace;
  const target = await openTarget(workspace, { scope: await baseScope(workspace, request.scope) });
  const { branch } = target.start;
  if (branch === null && request.pullRequest === undefined)
    throw new Refusal('no_branch', "HEAD is detached. Check out the pull request's branch, or give --pr.");
  const upstream = branch === null ? undefined : await upstreamOf(repository, branch);
  const name = request.remote ?? upstream?.remote?.replace(/^\.$/, 'origin') ?? 'origin';

  const remote = await repository.remote(name, request.signal);
  const all = [...(await remote.refs(refsFolder))]
    .flatMap(([ref, commit]) => {
      const named = parseRef(ref);
      return named ? { ref, commit, ...named } : [];
    })
    .sort((left, right) => right.pullRequest - left.pullRequest);
  const stored =
    request.pullRequest === undefined
      ? (all.find(each => each.branch === branch) ?? all.find(each => each.branch === upstream?.branch))
      : all.find(each => each.pullRequest === request.pullRequest);

  const imports: RunImport[] = [];
  if (stored) await remote.fetch(stored.commit);
  for (const bundle of stored ? await verifiedBundles(target, stored) : [])
    imports.push(await workspace.runs.store.import(bundle, { trusted: true }));
  return { target, remote, stored, imports };
}

/** In any other scope the config is the branch's own, and the change could list a key for itself. */
async function baseScope(workspace: Workspace, given: Scope | undefined): Promise<Scope> {
  const scope = given?.kind === 'base' ? given : await workspace.defaultScope();
  const ref = scope.kind === 'base' ? scope.ref : await workspace.repository.defaultBranch();
  if (ref !== undefined) return { kind: 'base', ref };
  throw new Refusal('unknown_ref', 'Name the branch that the pull request merges into, with --base.');
}

async function verifiedBundles(
  { workspace, selection }: ReviewTarget,
  { ref, commit, pullRequest }: Stored,
): Promise<string[]> {
  const contents = await workspace.repository
    .commit(commit)
    .read([runsFile, signatureFile], limits.reportBytes);
  const textOf = (path: string): string => {
    const content = contents.get(path);
    if (content?.kind === 'too-large') throw unusable(`${ref} cannot be read. ${content.reason}`);
    return content?.kind === 'text' ? content.text : '';
  };
  // CI knows its own key before the change that lists it is merged.
  const own = parsePrivateKey(workspace.host.env[ciKeyVariable]);
  const keys = [...(selection.criteria.config.ci?.public_keys ?? []), ...(own ? [publicKeyOf(own)] : [])];
  if (keys.length === 0)
    throw new Refusal(
      'no_ci_key',
      `The base's config lists no "ci.public_keys", so ${ref} cannot be checked. Fetch the base, or merge the change that adds the workflow.`,
    );
  const files = { [runsFile]: textOf(runsFile), [signatureFile]: textOf(signatureFile) };
  const bundles = verifyRuns(files, pullRequest, keys);
  if (bundles) return bundles;
  throw unusable(
    `${ref} was not signed for this pull request by a key in the base's config. Fetch the base.`,
  );
}

const unusable = (why: string): Refusal =>
  new Refusal(
    'unverified_runs',
    `${why} To have CI review everything again, delete that ref from the remote and rerun the workflow.`,
  );
