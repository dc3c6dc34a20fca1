import { byCodeUnit } from '../../../core/base/collections';
import type { StartedRun } from '../../../core/runs/run';

/** The seconds are null when nothing was approved. */
export interface ApprovalTime {
  readonly sample_size: number;
  readonly median_seconds: number | null;
  readonly shortest_seconds: number | null;
  readonly longest_seconds: number | null;
}

/**
 * A branch's clock starts with its first run and stops at an approval to integrate. Its next run starts it again.
 * An approval counts if it falls in the period, however long before that its clock started.
 */
export function approvalTime(runs: readonly StartedRun[], since: string): ApprovalTime {
  const moments = runs.flatMap(run => {
    const { branch, change_digest, time: began } = run.started;
    const approved = run.unrevoked('approved').find(({ approval }) => approval.purpose === 'integrate');
    // Runs on a detached HEAD have nothing in common but their bytes.
    const clock = branch ?? change_digest;
    const start = { clock, began, time: began, isApproval: false };
    return approved ? [start, { ...start, time: approved.time, isApproval: true }] : [start];
  });

  const running = new Map<string, string>();
  const waits: number[] = [];
  for (const { clock, began, time, isApproval } of moments.sort((left, right) =>
    byCodeUnit(left.time, right.time),
  )) {
    const start = running.get(clock) ?? began;
    if (!isApproval) running.set(clock, start);
    else {
      running.delete(clock);
      if (time >= since) waits.push(Math.max(0, Math.round((Date.parse(time) - Date.parse(start)) / 1000)));
    }
  }

  waits.sort((left, right) => left - right);
  const [lower, upper] = [waits[Math.ceil(waits.length / 2) - 1], waits[Math.floor(waits.length / 2)]];
  return {
    sample_size: waits.length,
    median_seconds: lower === undefined || upper === undefined ? null : (lower + upper) / 2,
    shortest_seconds: waits[0] ?? null,
    longest_seconds: waits.at(-1) ?? null,
  };
}
