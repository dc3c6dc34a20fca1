import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { after, afterEach, before } from 'mocha';
import { createSample, outputFolder } from '../project.js';
import { openWorkbench } from '../workbench.js';

/** Waits for a state outside the window, such as a file's. */
export async function until(read, expected) {
  const deadline = Date.now() + 60_000;
  while (!isDeepStrictEqual(read(), expected) && Date.now() < deadline) await setTimeout(200);
  assert.deepEqual(read(), expected);
}

/**
 * Gives the enclosing `describe` a fresh sample and window, as `bench` and `folder` of the result.
 * `prepare(folder)` runs before the window opens, and may return options for `openWorkbench`.
 */
export function useWorkbench({ prepare, ...options } = {}) {
  const fixture = {};
  let sample;

  before('open the workbench', async function () {
    sample = createSample();
    fixture.folder = sample.path;
    const all = { folder: sample.path, ...options, ...(await prepare?.(sample.path)) };
    // Trust is a flag of the server, so Restricted Mode cannot use the shared one.
    const host = all.trusted === false ? { vsix: this.vsix } : { server: this.server };
    fixture.bench = await openWorkbench({ ...all, ...host });
  });

  afterEach('photograph a failure', async function () {
    if (this.currentTest.state !== 'failed') return;
    const path = join(outputFolder, 'failures', `${this.currentTest.fullTitle().replace(/\W+/g, '-')}.png`);
    await fixture.bench.page.screenshot({ path });
    console.log(`      The window at the failure: ${path}`);
  });

  after('close the workbench', async () => {
    await fixture.bench?.close();
    sample?.remove();
  });

  return fixture;
}
