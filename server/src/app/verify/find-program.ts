import { posix, win32 } from 'node:path';
import type { Environment } from '../../core/model/environment';

export interface ProgramSetting {
  /** Its spelling tells which system this is. */
  readonly cwd: string;
  readonly env: Environment;
}

/** Windows ignores the case of a variable's name, and a copy of the environment does not. */
export const windowsVariable = (env: Environment, name: string): string | undefined =>
  Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];

/** Where a program is looked for, in order. A bare name never means a file of the repository's, on Windows either. */
export function placesOf(program: string, { cwd, env }: ProgramSetting): string[] {
  const isPath = /[\\/]/.test(program);
  if (cwd.startsWith('/'))
    return (isPath ? ['.'] : (env.PATH?.split(':') ?? [])).map(folder => posix.resolve(cwd, folder, program));

  const listed = (windowsVariable(env, 'PATH') ?? '').replaceAll('"', '').split(';').filter(Boolean);
  const paths = (isPath ? ['.'] : listed).map(folder => win32.resolve(cwd, folder, program));
  // The other endings in PATHEXT open through a file association: ".js" would go to Windows Script Host.
  const endings = /\.(?:com|exe|bat|cmd)$/i.test(program) ? [] : ['.com', '.exe', '.bat', '.cmd'];
  // npm and Gradle put a script for sh beside each batch file, under the bare name. So that name comes last.
  return [...paths.flatMap(path => endings.map(ending => path + ending)), ...paths];
}
