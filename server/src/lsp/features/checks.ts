import type { Workspace } from '../../app/workspace/workspace';
import { locatorFor } from '../../core/criteria/locator';
import { executing } from '../executing';
import { outcomeOf } from '../failures';
import type { Feature } from '../feature';
import { type ChecksState, checkProgress, didChangeChecks, runChecksRequest } from '../messages/checks';
import type { Scope } from '../messages/review';
import type { Project } from '../project';

/** The verify commands and cases of each repository, for a client's list of tests. Listing them runs nothing. */
export const checks: Feature = context => {
  const { answer, connection, options, refresher, logError } = context;
  const sent = new Map<Project, string>();

  refresher.add(async (project, signal) => {
    if (!options.views || !project.isListed) return void sent.delete(project);
    const { workspace, root } = project;
    // If the config cannot be read, nor can the change, and its outcome then gives the reason.
    const scope = await project.scope().catch(() => undefined);
    // The commands depend on saved files alone, so they hold until the disk changes.
    const change = await workspace.cache.get(`checks ${JSON.stringify(scope)}`, workspace.view, () =>
      outcomeOf(() => commandsOf(workspace, scope)),
    );
    const state: ChecksState = { root, change, ...(await casesOf(workspace)) };
    signal.throwIfAborted();
    const text = JSON.stringify(state);
    if (text === sent.get(project)) return;
    sent.set(project, text);
    await connection.sendNotification(didChangeChecks, state);
  });

  answer(runChecksRequest, ({ root, keys, progressToken }, token) =>
    executing(context, root, token, async execution =>
      (await import('../run-checks')).runChecks(execution, keys, event => {
        if (progressToken !== undefined)
          connection.sendProgress(checkProgress, progressToken, event).catch(logError);
      }),
    ),
  );
};

type Commands = Extract<ChecksState['change'], { kind: 'ready' }>['value'];

async function commandsOf(workspace: Workspace, scope: Scope | undefined): Promise<Commands> {
  const { readProgress } = await import('../../app/runs/progress');
  const { openTarget } = await import('../../app/workspace/review-target');
  const { verified, bytes, selection } = await readProgress(await openTarget(workspace, { scope }));
  const locate = locatorFor(selection.criteria.files);
  const commands = verified
    .filter(({ verification }) => verification.kind !== 'case')
    .map(({ verification: { key, kind, contract } }) => ({
      key,
      id: contract.id,
      title: contract.title,
      location: kind === 'plan' ? null : locate(contract),
    }));
  return { bytes: `${bytes.changeDigest} ${bytes.baseTree ?? ''}`, commands };
}

async function casesOf(workspace: Workspace): Promise<Pick<ChecksState, 'cases' | 'broken'>> {
  const { caseVerification } = await import('../../core/evidence/verifications');
  const criteria = await workspace.criteria().catch(() => ({ cases: [], files: [] }));
  const files = criteria.files.filter(({ kind }) => kind === 'cases');
  const locate = locatorFor(files);
  return {
    cases: criteria.cases.map(contract => ({
      key: caseVerification(contract).key,
      id: contract.id,
      title: contract.title,
      location: locate(contract),
    })),
    broken: files.filter(({ loads }) => !loads).map(({ path }) => path),
  };
}
