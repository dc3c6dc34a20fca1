import { Refusal } from '../../core/base/refusal';
import { tryParseObject } from '../../core/documents/strict-json';
import { workLeft } from '../../core/setup/stop-hook';
import { takeInInbox } from '../findings/inbox';
import { assess } from '../gate/assess';
import { openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';

/** Answers Claude Code's Stop event. It holds the agent at most once a turn, so it cannot loop. */
export async function holdAgent(event: string, open: () => Promise<Workspace>): Promise<string | undefined> {
  const wasHeld = tryParseObject(event.trim())?.stop_hook_active;
  if (typeof wasHeld !== 'boolean')
    throw new Refusal(
      'invalid_event',
      'The input is not a Stop event from Claude Code. To see the decision yourself, run "sluice gate".',
    );
  if (wasHeld) return undefined;
  const workspace = await open();
  await takeInInbox(workspace, {});
  const { verdict, progress } = await assess(await openTarget(workspace, {}));
  return workLeft(verdict.reasons, progress.plan.waitsFor.length > 0);
}
