import type { CancellationToken } from 'vscode-languageserver/node';
import type { Workspace } from '../app/workspace/workspace';
import { Refusal } from '../core/base/refusal';
import { abortSignalOf } from './failures';
import type { Context } from './feature';
import { recording } from './features/runs-recording';
import type { Scope } from './messages/review';

export interface Execution {
  readonly workspace: Workspace;
  readonly scope: Scope;
  readonly signal: AbortSignal;
}

const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** The only way by which a request runs a repository's commands, uses its remote or sends its code anywhere. */
export async function executing<T>(
  context: Context,
  root: string,
  token: CancellationToken,
  work: (execution: Execution) => Promise<T>,
): Promise<T> {
  if (context.options.trusted !== true)
    throw new Refusal(
      'untrusted_workspace',
      'Nothing runs in a workspace that is not trusted. Trust it first.',
    );

  const signal = abortSignalOf(token);
  // Processes are ended and worktrees removed as Node exits, which a signal's default effect would skip.
  const exit = (): never => process.exit(1);
  for (const name of endingSignals) process.once(name, exit);
  try {
    return await recording(context, root, async (workspace, project) =>
      work({ workspace, scope: await project.scope(), signal }),
    );
  } finally {
    for (const name of endingSignals) process.off(name, exit);
  }
}
