import type { Command } from 'commander';
import type { PullReport, ShareRequest } from '../../app/runs/share-runs';
import { limits, megabytes } from '../../core/base/limits';
import { count } from '../../core/base/wording';
import { shortId } from '../../core/runs/history';
import { type ScopeOptions, formatOption, scopeOf, wholeNumber, withScope } from '../options';
import type { Session } from '../session';
import { plain } from '../text/style';

interface RemoteOptions {
  readonly pr?: number;
  readonly remote?: string;
  readonly base?: string;
}

function withRemote(command: Command): Command {
  return command
    .option('--remote <name>', "where CI keeps its runs (by default the branch's remote, else origin)")
    .option('--base <ref>', "the branch that it merges into (by default the config's)")
    .addOption(formatOption());
}

function requestOf(options: RemoteOptions, signal: AbortSignal): ShareRequest {
  return { pullRequest: options.pr, remote: options.remote, scope: scopeOf(options), signal };
}

/** The commands that move runs from one clone to another. */
export function addSharing(run: Command, session: Session): void {
  withRemote(
    run
      .command('pull')
      .description("bring CI's runs of this branch's pull request into this clone")
      .option('--pr <number>', 'another pull request', wholeNumber),
  ).action(async (options: RemoteOptions) => {
    const { pullRuns } = await import('../../app/runs/share-runs');
    const workspace = await session.exactWorkspace();
    session.present(
      await session.cancellable(signal => pullRuns(workspace, requestOf(options, signal))),
      pullText,
    );
  });

  withRemote(
    run
      .command('push')
      .description("for CI: sign this clone's runs, and store them on the remote")
      .requiredOption('--pr <number>', 'the pull request that they are about', wholeNumber),
  ).action(async (options: RemoteOptions & { pr: number }) => {
    const { pushRuns } = await import('../../app/runs/share-runs');
    const workspace = await session.exactWorkspace();
    const report = await session.cancellable(signal =>
      pushRuns(workspace, { ...requestOf(options, signal), pullRequest: options.pr }),
    );
    session.present(report, ({ ref, runs }) => [`Stored ${count(runs.length, 'run')} in ${plain(ref)}.`]);
  });

  run
    .command('export')
    .description('print a run as one JSON bundle')
    .argument('[run]', "an id (by default this change's run)")
    .addOption(formatOption().hideHelp())
    .action(async (name: string | undefined) => {
      const [{ chooseRun, showRun }, workspace] = await Promise.all([
        import('../../app/gate/show-runs'),
        session.exactWorkspace(),
      ]);
      const chosen = await chooseRun(workspace, name);
      const bundle = await workspace.runs.store.export(chosen.id);
      if (Buffer.byteLength(bundle) > limits.reportBytes)
        session.tell(
          `This is more than the ${megabytes(limits.reportBytes)} that import reads. To share the latest reports, import them after "sluice run start".`,
        );
      session.printJson({ ...(await showRun(workspace, chosen)), ...(JSON.parse(bundle) as object) });
    });

  withScope(run.command('import').description('add a run that was exported elsewhere'))
    .argument('<file>', 'the bundle ("-" reads standard input)')
    .option('--untrusted', "it ran this change's code: take only what its scanners and tests showed")
    .addOption(formatOption())
    .action(async (file: string, options: ScopeOptions & { untrusted?: true }) => {
      const [{ importChecks }, { openTarget }, workspace, text] = await Promise.all([
        import('../../app/findings/import-checks'),
        import('../../app/workspace/review-target'),
        session.exactWorkspace(),
        session.readInput(file, limits.reportBytes),
      ]);
      const { id, outcome } = options.untrusted
        ? await importChecks(await openTarget(workspace, { scope: scopeOf(options) }), text)
        : await workspace.runs.store.import(text);
      session.present({ run_id: id, outcome }, () => [`Run ${id}: ${outcome}.`]);
    });
}

function pullText({ pull_request, runs, run_id, differs }: PullReport): string[] {
  if (pull_request === null) return ['CI has stored no run of this pull request yet.'];
  const pulled = `Pulled ${count(runs.length, 'run')} of pull request ${pull_request}.`;
  if (run_id !== null)
    return [`${pulled} Run ${shortId(run_id)} is about this change.`, 'Next: sluice findings list'];
  return [
    differs === 'rules'
      ? `${pulled} CI judged these files by other rules. Fetch the base, or rerun the workflow.`
      : `${pulled} CI has not seen these files as they are here.`,
  ];
}
