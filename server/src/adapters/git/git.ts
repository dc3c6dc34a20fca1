import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { isatty } from 'node:tty';
import { Refusal } from '../../core/base/refusal';
import { unusableArguments } from '../unusable-arguments';

export interface GitOptions {
  readonly input?: string | Buffer;
  readonly env?: NodeJS.ProcessEnv;
  /** Exit codes that are an answer and not a failure. */
  readonly allow?: readonly number[];
  /** Lets git use the network, until this signal cancels it. */
  readonly online?: AbortSignal;
}

export interface GitResult {
  readonly code: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

// Reading must not run a repository's programs, fetch, or take the lock that the user's own commit needs.
const safety = [
  '--no-optional-locks',
  '--no-replace-objects',
  '--literal-pathspecs',
  ...['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.splitIndex=false'].flatMap(setting => [
    '-c',
    setting,
  ]),
];
const offline = ['-c', 'protocol.allow=never'];

/** Runs git in one directory. */
export class Git {
  readonly directory: string;
  readonly #env: NodeJS.ProcessEnv;

  constructor(directory: string, env: NodeJS.ProcessEnv) {
    this.directory = directory;
    this.#env = { ...env, GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
  }

  /** The same git with more settings. They go through the environment, where a key may hold "=". */
  configured(settings: readonly (readonly [key: string, value: string])[]): Git {
    const first = Number(this.#env.GIT_CONFIG_COUNT ?? 0);
    const env: NodeJS.ProcessEnv = { ...this.#env, GIT_CONFIG_COUNT: String(first + settings.length) };
    for (const [index, [key, value]] of settings.entries()) {
      env[`GIT_CONFIG_KEY_${first + index}`] = key;
      env[`GIT_CONFIG_VALUE_${first + index}`] = value;
    }
    return new Git(this.directory, env);
  }

  withVariables(env: NodeJS.ProcessEnv): Git {
    return new Git(this.directory, { ...this.#env, ...env });
  }

  /** Git for another repository or worktree, which must not inherit a hook's index. */
  elsewhere(directory: string): Git {
    return new Git(directory, withoutRepositoryVariables(this.#env));
  }

  run(args: readonly string[], { input, env, allow = [], online }: GitOptions = {}): Promise<GitResult> {
    return new Promise<GitResult>((resolve, reject) => {
      const child = spawn('git', ['-C', this.directory, ...safety, ...(online ? [] : offline), ...args], {
        // Windows looks for a program in the current folder first, and that could be the repository.
        cwd: dirname(process.execPath),
        env: { ...this.#env, ...env },
        windowsHide: true,
        signal: online,
        // SSH would ask for a passphrase on the terminal that started an editor, where nobody sees it.
        detached: online !== undefined && !isatty(0) && process.platform !== 'win32',
      });
      const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
      child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
      child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
      // Git may exit before it has read its input. Its exit code says why.
      child.stdin.on('error', () => undefined).end(input);
      child.on('error', (error: NodeJS.ErrnoException) => {
        const cause =
          error.code === 'ENOENT'
            ? 'git was not found on the PATH'
            : `git would not start (${error.message})`;
        reject(
          new Refusal(
            'git_missing',
            `Sluice reads changes with git, and ${cause}. Install git 2.31 or later.`,
          ),
        );
      });
      child.on('close', (exit, signal) => {
        const result = {
          code: exit ?? -1,
          stdout: Buffer.concat(stdout),
          stderr:
            Buffer.concat(stderr).toString().trim() || (signal ? `The system ended it with ${signal}.` : ''),
        };
        if (result.code === 0 || allow.includes(result.code)) resolve(result);
        else reject(gitFailure(args, result));
      });
    }).catch((error: unknown) => {
      online?.throwIfAborted();
      throw unusableArguments(`git ${args[0] ?? ''}`, error) ?? error;
    });
  }

  /** The output without its last line end, or nothing if git printed nothing. */
  async line(args: readonly string[], options?: GitOptions): Promise<string | undefined> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, '') || undefined;
  }

  /** The fields of `-z` output, with one character for each byte. See `decodePath`. */
  async fields(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString('latin1').split('\0').slice(0, -1);
  }
}

export function gitFailure(args: readonly string[], { stderr }: GitResult): Refusal {
  return new Refusal(
    'git_failed',
    `git ${args[0] ?? ''} failed. Fix what it reports, then try again:\n${stderr}`,
  );
}

/** Input for a `-z --stdin` command, from names that `fields` gave. */
export function nulSeparated(fields: readonly string[]): Buffer {
  return Buffer.from(fields.map(field => `${field}\0`).join(''), 'latin1');
}

export function withoutRepositoryVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const local =
    /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|SHALLOW_FILE|GRAFT_FILE|IMPLICIT_WORK_TREE)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !local.test(name)));
}
