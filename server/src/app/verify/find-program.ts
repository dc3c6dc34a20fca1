import { delimiter, resolve } from 'node:path';
import type { Environment } from '../../core/model/environment';

/** Where the system would look for a program, in order. */
export function placesOf(
  program: string,
  { cwd, env }: { readonly cwd: string; readonly env: Environment },
): string[] {
  const folders = /[\\/]/.test(program) ? ['.'] : ((env.PATH ?? env.Path)?.split(delimiter) ?? []);
  const endings = ['', ...(env.PATHEXT?.split(';') ?? [])];
  return folders.flatMap(folder => endings.map(ending => resolve(cwd, folder, program + ending)));
}
