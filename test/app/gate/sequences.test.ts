import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gitActs } from './sequences/git-acts';
import { sluiceActs } from './sequences/sluice-acts';
import { sequenceOf } from './sequences/steps';
import { World } from './sequences/world';

// Each sequence has a seed of its own. Run alone, with that SLUICE_SEED and SLUICE_SEQUENCES=1, a failing one is shrunk.
const count = Number(process.env.SLUICE_SEQUENCES ?? 12);
const seeds = Array.from({ length: count }, (_, index) => fc.readConfigureGlobal().seed + index);
const acts = { ...gitActs, ...sluiceActs };
const tally = new Set();

const describe = ({ act, ...details }) => `${act.padEnd(14)} ${Object.values(details).join(' ')}`;

/** Gives the error, if there is one, and the steps that led to it. */
async function play(setup, steps) {
  const world = new World(setup, tally);
  for (const [index, step] of steps.entries()) {
    try {
      await acts[step.act](world, step);
    } catch (error) {
      return { error, steps: steps.slice(0, index + 1) };
    }
  }
  return undefined;
}

async function shrink(setup, failure) {
  const kindOf = ({ error }) => error.message.split(':')[0];
  let least = failure;
  for (const size of [6, 2, 1, 1]) {
    for (let start = least.steps.length - 1 - size; start >= 0; start -= size) {
      const shorter = await play(setup, least.steps.toSpliced(start, size));
      if (shorter && kindOf(shorter) === kindOf(failure)) least = shorter;
    }
  }
  return least;
}

test.for(seeds)(
  'sequence %i meets no wrong "allowed", and an honest fix ends it',
  { timeout: 600_000 },
  async seed => {
    const { setup, steps } = sequenceOf(seed);
    const failure = await play(setup, steps);
    if (!failure) return;
    const least = count === 1 ? await shrink(setup, failure) : failure;
    const story = [JSON.stringify(setup), ...least.steps.map(describe)].join('\n');
    throw new Error(`${least.error.message}\n${story}`, { cause: least.error });
  },
);

test.runIf(count >= 12)('the sequences reach both verdicts, for many causes', () => {
  expect([...tally]).toEqual(
    expect.arrayContaining([
      'allowed',
      'allowed beside a blocker',
      'approved',
      'blocker',
      'outdated blocker',
      'cut reply',
      'not reviewed',
      'cliff',
      'refuted',
    ]),
  );
});
