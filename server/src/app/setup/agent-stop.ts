import { Refusal } from '../../core/base/refusal';
import { tryParseObject } from '../../core/documents/strict-json';
import { reviewingVariable, workLeft } from '../../core/setup/stop-hook';
import { takeInInbox } from '../findings/inbox';
import { assess } from '../gate/assess';
import type { Processes } from '../ports/processes';
import { openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';

/** Answers Claude Code's Stop event. It holds the agent at most once a turn, so it cannot loop. */
export async function holdAgent(
  event: string,
  processes: Pick<Processes, 'has'>,
  open: () => Promise<Workspace>,
): Promise<string | undefined> {
  const wasHeld = tryParseObject(event.trim())?.stop_hook_active;
  if (typeof wasHeld !== 'boolean')
    throw new Refusal(
      'invalid_event',
      'The input is not a Stop event from Claude Code. To see the decision yourself, run "sluice gate".',
    );
  if (wasHeld || processes.has(reviewingVariable)) return undefined;
  const workspace = await open();
  await takeInInbox(workspace, {});
  const { verdict, progress } = await assess(await openTarget(workspace, {}));
  return workLeft(verdict.reasons, progress.plan.waitsFor.length > 0);
}
