import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { normalizeSpawnCommand } from 'tinyexec';
import type { ProcessOutcome, ProcessRequest, Processes } from '../app/ports/processes';
import { Refusal } from '../core/base/refusal';
import { CappedOutput } from './capped-output';
import { withoutRepositoryVariables } from './git/git';
import { ProcessTrees } from './process-trees';
import { unusableArguments } from './unusable-arguments';

const withheld = /^(ELECTRON_RUN_AS_NODE|SLUICE_(.*_)?(KEY|TOKEN))$/i;
const windows = process.platform === 'win32';
/** How long the pipes may stay open after the command has ended. Only a daemon holds them longer. */
const drainMs = 500;
/** A longer delay overflows Node's timers, which then fire at once. */
const longestTimerMs = 2 ** 31 - 1;

export function nodeProcesses(env: NodeJS.ProcessEnv): Processes {
  const trees = new ProcessTrees();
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
        const child = start(request, environmentFor(request, env));
        child.stdout?.on('data', (chunk: Buffer) => stdout.add(chunk));
        child.stderr?.on('data', (chunk: Buffer) => stderr.add(chunk));
        outcome = await supervise(child, request, trees);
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
  const [program = '', ...args] = request.argv;
  // On Windows this sends a `.cmd` shim through cmd.exe, with its arguments escaped.
  const call = normalizeSpawnCommand(program, args, options);
  // A program that it could not find goes there too, as `""name" ..."`, and would only seem to exit 1.
  if (call.options.windowsVerbatimArguments && !isAbsolute(call.args.at(-1)?.slice(2) ?? '')) {
    throw Object.assign(new Error(`${program} was not found.`), { code: 'ENOENT' });
  }
  return spawn(call.command, call.args, call.options);
}

async function supervise(
  child: ChildProcess,
  { input, signal, timeoutMs }: ProcessRequest,
  trees: ProcessTrees,
): Promise<ProcessOutcome> {
  const closed = new Promise(resolve => child.once('close', resolve));
  const exited = once(child, 'exit') as Promise<[code: number, signal: null] | [code: null, signal: string]>;
  const end = (): void => trees.end(child);
  const timers: NodeJS.Timeout[] = [];
  const after = (ms: number): Promise<undefined> =>
    new Promise(resolve => timers.push(setTimeout(() => resolve(undefined), Math.min(ms, longestTimerMs))));

  trees.add(child);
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
