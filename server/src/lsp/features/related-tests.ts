import type { Workspace } from '../../app/workspace/workspace';
import { outcomeOf } from '../failures';
import type { Feature } from '../feature';
import { type RelatedTestsState, didChangeRelatedTests } from '../messages/related-tests';
import type { Scope } from '../messages/review';
import type { Project } from '../project';

interface Search {
  readonly view: unknown;
  readonly scope: string;
  done?: Promise<void>;
}

/** The first search reads every source file, so no refresh waits for one. */
export const relatedTests: Feature = ({ connection, options, refresher, logError }) => {
  const latest = new Map<Project, Search>();

  refresher.add(async project => {
    if (!options.views || !project.isListed) return void latest.delete(project);
    const { workspace, root } = project;
    const scope = await project.scope().catch(() => undefined);
    const search: Search = { view: workspace.view, scope: JSON.stringify(scope) };
    const earlier = latest.get(project);
    if (earlier && earlier.view === search.view && earlier.scope === search.scope) return;
    latest.set(project, search);

    // One runs at a time, and of those that wait only the newest starts.
    const isNewest = (): boolean => latest.get(project) === search;
    search.done = (async () => {
      await earlier?.done;
      await refresher.finished(project);
      if (!isNewest()) return;
      const tests = await outcomeOf(() => find(workspace, scope));
      if (latest.has(project)) await connection.sendNotification(didChangeRelatedTests, { root, tests });
    })().catch(logError);
  });
  return {};
};

type FoundTests = Extract<RelatedTestsState['tests'], { kind: 'ready' }>['value'];

async function find(workspace: Workspace, scope: Scope | undefined): Promise<FoundTests> {
  const [{ relatedCommands }, { openTarget }] = await Promise.all([
    import('../../app/verify/related-commands'),
    import('../../app/workspace/review-target'),
  ]);
  return relatedCommands(await openTarget(workspace, { scope }), workspace.scanCache);
}
