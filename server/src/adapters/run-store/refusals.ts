import { Refusal } from '../../core/base/refusal';
import type { Damage } from '../../core/runs/chain';
import { systemCode } from '../durable-files';

export function unknownRun(id: string): Refusal {
  return new Refusal(
    'unknown_run',
    `There is no run ${JSON.stringify(id)}. "sluice run list" shows the runs.`,
  );
}

export function damagedRun(id: string, { kind, message }: Damage): Refusal {
  return kind === 'newer-version'
    ? new Refusal('newer_version', `Run ${id} was recorded by a newer Sluice. ${message}`)
    : new Refusal('damaged_run', `Run ${id} is damaged. ${message} Set it aside and start a new run.`);
}

/** Turns the operating system's complaint into a refusal. Any other error is left as it is. */
export function writeFailure(directory: string, error: unknown): unknown {
  const code = systemCode(error);
  if (!code) return error;
  const step = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code)
    ? 'Free some disk space'
    : 'Check that it is a folder that you may write to';
  return new Refusal(
    'store_unwritable',
    `Cannot write to ${directory} (${code}). Earlier records are intact. ${step}, then try again.`,
  );
}
