import { type Command, InvalidArgumentError, Option } from 'commander';
import type { TargetRequest } from '../app/workspace/review-target';
import type { Scope } from '../core/model/change';

export function formatOption(...extra: readonly string[]): Option {
  return new Option('--format <format>', 'how to print the result')
    .choices(['text', 'json', ...extra])
    .default('text');
}

export interface ScopeOptions {
  readonly working?: true;
  readonly staged?: true;
  readonly base?: string;
}

export const scopeFlags = ['working', 'staged', 'base'];

export function withScope(command: Command): Command {
  return command
    .addOption(
      new Option('--working', 'HEAD to the working tree, untracked files included').conflicts([
        'staged',
        'base',
      ]),
    )
    .addOption(new Option('--staged', 'HEAD to the index').conflicts('base'))
    .option(
      '--base <ref>',
      'the merge base with <ref> to the working tree (the default when the config sets "base")',
    );
}

export interface HeadOptions extends ScopeOptions {
  readonly head?: string;
}

export function withHead(command: Command): Command {
  return withScope(command).addOption(
    new Option('--head <ref>', 'judge this commit against the base, leaving the checkout alone').conflicts([
      'working',
      'staged',
      'hook',
    ]),
  );
}

/** Nothing, when the repository's default applies. */
export function scopeOf({ working, staged, base }: ScopeOptions): Scope | undefined {
  if (base !== undefined) return { kind: 'base', ref: base };
  return (staged && { kind: 'staged' }) ?? (working && { kind: 'working' });
}

export function targetRequestOf(options: HeadOptions & { readonly draft?: true }): TargetRequest {
  return { scope: scopeOf(options), head: options.head, draft: options.draft };
}

export interface RiverFilterOptions {
  readonly phase?: string;
  readonly context?: string[];
}

export function withRiverFilter(command: Command): Command {
  return command
    .addOption(
      new Option('--phase <phase>', 'fire only the River skills of one phase').choices([
        'upstream',
        'midstream',
        'downstream',
      ]),
    )
    .option(
      '--context <a,b>',
      'fire only the River skills that need no other contexts than these',
      commaList,
    );
}

export function commaList(value: string): string[] {
  return value
    .split(',')
    .map(item => item.trim())
    .filter(item => item !== '');
}

export function wholeNumberFrom(least: number, value: string): number {
  if (!/^\d+$/.test(value) || Number(value) < least)
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  return Number(value);
}

export const wholeNumber = (value: string): number => wholeNumberFrom(1, value);
