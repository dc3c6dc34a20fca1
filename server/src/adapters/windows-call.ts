import { win32 } from 'node:path';
import { type ProgramSetting, placesOf, windowsVariable } from '../app/verify/find-program';
import { cmdLineLength } from '../core/base/command-lines';
import { Refusal } from '../core/base/refusal';

export interface WindowsSetting extends ProgramSetting {
  readonly isFile: (path: string) => boolean;
  readonly read: (path: string) => string;
}

export interface WindowsCall {
  readonly file: string;
  readonly args: readonly string[];
  /** The arguments are quoted already, by rules other than those that Node knows. */
  readonly isVerbatim: boolean;
}

/** Windows itself starts only executables. This finds the one that runs a command, and throws as `spawn` does. */
export function windowsCall(
  [program = '', ...args]: readonly string[],
  setting: WindowsSetting,
): WindowsCall {
  const call = callOf(program, args, setting);
  if (!('script' in call)) return call;
  const shebang = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?|\S*\/)?(\S[^\r\n]*)/.exec(setting.read(call.script));
  const [interpreter, ...options] = shebang?.[1]?.trim().split(/\s+/) ?? [];
  // With forward slashes, a script can take its own path apart.
  const script = call.script.replaceAll('\\', '/');
  const interpreted = interpreter && callOf(interpreter, [...options, script, ...args], setting);
  if (!interpreted || 'script' in interpreted) throw systemError('ENOEXEC');
  return interpreted;
}

const systemError = (code: string): Error => Object.assign(new Error(code), { code });

function callOf(
  program: string,
  args: readonly string[],
  setting: WindowsSetting,
): WindowsCall | { readonly script: string } {
  const [, shell] = /^(?:(?:\/usr)?\/bin\/)?((?:ba)?sh)(?:\.exe)?$/i.exec(program) ?? [];
  const places =
    shell === undefined
      ? placesOf(program, setting)
      : [...gitShells(shell, setting), ...placesOf(shell, setting)];
  const file = places.find(setting.isFile);
  if (file === undefined) throw systemError('ENOENT');
  if (/\.(?:bat|cmd)$/i.test(file)) return batchCall(file, args, setting);
  if (!/\.(?:com|exe)$/i.test(file)) return { script: file };
  // Outside double quotes, Git's shells expand globs and braces in their own command line, and drop apostrophes.
  return /\\(?:ba)?sh\.exe$/i.test(file)
    ? { file, args: args.map(arg => `"${arg.replace(/["\\]/g, '\\$&')}"`), isVerbatim: true }
    : { file, args, isVerbatim: false };
}

/** Git for Windows keeps its shells off the PATH, where "bash" is the way into WSL. */
function gitShells(shell: string, setting: WindowsSetting): string[] {
  return placesOf('git.exe', setting).flatMap(git => {
    const [, root] =
      /^(.+?)\\(?:cmd|bin|(?:mingw|clang|ucrt)\w+\\(?:bin|libexec\\git-core))\\git\.exe$/i.exec(git) ?? [];
    return root !== undefined && setting.isFile(git) ? win32.join(root, 'bin', `${shell}.exe`) : [];
  });
}

function batchCall(file: string, args: readonly string[], { env }: WindowsSetting): WindowsCall {
  if (args.some(arg => /[\r\n]/.test(arg)))
    throw new Refusal(
      'unusable_argument',
      `Cannot run ${file}: a batch file cannot be given a line break. Put that text in a file.`,
    );
  const line = [
    quotedForCmd(file),
    ...args.map(arg => (/^[\w@+:./-]+$/.test(arg) ? arg : quotedForCmd(arg))),
  ];
  const cmd = win32.join(windowsVariable(env, 'SYSTEMROOT') ?? 'C:\\Windows', 'System32', 'cmd.exe');
  // No AutoRun command runs, "%" has its escape, and "!" is text.
  const cmdArgs = ['/d', '/e:on', '/v:off', '/s', '/c', `"${line.join(' ')}"`];
  // cmd.exe would exit with 1, as a tool does when it finds faults.
  if ([`"${cmd}"`, ...cmdArgs].join(' ').length > cmdLineLength) throw systemError('E2BIG');
  return { file: cmd, args: cmdArgs, isVerbatim: true };
}

/**
 * Quotes hold however often a batch file passes its arguments on, while each pass would use up a level of carets.
 * Only "%" is read inside them. An empty part of a variable after each one keeps "%NAME%" from being seen.
 */
function quotedForCmd(text: string): string {
  const closed = text.replace(/\\+/g, (run, at: number) =>
    (text[at + run.length] ?? '"') === '"' ? run + run : run,
  );
  return `"${closed.replaceAll('"', '""').replaceAll('%', '%%cd:~,%')}"`;
}
