import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { watcherCall } from './tree-watcher';

const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Commands lead their own process groups, which Ctrl+C does not reach, so Sluice must end them as it leaves. */
class ProcessTrees {
  /** Each with its entry in the watcher's list. */
  readonly #running = new Map<ChildProcess, string>();
  #watcher: ChildProcess | undefined;

  add(start: () => ChildProcess): ChildProcess {
    // Before the command, which is then unwatched only for the time of one write.
    this.#watcher ??= this.#startWatcher();
    const startedMs = Date.now();
    const child = start();
    if (child.pid === undefined) return child;
    this.#running.set(child, `${child.pid}:${startedMs}`);
    this.#tellWatcher();
    if (this.#running.size === 1) {
      // First, since a worktree cannot be removed on Windows while a process runs in it.
      process.prependListener('exit', this.#endAll);
      for (const signal of endingSignals) process.prependListener(signal, this.#onSignal);
    }
    return child;
  }

  /** Synchronous, because nothing else runs during an exit. */
  end(child: ChildProcess): void {
    if (!this.#running.delete(child)) return;
    endTree(child);
    this.#tellWatcher();
    if (this.#running.size > 0) return;
    process.off('exit', this.#endAll);
    for (const signal of endingSignals) process.off(signal, this.#onSignal);
  }

  #startWatcher(): ChildProcess {
    const [program, args, options] = watcherCall(process.platform, process.env);
    // Detached, so that what kills Sluice's group or job does not reach it.
    const watcher = spawn(program, args, { ...options, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
    const forget = (): void => (this.#watcher = undefined);
    watcher.on('error', forget).on('exit', forget).unref();
    watcher.stdin.on('error', () => undefined);
    return watcher;
  }

  #tellWatcher(): void {
    this.#watcher?.stdin?.write(`${[...this.#running.values()].join(' ')}\n`);
  }

  readonly #endAll = (): void => {
    for (const child of this.#running.keys()) this.end(child);
  };

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.#endAll();
    // Listening switched off the signal's default effect.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
}

export const processTrees = new ProcessTrees();

function endTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid === undefined) return;
  const alive = exitCode === null && signalCode === null;
  if (process.platform === 'win32') {
    // taskkill finds a tree only through its living root.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (alive) spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    return;
  }
  if (alive) {
    const [program, args, options] = watcherCall(process.platform, process.env);
    spawnSync(program, args, { ...options, input: `${pid}\n` });
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has ended.
  }
}
