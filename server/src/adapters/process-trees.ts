import { type ChildProcess, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { groupBy } from '../core/base/collections';

const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Commands lead their own process groups, which Ctrl+C does not reach, so Sluice must end them as it leaves. */
export class ProcessTrees {
  readonly #running = new Set<ChildProcess>();

  add(child: ChildProcess): void {
    if (this.#running.size === 0) {
      // First, since a worktree cannot be removed on Windows while a process runs in it.
      process.prependListener('exit', this.#endAll);
      for (const signal of endingSignals) process.prependListener(signal, this.#onSignal);
    }
    this.#running.add(child);
  }

  /** Synchronous, because nothing else runs during an exit. */
  end(child: ChildProcess): void {
    if (!this.#running.delete(child)) return;
    endTree(child);
    if (this.#running.size > 0) return;
    process.off('exit', this.#endAll);
    for (const signal of endingSignals) process.off(signal, this.#onSignal);
  }

  readonly #endAll = (): void => {
    for (const child of this.#running) this.end(child);
  };

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.#endAll();
    // Listening switched off the signal's default effect.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
}

function endTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid === undefined) return;
  const alive = exitCode === null && signalCode === null;
  if (process.platform === 'win32') {
    // Windows finds a tree only through its living root.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (alive) spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  for (const leader of alive ? withDescendants(pid) : [pid]) {
    try {
      process.kill(-leader, 'SIGKILL');
    } catch {
      // It leads no group, or the group has ended.
    }
  }
}

/** A descendant may lead a group of its own, as a browser under test does. Without `ps`, none is found. */
function withDescendants(root: number): Set<number> {
  const listing = spawnSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' });
  const rows = listing.error ? [] : listing.stdout.matchAll(/(\d+) +(\d+)/g);
  const children = groupBy(rows, row => Number(row[2]));
  const tree = new Set([root]);
  for (const parent of tree) for (const row of children.get(parent) ?? []) tree.add(Number(row[1]));
  return tree;
}
