import type { Workspace } from '../../app/workspace/workspace';
import { Refusal } from '../../core/base/refusal';
import { outcomeOf } from '../failures';
import type { Context } from '../feature';
import type { Scope } from '../messages/review';
import {
  type RunsState,
  didChangeRuns,
  presentRunRequest,
  readRunRequest,
  showRunRequest,
} from '../messages/runs';
import type { Project } from '../project';
import type { Refresh } from '../refresher';
import { serveCiRuns } from './runs-from-ci';
import { recording } from './runs-recording';

const runsShown = 30;

/** The gate's decision and the list of runs, for a client that has views. Looking starts no run. */
export function serveRuns(context: Context): Refresh {
  const { answer, connection, options, projects } = context;
  const sent = new Map<Project, string>();
  const ciAvailability = serveCiRuns(context);

  answer(showRunRequest, async ({ root, run }) => {
    const { chooseRun, showRun } = await import('../../app/gate/show-runs');
    const project = await projects.at(root);
    return showRun(project.workspace, await chooseRun(project.workspace, run), await project.scope());
  });
  answer(readRunRequest, async ({ root, ...request }) => {
    const { readRun } = await import('../../app/gate/read-run');
    const project = await projects.at(root);
    const workspace = project.workspace.reopen({ runFilters: options.trusted === true });
    return readRun(workspace, request, await project.scope());
  });
  answer(presentRunRequest, ({ root }) =>
    recording(context, root, async (workspace, project) => {
      const { gate } = await import('../../app/gate/gate');
      const { run_id, reasons } = await gate(workspace, { scope: await project.scope() });
      if (run_id !== null) return { root, run: run_id };
      const [reason] = reasons;
      throw reason
        ? new Refusal(reason.code, `${reason.message} ${reason.next_step}`)
        : new Refusal('empty_change', 'Nothing has changed in this scope. Make a change and save it first.');
    }),
  );

  return async (project, signal) => {
    if (!options.views || !project.isListed) return void sent.delete(project);
    const { workspace, root } = project;
    // If the config cannot be read, nor can the change, and the gate then gives the reason.
    const scope = await project.scope().catch(() => undefined);
    // The gate judges saved files, so its answer holds until the disk changes.
    const state = await workspace.cache.get(
      `runs view ${JSON.stringify(scope)}`,
      workspace.view,
      async () => ({
        ...(await readState(workspace, scope)),
        ci: await ciAvailability(project, scope),
      }),
    );
    signal.throwIfAborted();
    const text = JSON.stringify(state);
    if (text === sent.get(project)) return;
    sent.set(project, text);
    await connection.sendNotification(didChangeRuns, { root, ...state });
  };
}

async function readState(
  workspace: Workspace,
  scope: Scope | undefined,
): Promise<Omit<RunsState, 'root' | 'ci'>> {
  const { gateStatus } = await import('../../app/gate/gate');
  const { listRuns } = await import('../../app/gate/show-runs');
  const { viewableFiles } = await import('../../app/gate/read-run');
  const gate = await outcomeOf(() => gateStatus(workspace, { scope, allowEmpty: true }));
  const files = await outcomeOf(() => viewableFiles(workspace, scope));
  return {
    gate,
    // When the change cannot be read, the gate says why.
    files: files.kind === 'ready' ? files.value : [],
    runs: await outcomeOf(async () => ({
      ...(await listRuns(workspace, { scope, limit: runsShown })),
      event_count: (await workspace.runs.all()).reduce((sum, { events }) => sum + events.length, 0),
    })),
  };
}
