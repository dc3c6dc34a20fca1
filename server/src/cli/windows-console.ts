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
  for (const [fd, name] of ['stdin', 'stdout', 'stderr'].entries()) {
    const device = isRedirected(fd) ? undefined : openTerminal(fd === 0 ? devices.input : devices.output);
    if (device === undefined) continue;
    Object.defineProperty(process, name, {
      value: fd === 0 ? new ReadStream(device) : new WriteStream(device),
    });
  }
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
