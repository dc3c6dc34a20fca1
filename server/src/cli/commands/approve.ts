import { type Command, Option } from 'commander';
import type { WithdrawReport } from '../../app/gate/withdraw';
import type { Purpose } from '../../core/model/approval';
import { confirmRun, requireTerminal } from '../confirm';
import { formatOption } from '../options';
import type { Session } from '../session';
import { plain, styleFor } from '../text/style';

const runArgument = ['<run>', 'the id of a run, or its last six characters'] as const;

export function addApprove(program: Command, session: Session): void {
  program
    .command('approve')
    .description('approve exactly one run; needs a person at a terminal')
    .argument(...runArgument)
    .requiredOption('--reason <text>', 'why')
    .addOption(
      new Option('--purpose <purpose>', 'what may then happen')
        .choices(['integrate', 'plan', 'publish'])
        .default('integrate'),
    )
    .option('--key <file>', "the SSH key to sign with (git's user.signingkey by default)")
    .addOption(formatOption())
    .action(async (run: string, options: { reason: string; purpose: Purpose; key?: string }) => {
      const { approve, summariseApproval } = await import('../../app/gate/approve');
      const { actOf } = await import('../../app/runs/person');
      const { approvalText } = await import('../text/approval');
      const { diffRuns } = await import('../../app/gate/diff-runs');
      requireTerminal('approve');
      const workspace = await session.exactWorkspace();
      const { purpose, reason } = options;
      // A blank reason or a missing name is better heard of before the reading than after it.
      await actOf(workspace.repository, reason);
      const summary = await summariseApproval(workspace, { run, purpose });
      const from = summary.follows?.run_id;
      const diff = from === undefined ? undefined : await diffRuns(workspace, { from, to: summary.run_id });
      session.tell(approvalText(summary, diff, styleFor(process.stderr)).join('\n'));
      await confirmRun('approve', summary.run_id);

      const key = options.key === undefined ? undefined : session.resolveKey(options.key);
      const report = await approve(workspace, {
        run,
        purpose,
        reason,
        key,
        token: summary.token,
        terminal: true,
      });
      session.present(report, ({ run_id, approver, file }, style) => [
        `${style.green('Approved')} run ${run_id} as ${plain(approver)}.`,
        ...(file === null ? [] : [`Commit the signed approval with the change: git add ${file}`]),
      ]);
    });
}

export function addReject(program: Command, session: Session): void {
  program
    .command('reject')
    .description("block a run's change until the rejection is revoked")
    .argument(...runArgument)
    .requiredOption('--reason <text>', 'why')
    .addOption(formatOption())
    .action(async (run: string, { reason }: { reason: string }) => {
      const { reject } = await import('../../app/gate/withdraw');
      const report = await reject(await session.exactWorkspace(), { run, reason });
      session.present(report, () => withdrawalText('Rejected', report));
    });
}

export function addRevoke(program: Command, session: Session): void {
  program
    .command('revoke')
    .description("withdraw a run's approval or rejection")
    .argument(...runArgument)
    .option('--reason <text>', 'why', 'No reason was given.')
    .addOption(formatOption())
    .action(async (run: string, { reason }: { reason: string }) => {
      const { revoke } = await import('../../app/gate/withdraw');
      const report = await revoke(await session.workspace(), { run, reason }, id =>
        confirmRun('lift a rejection', id),
      );
      session.present(report, () => withdrawalText('Revoked', report));
    });
}

function withdrawalText(verb: string, { run_id, removed_file }: WithdrawReport): string[] {
  return [
    `${verb} run ${run_id}.`,
    ...(removed_file === null
      ? []
      : [`Deleted ${removed_file}. If it was committed, commit its deletion too.`]),
  ];
}
