import { Refusal } from './refusal';

const causes: Readonly<Record<string, string>> = {
  ENOENT: 'it does not exist. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  ENOTDIR: 'a file is in the place of one of its folders. Move that file.',
  EEXIST: 'a file is in the place of one of its folders. Move that file.',
  ELOOP: 'its symbolic links form a loop. Replace the link with the file.',
  ENAMETOOLONG: 'the name is too long for this system. Shorten it.',
  EACCES: 'permission was denied. Check who owns it.',
  EPERM: 'permission was denied. Check who owns it.',
  ENOSPC: 'the disk is full. Free some space, and try again.',
  EDQUOT: 'the disk is full. Free some space, and try again.',
  EROFS: 'the disk is read-only. Use another place.',
};

/** The error as a refusal, unless it is a bug. What the operating system refuses is none, wherever it surfaces. */
export function asRefusal(error: unknown, action?: string): Refusal | undefined {
  if (error instanceof Refusal) return error;
  if (!(error instanceof Error)) return undefined;
  const { code, syscall, path } = error as NodeJS.ErrnoException;
  if (code === undefined || syscall === undefined) return undefined;
  if (syscall === 'uv_cwd')
    return new Refusal('no_such_path', 'The current folder no longer exists. Change to one that does.');
  const cause = causes[code] ?? `the system answered ${code}. Remove the cause, and try again.`;
  const attempt = action ?? (path === undefined ? 'use a file' : `use ${path}`);
  return new Refusal('io_error', `Cannot ${attempt}: ${cause}`);
}
