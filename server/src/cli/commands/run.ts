import type { Command } from 'commander';
import { confirmRun } from '../confirm';
import {
  type ScopeOptions,
  formatOption,
  scopeOf,
  wholeNumber,
  wholeNumberFrom,
  withScope,
} from '../options';
import { type RunDetailOptions, runDetailsOf, withRunDetails } from '../run-details';
import { type Session, exitCodes } from '../session';
import { plain } from '../text/style';
import { addSharing } from './share-runs';

const verboseOption = [
  '--verbose',
  'add the digests, the packs, the timeline and all that was not proved',
] as const;

export function addRun(program: Command, session: Session): void {
  const run = program.command('run').description('start, show, audit and move the records of reviews');
  addReading(run, session);
  addSharing(run, session);
  addKeeping(run, session);
}

function addReading(run: Command, session: Session): void {
  withRunDetails(withScope(run.command('start').description('start a new run of this change')))
    .option(...verboseOption)
    .addOption(formatOption())
    .action(async (options: ScopeOptions & RunDetailOptions & { verbose?: true }) => {
      const [{ startRun }, { openTarget }, { showRun }, { runAnswer, runText }, workspace] =
        await Promise.all([
          import('../../app/runs/start-run'),
          import('../../app/workspace/review-target'),
          import('../../app/gate/show-runs'),
          import('../text/runs'),
          session.exactWorkspace(),
        ]);
      const target = await openTarget(workspace, { scope: scopeOf(options) });
      const started = await startRun(target, await runDetailsOf(session, options), { reuse: false });
      session.present(await showRun(workspace, started), options.verbose ? runText : runAnswer);
    });

  withScope(run.command('show').description('show where a run stands'))
    .argument(
      '[run]',
      "an id or its last six characters (by default this change's run, else the branch's latest)",
    )
    .option(...verboseOption)
    .addOption(formatOption())
    .action(async (name: string | undefined, options: ScopeOptions & { verbose?: true }) => {
      const [{ chooseRun, showRun }, { runAnswer, runText }, workspace] = await Promise.all([
        import('../../app/gate/show-runs'),
        import('../text/runs'),
        session.exactWorkspace(),
      ]);
      const scope = scopeOf(options);
      const report = await showRun(workspace, await chooseRun(workspace, name, { scope }), scope);
      session.present(report, options.verbose ? runText : runAnswer);
      if (report.state === 'damaged') session.exitCode = exitCodes.unchecked;
    });

  run
    .command('diff')
    .description("show a run's change, or only what a later run changed in it")
    .argument('<run>', 'an id or its last six characters')
    .argument('[later]', "a later run; the base's own changes between the two are left out")
    .addOption(formatOption())
    .action(async (first: string, later: string | undefined) => {
      const { diffRuns } = await import('../../app/gate/diff-runs');
      const { runDiffText } = await import('../text/approval');
      const names = later === undefined ? { to: first } : { from: first, to: later };
      session.present(await diffRuns(await session.exactWorkspace(), names), runDiffText);
    });

  withScope(run.command('list').description('list the runs, newest first'))
    .option('--limit <n>', 'how many to list', wholeNumber, 50)
    .addOption(formatOption())
    .action(async (options: ScopeOptions & { limit: number }) => {
      const { listRuns } = await import('../../app/gate/show-runs');
      const { runListText } = await import('../text/runs');
      session.present(
        await listRuns(await session.exactWorkspace(), { limit: options.limit, scope: scopeOf(options) }),
        runListText,
      );
    });
}

function addKeeping(run: Command, session: Session): void {
  run
    .command('audit')
    .description('check that no event or artifact was edited, removed or cut')
    .argument('[run]', 'one run (all by default)')
    .addOption(formatOption())
    .action(async (name: string | undefined) => {
      const { auditRuns } = await import('../../app/runs/keep-runs');
      const { auditText } = await import('../text/runs');
      const report = await auditRuns((await session.workspace()).runs, name);
      session.present(report, auditText);
      if (report.runs.some(({ intact }) => !intact)) session.exitCode = exitCodes.errors;
    });

  run
    .command('prune')
    .description('remove old runs; without --yes, only list them')
    .option('--older-than <days>', 'since their last event', value => wholeNumberFrom(0, value), 90)
    .option('--yes', 'remove them')
    .addOption(formatOption())
    .action(async (options: { olderThan: number; yes?: true }) => {
      const { pruneRuns } = await import('../../app/runs/keep-runs');
      const { pruneText } = await import('../text/runs');
      const request = { olderThanDays: options.olderThan, apply: options.yes ?? false };
      session.present(await pruneRuns(await session.workspace(), request), pruneText);
    });

  run
    .command('set-aside')
    .description("go on without a damaged run, or a run's unread reports; needs a terminal")
    .argument('<run>', 'an id or its last six characters')
    .addOption(formatOption())
    .action(async (name: string) => {
      const { setRunAside } = await import('../../app/runs/keep-runs');
      const report = await setRunAside(await session.workspace(), name, (id, dropsRejection) => {
        if (dropsRejection) session.tell('This run holds a rejection, which would no longer count.');
        return confirmRun('set a run aside', id);
      });
      session.present(report, ({ kept_at }) => [
        kept_at === null
          ? 'What could not be read no longer counts. The rest of the run does.'
          : `The run no longer counts, and neither do its blockers. It is kept in ${plain(kept_at)}\nNext: sluice review`,
      ]);
    });
}
