import type { Command } from 'commander';
import { defaultCommitCount } from '../../core/insight/history';
import { formatOption, wholeNumber } from '../options';
import { type Session, exitCodes } from '../session';

interface BacktestFlags {
  readonly commits: number;
  readonly verbose?: true;
}

export function addBacktest(program: Command, session: Session): void {
  program
    .command('backtest')
    .description('replay the working rules over past commits')
    .option('--commits <n>', 'how many of the latest commits to replay', wholeNumber, defaultCommitCount)
    .option('--verbose', 'list every rule and folder')
    .addOption(formatOption())
    .action(async (options: BacktestFlags) => {
      const [{ backtest }, { backtestText }, workspace] = await Promise.all([
        import('../../app/criteria/backtest'),
        import('../text/backtest'),
        session.workspace(),
      ]);
      const report = await backtest(workspace, options.commits);
      session.present(report, (result, style) => backtestText(result, style, options.verbose));
      if (report.commits.length === 0) session.exitCode = exitCodes.unchecked;
      else if (report.problems.length > 0) session.exitCode = exitCodes.errors;
    });
}
