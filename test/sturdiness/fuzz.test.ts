// SLUICE_FUZZ=N tries N texts for each reader, and longer ones. SLUICE_SEED tries others.
import assert from 'node:assert/strict';
import { Script, createContext } from 'node:vm';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../server/src/core/base/refusal';
import { damaged, damages } from './damage';
import { readers, spansIn } from './readers';

const isLong = process.env.SLUICE_FUZZ !== undefined;
const numRuns = Number(process.env.SLUICE_FUZZ ?? 50);
const longest = isLong ? 200_000 : 2000;

// A test's own time-out cannot interrupt a loop or a regular expression. This one can.
const [script, context] = [new Script('work()'), createContext()];
const unlessStalled = work => script.runInContext(Object.assign(context, { work }), { timeout: 30_000 });

async function expectSturdy({ read, mayRefuse }, text, path?) {
  try {
    for (const { start, end } of spansIn(await unlessStalled(() => read(text, path)), path))
      assert(0 <= start && start <= end && end <= text.length, `${start} to ${end} is not in the text.`);
  } catch (error) {
    if (mayRefuse && error instanceof Refusal) return;
    throw new Error(`At ${path ?? 'any path'}: ${JSON.stringify(text).slice(0, 3000)}`, { cause: error });
  }
}

test.each(readers)(
  '$name: no damage makes it throw, stall or point outside the text',
  { timeout: isLong ? 0 : undefined },
  async reader => {
    const samples = reader.samples();
    expect(samples, 'Add a text that it reads to samples.ts.').not.toEqual([]);
    for (const { text, path } of samples) await expectSturdy({ ...reader, mayRefuse: false }, text, path);
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...samples), damages(longest), ({ text, path }, damage) =>
        expectSturdy(reader, damaged(text, damage), path),
      ),
      { numRuns },
    );
  },
);

// The smallest texts of each kind of fault that a long run has found.
test.each([
  ['config', '.sluice/config.json', '/*'],
  ['config', '.sluice/config.json', '{"exclude": [/*'],
  ['cursor', 'a.mdc', '\uFEFF\uFEFF---\nglobs: a\n---\n'],
])('%s at %s: %j', (name, path, text) =>
  expectSturdy(
    readers.find(reader => reader.name === name),
    text,
    path,
  ),
);
