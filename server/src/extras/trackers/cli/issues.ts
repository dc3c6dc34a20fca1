import type { Command } from 'commander';
import { type ScopeOptions, formatOption, scopeOf, withScope } from '../../../cli/options';
import type { Session } from '../../../cli/session';
import { issueFileOf, trackerOf, withTracker } from '../../../cli/tracker-options';
import { noTracker } from '../../../core/base/trackers';
import type { TrackerFlags } from '../../../core/model/tracker';
import type { SyncReport } from '../app/sync-issues';

type SyncOptions = TrackerFlags & { readonly from?: string };

export function addIssues(program: Command, session: Session): void {
  const issues = program
    .command('issues')
    .description("sync a tracker's issues, and map them to cases and evidence");

  withTracker(
    issues
      .command('sync')
      .description('fetch the open issues and pull requests')
      .option('--from <file>', 'read them from JSON that was already fetched ("-" for standard input)')
      .addOption(formatOption()),
  ).action(async (options: SyncOptions) => {
    const { syncText } = await import('./issues-text');
    session.present(await sync(session, options), syncText);
  });

  withScope(
    issues.command('list').description('list the synced issues with their cases, evidence and next step'),
  )
    .addOption(formatOption())
    .action(async (options: ScopeOptions) => {
      const [{ listIssues }, { issuesText }, workspace] = await Promise.all([
        import('../app/list-issues'),
        import('./issues-text'),
        session.exactWorkspace(),
      ]);
      session.present(await listIssues(workspace, { scope: scopeOf(options) }), issuesText);
    });
}

async function sync(session: Session, options: SyncOptions): Promise<SyncReport> {
  const [{ syncFromFile, syncFromTracker }, { namedTracker }, workspace] = await Promise.all([
    import('../app/sync-issues'),
    import('../core/settings'),
    session.workspace(),
  ]);
  const { from: path } = options;
  if (path === undefined) {
    return session.cancellable(async signal => {
      const tracker = await trackerOf(session, options, signal);
      if (!tracker) throw noTracker();
      return syncFromTracker(workspace, tracker);
    });
  }
  return syncFromFile(workspace, await issueFileOf(session, path, namedTracker(options, session.host.env)));
}
