import { lazy } from '../../core/base/collections';
import { splitCommand } from '../../core/base/commands';
import { listed } from '../../core/base/wording';
import type { Change } from '../../core/model/change';
import { maskSecrets } from '../../core/secrets/mask';
import type { Checkout, CheckoutSource } from '../ports/checkouts';
import type { ProcessResult } from '../ports/processes';
import type { ReviewTarget } from '../workspace/review-target';

export const defaultTimeoutSeconds = 600;

export interface WorkDirectory {
  readonly directory: string;
  readonly isWorktree: boolean;
  /** Why nothing can run here. It is no fault of the change. */
  readonly setupFault: string | undefined;
  /** What the user's checkout has and git does not store, where it is missing here. */
  readonly lacking: readonly string[];
  /** The files that no longer hold the run's bytes. Ask after each command. */
  readonly edited: () => Promise<readonly string[]>;
}

/** Told that `setup` or a scanner is starting, since either may be silent for minutes. */
export type CommandListener = (name: string) => void;

/** Where a run's commands execute. It is prepared when the first of them needs it. */
export type OpenDirectory = () => Promise<WorkDirectory>;

/** Commands run in place when the working tree holds the run's bytes, else in a worktree that is always removed. */
export async function withWorkDirectory<T>(
  target: ReviewTarget,
  signal: AbortSignal,
  work: (openDirectory: OpenDirectory) => Promise<T>,
  onCommand?: CommandListener,
): Promise<T> {
  const { workspace } = target;
  const checkouts = workspace.host.checkouts(workspace.repository);
  await checkouts.removeAbandoned();
  let checkout: Promise<Checkout> | undefined;
  const openDirectory = lazy(async (): Promise<WorkDirectory> => {
    const source = await checkoutSource(target);
    if (!source)
      return {
        directory: workspace.root,
        isWorktree: false,
        setupFault: undefined,
        lacking: [],
        edited: () => editedInPlace(target),
      };
    const made = await (checkout = checkouts.create(source));
    return {
      directory: made.directory,
      isWorktree: true,
      setupFault: await setUp(target, made, signal, onCommand),
      lacking: await made.lacking(),
      edited: () => made.edited(),
    };
  });
  try {
    return await work(openDirectory);
  } finally {
    await (await checkout?.catch(() => undefined))?.remove();
  }
}

async function checkoutSource({
  workspace,
  change,
  start,
}: ReviewTarget): Promise<CheckoutSource | undefined> {
  if (start.head_commit !== undefined) return { commit: start.head_commit };
  if (change.scope.kind !== 'staged') return change.hidden.length > 0 ? 'working' : undefined;
  const working = await workspace.view.change({ kind: 'working' });
  return working.digest === change.digest && working.hidden.length === 0 ? undefined : 'index';
}

async function editedInPlace({ workspace, change }: ReviewTarget): Promise<string[]> {
  const now = await workspace
    .reopen()
    .view.change(change.scope.kind === 'staged' ? { kind: 'working' } : change.scope);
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
  { workspace, selection }: ReviewTarget,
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
  const processes = await workspace.host.processes();
  const result = await processes.run({
    argv: split.argv,
    cwd: checkout.directory,
    timeoutMs,
    maxOutputBytes: 64 * 1024,
    signal,
  });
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
