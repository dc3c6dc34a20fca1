import { lazy } from '../../core/collections';
import { splitCommand } from '../../core/commands';
import { maskSecrets } from '../../core/secrets/mask';
import type { Change } from '../../core/selection/change';
import { listed } from '../../core/wording';
import type { Checkout, CheckoutSource } from '../ports/checkouts';
import type { ProcessResult } from '../ports/processes';
import type { Subject } from '../runs/subject';

export const defaultTimeoutSeconds = 600;

export interface Site {
  readonly directory: string;
  readonly isWorktree: boolean;
  /** Why nothing can run here. It is no fault of the change. */
  readonly setupFault: string | undefined;
  /** What the user's checkout has and git does not store, where it is missing here. */
  readonly lacking: readonly string[];
  /** The files that no longer hold the run's bytes. Ask after each command. */
  readonly edited: () => Promise<readonly string[]>;
}

/** Told that `setup` or a gate is starting, since either may be silent for minutes. */
export type CommandListener = (name: string) => void;

/** Where a run's commands execute. It is prepared when the first of them needs it. */
export type Bench = () => Promise<Site>;

/** Commands run in place when the working tree holds the run's bytes, else in a worktree that is always removed. */
export async function withBench<T>(
  subject: Subject,
  signal: AbortSignal,
  work: (bench: Bench) => Promise<T>,
  onCommand?: CommandListener,
): Promise<T> {
  const { workspace } = subject;
  const checkouts = await workspace.host.checkouts(workspace.repository);
  await checkouts.removeAbandoned();
  let checkout: Promise<Checkout> | undefined;
  const bench = lazy(async (): Promise<Site> => {
    const source = await checkoutSource(subject);
    if (!source)
      return {
        directory: workspace.root,
        isWorktree: false,
        setupFault: undefined,
        lacking: [],
        edited: () => editedInPlace(subject),
      };
    const made = await (checkout = checkouts.create(source));
    return {
      directory: made.directory,
      isWorktree: true,
      setupFault: await setUp(subject, made, signal, onCommand),
      lacking: await made.lacking(),
      edited: () => made.edited(),
    };
  });
  try {
    return await work(bench);
  } finally {
    await (await checkout?.catch(() => undefined))?.remove();
  }
}

async function checkoutSource({ workspace, change, start }: Subject): Promise<CheckoutSource | undefined> {
  if (start.head_commit !== undefined) return { commit: start.head_commit };
  if (change.scope.kind !== 'staged') return change.hidden.length > 0 ? 'working' : undefined;
  const working = await workspace.observation.change({ kind: 'working' });
  return working.digest === change.digest && working.hidden.length === 0 ? undefined : 'index';
}

async function editedInPlace({ workspace, change }: Subject): Promise<string[]> {
  const now = await workspace
    .afresh()
    .observation.change(change.scope.kind === 'staged' ? { kind: 'working' } : change.scope);
  if (now.digest === change.digest && now.base.commit === change.base.commit) return [];
  const blobs = ({ entries }: Change): Map<string, string> =>
    new Map(entries.map(({ path, newMode, newBlob }) => [path, newMode + newBlob]));
  const [before, after] = [blobs(change), blobs(now)];
  const differing = [...new Set([...before.keys(), ...after.keys()])].filter(
    path => before.get(path) !== after.get(path),
  );
  return differing.length > 0 ? differing.slice(0, 20) : ['the base commit'];
}

async function setUp(
  { workspace, selection }: Subject,
  checkout: Checkout,
  signal: AbortSignal,
  onCommand: CommandListener | undefined,
): Promise<string | undefined> {
  const { setup, verify } = selection.criteria.config;
  if (setup === undefined) return undefined;
  const split = splitCommand(setup);
  if (split.kind === 'refused') return split.reason;
  onCommand?.('setup');
  const timeoutMs = (verify?.timeout_seconds ?? defaultTimeoutSeconds) * 1000;
  const result = await (
    await workspace.host.processes()
  ).run({ argv: split.argv, cwd: checkout.directory, timeoutMs, maxOutputBytes: 64 * 1024, signal });
  if (result.kind !== 'exited' || result.code !== 0)
    return `The setup command "${setup}" ${await describeEnd(result)}`;
  const edited = await checkout.edited();
  return edited.length === 0
    ? undefined
    : `The setup command "${setup}" rewrote ${listed(edited)}, and must leave tracked files as they are.`;
}

/** How a command ended, with the last of what it said, masked. */
export async function describeEnd(result: ProcessResult): Promise<string> {
  const said = (await maskSecrets(result.stderr.trim() || result.stdout.trim())).slice(-400);
  const endings = {
    'timed-out': 'ran out of time',
    'not-found': 'was not found',
    'not-executable': 'is not executable',
  };
  const how =
    result.kind === 'exited'
      ? `exited with ${result.code}`
      : result.kind === 'killed'
        ? `was ended by ${result.signal}`
        : endings[result.kind];
  return said === '' ? `${how}.` : `${how}: ${said}`;
}
