import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Refusal } from '../core/base/refusal';
import { systemCode } from './durable-files';

/** Long enough to touch a hardware key or to answer an agent's dialog. */
const unattendedMs = 60_000;

export interface KeygenResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

export interface KeygenCall {
  readonly args: readonly string[];
  /** Written to the empty folder in which it runs. */
  readonly files?: Readonly<Record<string, string>>;
  readonly input?: Uint8Array;
  readonly terminal?: boolean;
}

async function run(
  folder: string,
  { args, input, terminal }: KeygenCall,
  env: NodeJS.ProcessEnv,
): Promise<KeygenResult> {
  const child = spawn('ssh-keygen', args, {
    cwd: folder,
    // Passphrases then come from the terminal or from nowhere, never from a window that nobody expects.
    env: { ...env, SSH_ASKPASS_REQUIRE: 'never', DISPLAY: undefined },
    // A session of its own has no terminal to prompt on, even when Sluice was started from one.
    ...(terminal ? {} : { detached: process.platform !== 'win32', windowsHide: true, timeout: unattendedMs }),
  });
  // It may exit without reading, and its exit code then says why.
  child.stdin.on('error', () => undefined).end(input);
  // A hardware key asks for a touch here.
  if (terminal)
    child.stderr.on('data', (chunk: Buffer) => chunk.includes('presence') && process.stderr.write(chunk));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { ok: child.exitCode === 0, stdout, stderr: child.killed ? 'no answer within a minute' : stderr };
}

/** Refuses when ssh-keygen cannot run at all. */
export async function sshKeygen(call: KeygenCall, env: NodeJS.ProcessEnv): Promise<KeygenResult> {
  const unavailable = (why: string): Refusal =>
    new Refusal(
      'ssh_keygen_unavailable',
      `Cannot run ssh-keygen (${why}). Check that OpenSSH 8.2 or later is on the PATH and that the temporary folder can be written.`,
    );
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(tmpdir(), 'sluice-ssh-'));
    for (const [name, content] of Object.entries(call.files ?? {}))
      await writeFile(join(folder, name), content, { mode: 0o600 });
    const result = await run(folder, call, env);
    if (!result.ok && /^usage: ssh-keygen/m.test(result.stderr)) throw unavailable('it is too old');
    return result;
  } catch (error) {
    const code = systemCode(error);
    throw code ? unavailable(code) : error;
  } finally {
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
