import type { Command } from 'commander';
import { limits } from '../../core/base/limits';
import { formatOption } from '../options';
import { type Session, exitCodes } from '../session';
import { plain } from '../text/style';

export function addFinish(program: Command, session: Session): void {
  program
    .command('finish')
    .description('check that a merged commit is the approved change, and issue a receipt')
    .option('--commit <sha>', 'the merged commit', 'HEAD')
    .addOption(formatOption())
    .action(async (options: { commit: string }) => {
      const { finish } = await import('../../app/gate/finish');
      session.present(
        await finish(await session.workspace(), options.commit),
        ({ run_id, commit, receipt }, style) => [
          `${style.green('Finished')} run ${run_id}: ${commit.slice(0, 12)} is the change that ${plain(receipt.claims.approver)} approved.`,
          'The approval is now spent. Its receipt:',
          JSON.stringify(receipt),
        ],
      );
    });
}

export function addReceipt(program: Command, session: Session): void {
  program
    .command('receipt')
    .description('verify a receipt from "finish"')
    .argument(
      '<file>',
      'the receipt, or the JSON output of "finish" or "run show" ("-" reads standard input)',
    )
    .addOption(formatOption())
    .action(async (file: string) => {
      const { checkReceipt } = await import('../../app/gate/finish');
      const check = await checkReceipt(session.host, await session.readInput(file, limits.criteriaFileBytes));
      const { kind, ...rest } = check;
      session.present({ valid: kind === 'valid', outcome: kind.replace('-', '_'), ...rest }, (_, style) =>
        check.kind === 'valid'
          ? [
              style.green('The receipt is genuine.'),
              ...Object.entries(check.claims).map(([key, value]) => plain(`  ${key}: ${String(value)}`)),
            ]
          : [style.red(plain(check.message))],
      );
      if (kind !== 'valid') session.exitCode = kind === 'altered' ? exitCodes.errors : exitCodes.unchecked;
    });
}
