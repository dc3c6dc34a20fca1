import type { Command } from 'commander';
import { formatOption } from '../../../cli/options';
import type { Session } from '../../../cli/session';
import { plain } from '../../../cli/text/style';

export function addTrace(program: Command, session: Session): void {
  const trace = program
    .command('trace')
    .description('follow a commit, run or piece of evidence to its origins');
  trace
    .command('show', { isDefault: true })
    .description('say where something came from (the default)')
    .argument(
      '<id>',
      'a commit, or the id of a run, finding, evidence, approval, case, rule, pack, issue or person',
    )
    .option('--verbose', 'list every fact')
    .addOption(formatOption())
    .action(async (id: string, options: { readonly verbose?: true }) => {
      const [app, { traceText }] = await Promise.all([import('../app/trace'), import('./trace-text')]);
      const report = await app.trace(await session.workspace(), id);
      session.present(report, (result, style) => traceText(result, style, options.verbose));
    });
  trace
    .command('export')
    .description('print the whole graph as JSON')
    .addOption(formatOption().choices(['json']).default('json'))
    .action(async () => {
      const { exportGraph } = await import('../app/trace');
      session.printJson(await exportGraph(await session.workspace()));
    });
  trace
    .command('merge <alias> <into>')
    .description('record that two names mean one person, issue, rule, case or pack')
    .requiredOption('--reason <text>', 'why they are the same')
    .addOption(formatOption())
    .action(async (alias: string, into: string, options: { reason: string }) => {
      const { merge } = await import('../app/merge');
      const entry = await merge(await session.workspace(), alias, into, options.reason);
      session.present(entry, () => [
        plain(`${entry.alias} is now an alias of ${entry.into}. "sluice trace unmerge" undoes that.`),
      ]);
    });
  trace
    .command('unmerge <alias>')
    .description('undo a merge')
    .requiredOption('--reason <text>', 'why they are not the same')
    .addOption(formatOption())
    .action(async (alias: string, options: { reason: string }) => {
      const { unmerge } = await import('../app/merge');
      const entry = await unmerge(await session.workspace(), alias, options.reason);
      session.present(entry, () => [plain(`${entry.alias} is no longer an alias of ${entry.into}.`)]);
    });
}
