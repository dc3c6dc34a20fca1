import type { Command } from 'commander';
import { formatOption, wholeNumber } from '../../../cli/options';
import { type Session, exitCodes } from '../../../cli/session';
import { plain } from '../../../cli/text/style';
import { issueFileOf, withTracker } from '../../../cli/tracker-options';
import type { TrackerFlags } from '../../../core/model/tracker';
import type { TickRequest } from '../app/tick-steps';
import { defaultDraftCount } from '../core/candidate';

interface HeartbeatOptions extends TrackerFlags {
  readonly from?: string;
  readonly count: number;
  readonly wiki?: string | false;
  readonly dryRun?: true;
}

export function addHeartbeat(program: Command, session: Session): void {
  withTracker(
    program
      .command('heartbeat')
      .description('sync, grow drafts, run what is new and prepare writes, once')
      .option('--from <file>', 'sync from JSON that was already fetched ("-" for standard input)')
      .option('--count <number>', 'grow no more while this many drafts wait', wholeNumber, defaultDraftCount)
      .option('--wiki <title>', 'the title of the status page')
      .option('--no-wiki', 'prepare no status page')
      .option('--dry-run', 'show what a tick would do, and do none of it')
      .addOption(formatOption()),
  ).action(async (options: HeartbeatOptions) => {
    const [{ heartbeat }, { heartbeatText }, trackers, workspace] = await Promise.all([
      import('../app/heartbeat'),
      import('./heartbeat-text'),
      session.host.trackers(),
      session.exactWorkspace(),
    ]);
    const { from, count, wiki = true, dryRun = false } = options;
    const { env } = session.host;
    const settings = from === undefined ? trackers.settings(options, env) : undefined;
    const named = trackers.named(options, env);
    const issueFile: TickRequest['issueFile'] =
      from === undefined ? undefined : () => issueFileOf(session, from, named);
    const onStart = (id: string): void => session.tell(plain(`Running ${id}`));
    const report = await session.cancellable(signal =>
      heartbeat(workspace, { issueFile, settings, wiki, count, dryRun, signal, onStart }),
    );
    session.present(report, heartbeatText);

    if (report.steps.run.report?.results.some(({ status }) => status === 'FAIL'))
      session.exitCode = exitCodes.errors;
    else if (report.status === 'blocked') session.exitCode = exitCodes.unchecked;
  });
}
