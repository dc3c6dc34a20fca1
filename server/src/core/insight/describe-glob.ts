import { braceExpand } from 'minimatch';
import type { Glob } from '../model/rule';

const everyFile = /^(?:\*\*\/)*\*\*(?:\/\*(?:\.\*)?)?$/;

/** Whether a glob takes files for being files, and not for their place or their kind. */
export function isCatchAll({ pattern }: Glob): boolean {
  return isNegated(pattern) || braceExpand(pattern).some(part => everyFile.test(part));
}

/** What a glob means to its host, in a few words. */
export function describeGlob({ text, pattern, ignoreCase }: Glob): string {
  const translated = pattern === text.replace(/^!/, '') || isNegated(pattern) ? '' : `read as ${pattern}, `;
  return `${translated}${reachOf(pattern)}${ignoreCase ? ', in any case' : ''}`;
}

const isNegated = (pattern: string): boolean => pattern.startsWith('!');

function reachOf(pattern: string): string {
  if (isNegated(pattern)) return `every file that does not match ${pattern.slice(1)}`;
  if (pattern === '**' || pattern === '**/*') return 'every file';
  const parts = braceExpand(pattern);
  if (parts.every(part => part.startsWith('**/'))) return 'at any depth';
  return parts.some(part => part.includes('/')) ? 'from the repository root' : 'in the root folder only';
}
