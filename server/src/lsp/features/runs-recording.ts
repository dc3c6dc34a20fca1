import type { Workspace } from '../../app/workspace/workspace';
import type { Context } from '../feature';
import type { Project } from '../project';

/** Does work that records or decides on the files as they are now, and then brings the views up to date. */
export async function recording<T>(
  { projects, options, refresher }: Context,
  root: string,
  work: (workspace: Workspace, project: Project) => Promise<T>,
): Promise<T> {
  const project = await projects.at(root);
  try {
    return await work(project.workspace.reopen({ runFilters: options.trusted === true }), project);
  } finally {
    refresher.schedule(project, 'disk');
  }
}
