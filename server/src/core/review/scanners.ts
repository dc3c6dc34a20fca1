import type { Config } from '../../generated/config';
import { type LineLimit, inBatches } from '../base/command-lines';
import { type SplitCommand, splitCommand } from '../base/commands';
import { type Digest, digestOf } from '../base/digest';
import { hasRawBytes } from '../base/path-bytes';
import type { ChangedFile } from '../model/change';
import type { Report } from '../model/report';
import { indexOfChange } from '../selection/change';

type ScannerConfig = NonNullable<Config['gates']>[number];

/** An entry of the config's `gates` that applies to a change. */
export interface Scanner {
  readonly config: ScannerConfig;
  readonly step: string;
  readonly input: Digest;
  /** The changed files that trigger it and still exist. */
  readonly files: readonly string[];
}

export function scannersFor(
  config: Config,
  changed: readonly ChangedFile[],
  baseTree: string | null,
): Scanner[] {
  if (!config.gates || changed.length === 0) return [];
  const present = indexOfChange(
    changed.flatMap(({ path, status, kind }) => (status === 'deleted' ? [] : { path, status, kind })),
  );
  const touched = indexOfChange(changed);
  return config.gates.flatMap((scanner, index, all) => {
    const triggers = scanner.trigger_paths ?? ['**'];
    const files = [...present.reachedByAny(triggers)].sort();
    // Deleting a file can break those that remain, so it triggers a scanner that reads them all.
    const applies = scanner.command.includes('{files}')
      ? files.length > 0
      : touched.reachedByAny(triggers).size > 0;
    if (!applies) return [];
    const namesakes = all.slice(0, index).filter(({ id }) => id === scanner.id).length;
    const step = `gate:${scanner.id}${namesakes > 0 ? `/${namesakes + 1}` : ''}`;
    return [{ config: scanner, step, input: digestOf(JSON.stringify([scanner, baseTree])), files }];
  });
}

export type ScannerCalls =
  | { readonly kind: 'calls'; readonly calls: readonly (readonly string[])[] }
  | Extract<SplitCommand, { kind: 'refused' }>;

/** The command with its placeholders filled, as often as its files need. None of them can pass for an option. */
export function scannerCalls(
  { config, files }: Scanner,
  values: { readonly report: string; readonly base: string },
  limit: LineLimit,
): ScannerCalls {
  const split: SplitCommand =
    typeof config.command === 'string'
      ? splitCommand(config.command)
      : { kind: 'argv', argv: config.command };
  if (split.kind === 'refused') return split;
  // The tool would be given the name of no file, and might pass over it in silence.
  const unnamed = split.argv.includes('{files}') ? files.find(hasRawBytes) : undefined;
  if (unnamed !== undefined)
    return {
      kind: 'refused',
      reason: `The name of ${unnamed} is not UTF-8, so no command can be given it. Rename the file.`,
    };
  const argv = split.argv.map(argument =>
    argument.replace(/\{(report|base)\}/g, (_, name: 'report' | 'base') => values[name]),
  );
  const holders = argv.filter(argument => argument === '{files}');
  if (holders.length === 0) return { kind: 'calls', calls: [argv] };
  const names = files.map(file => file.replace(/^(?=[-@+])/, './'));
  const calls = inBatches(names, name => holders.map(() => name), argv, limit).map(batch =>
    argv.flatMap(argument => (argument === '{files}' ? batch : argument)),
  );
  return { kind: 'calls', calls };
}

/** One report for two calls. A tool that follows imports may report the same fault in both. */
export function mergeReports(earlier: Report, later: Report): Report {
  const union = <T>(first: readonly T[] = [], second: readonly T[] = []): T[] => {
    const known = new Set(first.map(item => JSON.stringify(item)));
    return [...first, ...second.filter(item => !known.has(JSON.stringify(item)))];
  };
  return {
    ...(earlier.findings.length > 0 ? earlier : later),
    sources: union(earlier.sources, later.sources),
    findings: union(earlier.findings, later.findings),
    unprovenScope: union(earlier.unprovenScope, later.unprovenScope),
    failure: earlier.failure ?? later.failure,
  };
}
