import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { ProcessOutcome, ProcessRequest, Processes } from '../app/ports/processes';
import { Refusal } from '../core/base/refusal';
import { CappedOutput } from './capped-output';
import { withoutRepositoryVariables } from './git/git';
import { processTrees } from './process-trees';
import { unusableArguments } from './unusable-arguments';
import { windowsCall } from './windows-call';

const withheld = /^(ELECTRON_RUN_AS_NODE|SLUICE_(.*_)?(KEY|TOKEN))$/i;
const windows = process.platform === 'win32';
/** How long the pipes may stay open after the command has ended. Only a daemon holds them longer. */
const drainMs = 500;
/** A longer delay overflows Node's timers, which then fire at once. */
const longestTimerMs = 2 ** 31 - 1;

export function nodeProcesses(env: NodeJS.ProcessEnv): Processes {
  return {
    has: name => Object.hasOwn(env, name) && Boolean(env[name]),
    async run(request) {
      request.signal.throwIfAborted();
      if (!existsSync(request.cwd)) {
        throw new Refusal('folder_missing', `Cannot run a command in ${request.cwd}. Create that folder.`);
      }
      const started = performance.now();
      const stdout = new CappedOutput(request.maxOutputBytes);
      const stderr = new CappedOutput(request.maxOutputBytes);
      let outcome: ProcessOutcome;
      try {
        const child = processTrees.add(() => start(request, environmentFor(request, env)));
        child.stdout?.on('data', (chunk: Buffer) => stdout.add(chunk));
        child.stderr?.on('data', (chunk: Buffer) => stderr.add(chunk));
        outcome = await supervise(child, request);
      } catch (error) {
        outcome = failureToStart(error);
      }
      request.signal.throwIfAborted();
      return {
        ...outcome,
        stdout: stdout.text(),
        stderr: stderr.text(),
        stdoutCut: stdout.cut,
        stderrCut: stderr.cut,
        durationMs: Math.round(performance.now() - started),
      };
    },
  };
}

function environmentFor({ allowEnv, env }: ProcessRequest, own: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const spelling = (name: string): string => (windows ? name.toUpperCase() : name);
  const allowed = allowEnv?.map(spelling);
  const inherited = Object.entries(withoutRepositoryVariables(own)).filter(
    ([name]) => !withheld.test(name) && (allowed?.includes(spelling(name)) ?? true),
  );
  return { ...Object.fromEntries(inherited), ...env };
}

function start(request: ProcessRequest, env: NodeJS.ProcessEnv): ChildProcess {
  const options: SpawnOptions = { cwd: request.cwd, env, detached: !windows, windowsHide: true };
  if ('shell' in request) return spawn(request.shell, { ...options, shell: true });
  if (!windows) return spawn(request.argv[0] ?? '', request.argv.slice(1), options);
  const { file, args, isVerbatim } = windowsCall(request.argv, { cwd: request.cwd, env, isFile, read });
  return spawn(
    file,
    args,
    isVerbatim ? { ...options, argv0: `"${file}"`, windowsVerbatimArguments: true } : options,
  );
}

/** A program from the Microsoft Store is a link that cannot be followed. */
function isFile(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

const read = (path: string): string => readFileSync(path, 'utf8');

async function supervise(
  child: ChildProcess,
  { input, signal, timeoutMs }: ProcessRequest,
): Promise<ProcessOutcome> {
  const closed = new Promise(resolve => child.once('close', resolve));
  const exited = once(child, 'exit') as Promise<[code: number, signal: null] | [code: null, signal: string]>;
  const end = (): void => processTrees.end(child);
  const timers: NodeJS.Timeout[] = [];
  const after = (ms: number): Promise<undefined> =>
    new Promise(resolve => timers.push(setTimeout(() => resolve(undefined), Math.min(ms, longestTimerMs))));

  signal.addEventListener('abort', end);
  // A command may exit before it has read its input.
  child.stdin?.on('error', () => undefined).end(input);
  try {
    const exit = await Promise.race([exited, after(timeoutMs)]);
    end();
    // Timers run before reads, so give what is already in the pipes one more turn.
    await Promise.race([closed, after(drainMs).then(() => setImmediate())]);
    if (!exit) return { kind: 'timed-out' };
    return exit[0] === null ? { kind: 'killed', signal: exit[1] } : { kind: 'exited', code: exit[0] };
  } finally {
    end();
    timers.forEach(clearTimeout);
    signal.removeEventListener('abort', end);
    for (const pipe of child.stdio) pipe?.destroy();
  }
}

function failureToStart(error: unknown): ProcessOutcome {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(code)) return { kind: 'not-found' };
  if (['EACCES', 'EPERM', 'ENOEXEC', 'EFTYPE'].includes(code)) return { kind: 'not-executable' };
  throw unusableArguments('the command', error) ?? error;
}
