import type { Command } from 'commander';
import type { Launcher } from '../../app/setup/hook';
import { limits } from '../../core/base/limits';
import { formatOption } from '../options';
import { type Session, exitCodes } from '../session';
import { plain } from '../text/style';

export function addHook(program: Command, session: Session): void {
  const hook = program.command('hook').description('run the gate before each commit');

  hook
    .command('install')
    .description('add the gate to the pre-commit hook, beside what is there')
    .addOption(formatOption())
    .action(async () => {
      const { installHook } = await import('../../app/setup/hook');
      const report = await installHook(await session.workspace(), ownLauncher());
      session.present(report, ({ file, changed, notes }) =>
        [changed ? `Added the gate to ${file}` : `The gate is already in ${file}`, ...notes].map(plain),
      );
    });

  hook
    .command('uninstall')
    .description('take the gate out of the pre-commit hook')
    .addOption(formatOption())
    .action(async () => {
      const { uninstallHook } = await import('../../app/setup/hook');
      session.present(await uninstallHook(await session.workspace()), ({ file, changed, notes }) =>
        [changed ? `Removed the gate from ${file}` : `The gate was not in ${file}`, ...notes].map(plain),
      );
    });

  hook
    .command('stop')
    .description('answer a Stop event from Claude Code on standard input (see "init --agent")')
    .option('--non-blocking-errors', 'exit 1 if Sluice fails, since Claude Code takes 2 as "keep working"')
    .action(async ({ nonBlockingErrors }: { nonBlockingErrors?: true }) => {
      if (nonBlockingErrors) session.failureCode = exitCodes.errors;
      const { holdAgent } = await import('../../app/setup/agent-stop');
      const event = process.stdin.isTTY ? '' : await session.readInput('-', limits.criteriaFileBytes);
      const reason = await holdAgent(event, await session.host.processes(), () => session.exactWorkspace());
      if (reason !== undefined) session.print(JSON.stringify({ decision: 'block', reason }));
    });
}

/** The editor's shim names itself, since it outlasts the extension folder that this process runs from. */
function ownLauncher(): Launcher {
  const shim = process.env.SLUICE_SHIM;
  return shim ? { runner: 'sh', script: shim } : { runner: process.execPath, script: process.argv[1] ?? '' };
}
