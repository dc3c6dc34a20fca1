import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const local = path => fileURLToPath(new URL(path, import.meta.url));
export const cli = local('../../dist/sluice.js');

export function percentile(values, share) {
  return values.toSorted((left, right) => left - right)[Math.floor((values.length - 1) * share)];
}

export const median = values => percentile(values, 0.5);

export function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Runs a program to its end. A failure stops the benchmark, since a command that fails early looks fast. */
export function run(cwd, [program, ...args], { allow = [0], env, input } = {}) {
  const result = spawnSync(program, args, {
    cwd,
    input,
    env: { ...process.env, ...env },
    maxBuffer: Infinity,
  });
  if (!allow.includes(result.status)) {
    throw new Error(
      `${[program, ...args].join(' ')} exited with ${result.status}: ${result.stderr}${result.stdout}`.slice(
        0,
        2000,
      ),
    );
  }
  return result;
}

export const sluice = (cwd, args, options) => run(cwd, [process.execPath, cli, ...args], options);

/** The medians of two measurements. They take turns, so that a busy spell slows both alike. */
export function sideBySide(rounds, ours, baseline) {
  // The first round fills the disk cache, and is not counted.
  const samples = Array.from({ length: rounds + 1 }, () => [ours(), baseline()]).slice(1);
  return {
    ours: median(samples.map(([value]) => value)),
    baseline: median(samples.map(([, value]) => value)),
  };
}

export const share = (part, whole) => `${part} of ${whole} (${Math.round((100 * part) / whole)}%)`;

export function printTarget(figure, value, target, isMet) {
  console.log(`| ${figure} | ${value} | ${target}, ${isMet ? 'met' : 'missed'} |`);
}
