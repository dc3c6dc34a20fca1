import { preview } from '../../app/criteria/preview';
import { outcomeOf } from '../failures';
import type { Feature } from '../feature';
import {
  type RepositoryState,
  type Scope,
  didChangeRepositories,
  previewRequest,
  refreshRequest,
  scopeChoicesRequest,
  setScopeRequest,
} from '../messages/review';
import type { Project } from '../project';

/** The preview of each repository, pushed to a client that has views, and on request to any other. */
export const review: Feature = ({
  answer,
  connection,
  options,
  projects,
  refresher,
  rediscover,
  onDidDiscover,
}) => {
  const states = new Map<Project, RepositoryState>();
  let sent: string | undefined;

  async function publish(): Promise<void> {
    const failures = await projects.failures();
    const repositories = projects.listed.flatMap(project => states.get(project) ?? []);
    // An empty list would read as "no repository" while the first preview is still being computed.
    if (repositories.length === 0 && projects.listed.length > 0) return;
    const text = JSON.stringify({ repositories, failures });
    if (text === sent) return;
    sent = text;
    await connection.sendNotification(didChangeRepositories, { repositories, failures });
  }

  if (options.views) {
    onDidDiscover(publish);
    refresher.add(async (project, signal) => {
      if (!project.isListed) return void states.delete(project);
      if (project.chosenScope?.kind !== 'staged') project.workspace.view.readAhead();
      // If the config cannot be read, nor can the change, and the preview then gives the reason.
      const scope = await project.scope().catch((): Scope => ({ kind: 'working' }));
      const outcome = await outcomeOf(() => preview(project.workspace, { scope }));
      signal.throwIfAborted();
      states.set(project, { root: project.root, name: project.name, scope, preview: outcome });
      await publish();
    });
  }

  answer(previewRequest, async ({ root, scope }) => {
    const project = await projects.at(root);
    return preview(project.workspace, { scope: scope ?? (await project.scope()) });
  });
  answer(scopeChoicesRequest, async ({ root }) => {
    const { workspace } = await projects.at(root);
    return { configured: await workspace.defaultScope(), branches: await workspace.repository.branches() };
  });
  answer(setScopeRequest, async ({ root, scope }) => {
    const project = await projects.at(root);
    project.chosenScope = scope;
    refresher.schedule(project, 'disk');
    return null;
  });
  connection.onRequest(refreshRequest, () => rediscover().then(() => null));
};
