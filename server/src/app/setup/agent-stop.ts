import { tryParseObject } from '../../core/findings/report-json';
import { Refusal } from '../../core/refusal';
import { workLeft } from '../../core/setup/stop-hook';
import { takeInInbox } from '../findings/inbox';
import { assess } from '../gate/assess';
import { openSubject } from '../runs/subject';
import type { Workspace } from '../workspace';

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
  const { verdict, progress } = await assess(await openSubject(workspace, {}));
  return workLeft(verdict.reasons, progress.plan.waitsFor.length > 0);
}
