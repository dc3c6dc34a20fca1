import { quote } from 'shlex';
import type { Scope } from '../model/change';
import type { RunStarted } from '../model/event';

/** Completes a command, such as "review", for a next step. */
export type CommandLine = (words: string) => string;

/** Commands that act on this very change. `usual` is the scope that needs no flag. */
export function commandLineFor({ scope, head_commit, branch }: RunStarted, usual?: Scope): CommandLine {
  const head = head_commit === undefined ? [] : [`--head ${quote(branch ?? head_commit)}`];
  const isUsual = head.length === 0 && usual !== undefined && flagOf(usual) === flagOf(scope);
  return words => ['sluice', words, ...(isUsual ? [] : [flagOf(scope)]), ...head].join(' ');
}

function flagOf(scope: Scope): string {
  return scope.kind === 'base' ? `--base ${quote(scope.ref)}` : `--${scope.kind}`;
}
