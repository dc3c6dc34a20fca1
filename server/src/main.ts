#!/usr/bin/env node
import { join } from 'node:path';
import { runCli } from './cli/program';
import { exitCodes } from './cli/session';
import { adoptConsole } from './cli/windows-console';
import { commands } from './tables/commands';
import { nodeHost } from './tables/host';

adoptConsole(process);
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, closes the pipe. That is no failure.
  if (code === 'EPIPE') return;
  process.stderr.write(
    `sluice: Cannot print the result: ${code === 'ENOSPC' ? 'the disk is full' : message}. Send it elsewhere.\n`,
  );
  process.exit(exitCodes.unchecked);
});
// With nowhere to complain, the exit code must still be the command's own.
process.stderr.on('error', () => undefined);
// Node ignores this, so that a write past the size limit fails with an error. The lock's exit hook would die of it.
process.on('SIGXFSZ', () => undefined);

const host = nodeHost(join(__dirname, '../server/packs'), process.env);
void runCli(host, commands, process.argv.slice(2)).then(exitCode => (process.exitCode = exitCode));
