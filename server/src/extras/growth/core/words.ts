import type { Objection } from './candidate';

const mostTriggers = 20;

export const unsafeName: Objection = {
  reason: 'unsafe_name',
  message: 'A shell could read its name as more than a name. Write this case by hand.',
};

/**
 * A name as one argument, or nothing. No way of quoting `$`, `%` or a quote suits both `sh` and `cmd.exe`,
 * so such a name is refused, as is one that would be taken for an option.
 */
export function shellWord(name: string): string | undefined {
  if (!/^[\p{L}\p{N}_.@][\p{L}\p{M}\p{N}_.@/:+ -]*$/u.test(name)) return undefined;
  return name.includes(' ') ? `"${name}"` : name;
}

/** `program` and `names` as one line that runs in `folder`, if every name is safe. */
export function commandIn(folder: string, program: string, ...names: readonly string[]): string | undefined {
  const [place, ...words] = [folder || '.', ...names].map(shellWord);
  if (place === undefined || words.includes(undefined)) return undefined;
  return [...(folder ? ['cd', place, '&&'] : []), program, ...words].filter(Boolean).join(' ');
}

/** A glob for one path. Whatever a glob could misread becomes `*`, which still matches it. */
export function globOf(path: string): string {
  return path.replace(/[^\p{L}\p{M}\p{N}_./+-]+/gu, '*');
}

export function triggersFor(paths: readonly string[]): string[] {
  return [...new Set(paths)].slice(0, mostTriggers).map(globOf);
}
