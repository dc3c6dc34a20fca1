import { confirmRun } from '../../server/src/cli/confirm';
import { adoptConsole } from '../../server/src/cli/windows-console';

const { CONSOLE = '/dev/tty', RUNTIME = 'electron' } = process.env;
adoptConsole({ platform: 'win32', versions: { [RUNTIME]: '1' } }, { input: CONSOLE, output: CONSOLE });
const confirm = () => confirmRun('approve', 'run-abcdef');
// Some commands ask more than once.
await confirm()
  .then(confirm)
  .catch(({ code }) => {
    process.exitCode = code === 'terminal_required' ? 2 : 1;
  });
