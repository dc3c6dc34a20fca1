import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli, outputFolder } from '../project.js';
import { useWorkbench } from './support.js';

const source = 'src/money.js';

describe('line coverage in the editor', () => {
  const run = (program, ...args) => execFileSync(program, args, { cwd: window.folder, stdio: 'pipe' });
  let firstAdded;
  const window = useWorkbench({
    prepare(folder) {
      rmSync(join(folder, '.sluice'), { recursive: true });
      run(process.execPath, cli, 'init');
      run('git', 'add', '--all');
      run('git', 'commit', '--message', 'Measure the tests');
      firstAdded = readFileSync(join(folder, source), 'utf8').split('\n').length;
      appendFileSync(join(folder, source), 'if (process.env.SHOP_CLOSED) {\n  process.exitCode = 1;\n}\n');
    },
  });
  const missed = () => window.bench.page.locator('.line-numbers.coverage-deco-miss');
  const marked = () => missed().first().waitFor();
  const unmarked = () =>
    window.bench.page.locator('.coverage-deco-gutter').first().waitFor({ state: 'detached' });

  it('marks the changed lines that a run in the terminal never reached', async () => {
    await window.bench.openFile(source);
    await window.bench.page.locator('.activitybar .codicon-test-view-icon').waitFor();
    run(process.execPath, cli, 'verify');
    await marked();
    assert.deepEqual((await missed().allTextContents()).map(Number).sort(), [firstAdded + 1, firstAdded + 2]);
    await window.bench.screenshot(join(outputFolder, 'line-coverage.png'));
  });

  it('has them in a window that has just started', async () => {
    await window.bench.reload();
    await window.bench.openFile(source);
    await marked();
  });

  it('drops the marks at an edit, and has them again once it is undone', async () => {
    await window.bench.openFile(source);
    await window.bench.page.keyboard.type(' ');
    await unmarked();
    await window.bench.command('File: Revert File');
    await marked();
  });

  it('drops them when another file changes on disk, and has them after a run from the editor', async () => {
    writeFileSync(join(window.folder, 'docs/more.md'), 'More.\n');
    await unmarked();
    await window.bench.command('Test: Run All Tests');
    await marked();
  });
});
