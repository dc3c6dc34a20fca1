import { type Command, Option } from 'commander';
import { type ScopeOptions, formatOption, scopeOf, wholeNumber, withScope } from '../../../cli/options';
import { type ExitCode, type Session, exitCodes } from '../../../cli/session';
import { withTracker } from '../../../cli/tracker-options';
import { limits } from '../../../core/base/limits';
import type { TrackerFlags } from '../../../core/model/tracker';
import type { PublishReport } from '../app/prepare';

interface PublishFlags extends ScopeOptions, TrackerFlags {
  readonly pr?: number;
  readonly review?: true;
  readonly summary?: true;
  readonly status?: true;
  readonly issue?: number[];
  readonly wiki?: string | true;
  readonly fix?: number;
  readonly send?: true;
  readonly requestFile?: string;
}

const decisionExitCodes: Readonly<Record<PublishReport['decision'], ExitCode>> = {
  refused: exitCodes.errors,
  incomplete: exitCodes.unchecked,
  needs_approval: exitCodes.waiting,
  up_to_date: exitCodes.fine,
  ready: exitCodes.fine,
  sent: exitCodes.fine,
  requested: exitCodes.fine,
};

export function addPublish(program: Command, session: Session): void {
  const publish = program
    .command('publish')
    .description('show what would go to a tracker, and send it once approved');
  withTracker(withScope(publish))
    .optionsGroup('What to publish (by default, what was last prepared for this change):')
    .option('--pr <number>', 'a review, summary and status, or those of them that are named', wholeNumber)
    .option('--review', 'an advisory review with inline comments')
    .option('--summary', 'one comment, updated in place')
    .option('--status', "the commit's status")
    .option(
      '--issue <number>',
      "the evidence of an issue's cases (repeatable)",
      (value, earlier?: number[]) => [...(earlier ?? []), wholeNumber(value)],
    )
    .option('--wiki [title]', 'a page with the status of every open issue')
    .option('--fix <number>', 'a pull request for this issue, from the branch that you pushed', wholeNumber)
    .optionsGroup('Options:')
    .addOption(new Option('--send', 'send it with your token').conflicts('requestFile'))
    .option('--request-file <file>', 'write a request for an agent to send')
    .addOption(formatOption())
    .action(async (options: PublishFlags) => {
      const trackers = await session.host.trackers();
      const { pullRequestParts } = await import('../core/publication');
      const { preparePublication } = await import('../app/prepare');
      const sending = await import('../app/send');
      const { publishText } = await import('./publish-text');
      const settings = trackers.settings(options, session.host.env);
      const workspace = await session.exactWorkspace();
      const { pr, issue, wiki, fix, send, requestFile } = options;
      const parts = pullRequestParts.filter(part => options[part]);
      const report = await session.cancellable(signal => {
        const request = {
          pull_request: pr,
          parts,
          issues: issue,
          wiki,
          fix,
          scope: scopeOf(options),
          settings,
          signal,
        };
        if (requestFile !== undefined)
          return sending.requestPublication(workspace, request, session.resolve(requestFile));
        return (send ? sending.sendPublication : preparePublication)(workspace, request);
      });
      session.present(report, publishText);
      session.exitCode = decisionExitCodes[report.decision];
    });

  publish
    .command('reconcile')
    .description("record the result of an agent's request")
    .argument('<file>', 'the result, or - for standard input')
    .addOption(formatOption())
    .action(async (file: string) => {
      const { reconcile } = await import('../app/reconcile');
      const { ledgerText } = await import('./publish-text');
      const text = await session.readInput(file, limits.criteriaFileBytes);
      const report = await reconcile(await session.workspace(), text);
      session.present(report, ledgerText);
      const has = (state: string): boolean => report.entries.some(entry => entry.state === state);
      if (has('failed')) session.exitCode = exitCodes.errors;
      else if (has('requested')) session.exitCode = exitCodes.unchecked;
    });

  publish
    .command('ledger')
    .description('list every write that was intended, and its outcome')
    .addOption(formatOption())
    .action(async () => {
      const [{ ledgerText }, { repository }] = await Promise.all([
        import('./publish-text'),
        session.workspace(),
      ]);
      const entries = await (await import('../adapters/write-ledger')).openWriteLedger(repository).read();
      session.present({ entries }, ledgerText);
    });
}
