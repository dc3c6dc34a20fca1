import { fstatSync, openSync } from 'node:fs';
import { ReadStream, WriteStream, isatty } from 'node:tty';

interface Runtime {
  readonly platform: string;
  readonly versions: Readonly<Record<string, string | undefined>>;
}

/**
 * The editor's shim runs Sluice in Electron, which on Windows is a GUI program. It joins the console of its caller,
 * yet has no input, and Node takes its output for a file. This gives it the streams that node.exe would have had.
 * A redirected stream stays as it is, and with no console nothing changes, so a program gains no terminal by it.
 */
export function adoptConsole(
  { platform, versions }: Runtime,
  devices = { input: '\\\\.\\CONIN$', output: '\\\\.\\CONOUT$' },
): void {
  if (platform !== 'win32' || versions.electron === undefined) return;
  for (const [index, name] of ['stdout', 'stderr'].entries()) {
    const fd = isRedirected(index + 1) ? undefined : openTerminal(devices.output);
    if (fd !== undefined) Object.defineProperty(process, name, { value: new WriteStream(fd) });
  }
  let input = isRedirected(0) ? undefined : openInput(devices.input);
  if (input)
    Object.defineProperty(process, 'stdin', {
      get: () => (input?.isPaused() ? (input = openInput(devices.input) ?? input) : input),
    });
}

/** Unlike Node's own input, a paused stream reads on. It would keep Sluice alive, and take ssh-keygen's passphrase. */
function openInput(path: string): ReadStream | undefined {
  const fd = openTerminal(path);
  if (fd === undefined) return undefined;
  const input = new ReadStream(fd);
  // Not at once, since readline restores the console's mode after it pauses.
  return input.once('pause', () => process.nextTick(() => input.destroy()));
}

function isRedirected(fd: number): boolean {
  try {
    return !fstatSync(fd).isCharacterDevice();
  } catch {
    // Windows has the status of every file and pipe, and not always that of a device.
    return false;
  }
}

function openTerminal(path: string): number | undefined {
  try {
    // A console tells and changes its mode only through a handle that can both read and write.
    const fd = openSync(path, 'r+');
    return isatty(fd) ? fd : undefined;
  } catch {
    return undefined;
  }
}
