import { Refusal, ifRefused } from '../../core/base/refusal';
import { executing } from '../executing';
import type { Context } from '../feature';
import type { Scope } from '../messages/review';
import { type RunsState, pullCiReviewRequest } from '../messages/runs';
import type { Project } from '../project';

const longestWaitMs = 120_000;

/** Pulls CI's runs on request. It gives a way to ask, without the network, whether that is the next step. */
export function serveCiRuns(
  context: Context,
): (project: Project, scope: Scope | undefined) => Promise<RunsState['ci']> {
  // CI may have no model, or no run for a fork. So one attempt for a commit lets the other steps through.
  const attempted = new Map<string, string | undefined>();

  context.answer(pullCiReviewRequest, ({ root }, token) =>
    executing(context, root, token, async ({ workspace, scope, signal }) => {
      const { pullCiReview } = await import('../../app/gate/ci-review');
      const timeout = AbortSignal.timeout(longestWaitMs);
      try {
        return await pullCiReview(workspace, { scope, signal: AbortSignal.any([signal, timeout]) });
      } catch (error) {
        if (error !== timeout.reason && !wantsSignIn(error)) throw error;
        throw new Refusal(
          'remote_unavailable',
          'The remote did not answer, or wants a sign-in that Git cannot ask for here. Run "sluice run pull" in the editor\'s terminal, or set up a credential helper or an SSH agent.',
        );
      } finally {
        attempted.set(workspace.root, await workspace.repository.resolve('HEAD'));
      }
    }),
  );

  async function availabilityOf({ workspace }: Project, scope: Scope | undefined): Promise<RunsState['ci']> {
    const { hasCiKeys, pushedHead } = await import('../../app/gate/ci-review');
    if (context.options.trusted !== true || !(await hasCiKeys(workspace, scope))) return 'none';
    const head = await pushedHead(workspace);
    return head !== undefined && head !== attempted.get(workspace.root) ? 'due' : 'available';
  }

  // When the change cannot be read, the gate says why.
  return (project, scope) => availabilityOf(project, scope).catch(ifRefused(() => 'none' as const));
}

const wantsSignIn = (error: unknown): boolean =>
  error instanceof Refusal &&
  /terminal prompts disabled|Permission denied \(|Host key verification failed/.test(error.message);
