import type { Command } from 'commander';
import type { Tracker } from '../app/ports/tracker';
import { limits } from '../core/base/limits';
import type { FileToSync, TrackerFlags } from '../core/model/tracker';
import type { Session } from './session';

export function withTracker(command: Command): Command {
  return command
    .optionsGroup('Trackers:')
    .option('--tracker <kind>', 'gitea, forgejo, github, gitlab or redmine (or SLUICE_TRACKER)')
    .option('--tracker-url <url>', 'its address (or SLUICE_TRACKER_URL); the token is SLUICE_TRACKER_TOKEN')
    .option('--tracker-project <name>', "its path, or Redmine's identifier (or SLUICE_TRACKER_PROJECT)")
    .optionsGroup('Options:');
}

/** The tracker is the user's choice, from flags or the environment. `signal` cancels its requests. */
export async function trackerOf(
  { host }: Session,
  flags: TrackerFlags,
  signal: AbortSignal,
): Promise<Tracker | undefined> {
  const settings = (await host.trackers()).settings(flags, host.env);
  return settings && host.tracker(settings, signal);
}

/** What --from names. */
export async function issueFileOf(
  session: Session,
  path: string,
  from: FileToSync['from'],
): Promise<FileToSync> {
  return {
    from,
    name: path === '-' ? 'Standard input' : path,
    text: await session.readInput(path, limits.reportBytes),
    modifiedMs: (await session.host.disk.inspect(session.resolve(path)))?.modifiedMs,
  };
}
