import { resolve } from 'node:path';
import { count } from '../../core/base/wording';
import { type Observed, judge } from '../../core/evidence/oracles';
import { allowedVariables, credentialNames, preflight } from '../../core/evidence/preflight';
import { redact } from '../../core/evidence/redaction';
import { caseResult } from '../../core/evidence/result';
import { denial, denialNextStep } from '../../core/formats/pilot/denylist';
import type { CaseContract, Runtime } from '../../core/model/case';
import type { CaseResult, CommandResult } from '../../core/model/evidence';
import type { ProcessResult, Processes } from '../ports/processes';
import { placesOf } from './find-program';

export interface CaseSetting {
  readonly processes: Processes;
  /** The root of the files under test. */
  readonly cwd: string;
  /** Whether there is a file or folder at an absolute path. */
  readonly exists: (path: string) => Promise<boolean>;
  /** The environment that `processes` inherits, in which to find programs and the values to mask. */
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly signal: AbortSignal;
  /** For each command. It overrides the case's own. */
  readonly timeoutSeconds?: number | undefined;
  readonly runtime?: Runtime | undefined;
}

const defaultTimeoutSeconds = 120;
/** How much of each stream the assertions can see. */
export const maxOutputBytes = 1024 * 1024;
const nothing = {
  exitCode: null,
  signal: null,
  durationMs: 0,
  stdout: '',
  stderr: '',
  stdoutCut: false,
  stderrCut: false,
};

/** Runs whatever the contract says in a shell, so it is for an explicit request in a trusted folder only. */
export async function runCase(contract: CaseContract, setting: CaseSetting): Promise<CaseResult> {
  const { processes, cwd, exists, env, signal, runtime } = setting;
  const blocked = await preflight(contract, runtime, {
    hasFixture: path => exists(resolve(cwd, path)),
    hasProgram: async name =>
      (await Promise.all(placesOf(name, setting).map(path => exists(path)))).includes(true),
    hasVariable: name => processes.has(name),
  });
  signal.throwIfAborted();
  if (blocked) return caseResult(contract, blocked);

  const seconds = setting.timeoutSeconds ?? contract.timeoutSeconds ?? defaultTimeoutSeconds;
  const allowEnv = allowedVariables(contract, runtime, Object.keys(env));
  const credentials = credentialNames(contract, runtime).flatMap(name => env[name] ?? []);
  const openView = async (shell: string): Promise<Observed> => {
    const message = denial(shell);
    if (message)
      return {
        ...nothing,
        blocked: { reason: 'unsafe_command_pattern', message, next_step: denialNextStep },
      };
    return observed(
      await processes.run({ shell, cwd, allowEnv, timeoutMs: seconds * 1000, maxOutputBytes, signal }),
      seconds,
    );
  };

  const results: CommandResult[] = [];
  for (const command of contract.commands) {
    const result = await redact(judge(command, await openView(command.run)), credentials);
    results.push(result);
    if (result.status !== 'PASS') break;
  }
  return caseResult(contract, results);
}

export function observed(result: ProcessResult, seconds: number): Observed {
  const base = { ...result, exitCode: null, signal: null, blocked: null };
  switch (result.kind) {
    case 'exited':
      return { ...base, exitCode: result.code };
    case 'killed':
      return { ...base, signal: result.signal };
    case 'timed-out': {
      const message = `The command was stopped after ${count(seconds, 'second')}.`;
      const next_step = 'Find what it waits for, or raise "timeout_seconds".';
      return { ...base, blocked: { reason: 'command_timeout', message, next_step } };
    }
    case 'not-found':
    case 'not-executable': {
      const next_step = 'Check that /bin/sh, or cmd.exe on Windows, can be run.';
      return {
        ...base,
        blocked: { reason: 'executable_not_found', message: 'The shell did not start.', next_step },
      };
    }
  }
}
