import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { formatOption } from '../../../cli/options';
import { type Session, exitCodes } from '../../../cli/session';

export const sinceOption = (): Option =>
  new Option('--since <when>', 'from a date such as 2026-01-31, or 30d or 12w ago');

export function addStats(program: Command, session: Session): void {
  program
    .command('stats')
    .description("measure the review by people's triage")
    .addOption(sinceOption())
    .addOption(formatOption())
    .action(async (options: { readonly since?: string }) => {
      const [{ stats }, { statsArticle }, { articleText }, workspace] = await Promise.all([
        import('../app/stats'),
        import('../core/stats-article'),
        import('./article-text'),
        session.workspace(),
      ]);
      const report = await stats(workspace, options.since);
      session.present(report, (result, style) =>
        articleText(statsArticle(basename(workspace.root), result), style),
      );
      if (report.problems.some(({ severity }) => severity === 'error')) session.exitCode = exitCodes.errors;
    });
}
