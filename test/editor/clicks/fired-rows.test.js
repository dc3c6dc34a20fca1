import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { useWorkbench } from './support.js';

const worker = `package jobs

// Count records one finished job.
func Count(name string) {
\tcheck(name)
\tmu.Lock()
\tdone[name]++
}
`;

describe('a fired row', () => {
  const window = useWorkbench({
    prepare(folder) {
      writeFileSync(join(folder, 'worker.go'), worker);
      writeFileSync(join(folder, 'legacy.py'), 'import time\n\n\ndef export_all():\n    pass\n');
      for (const args of [
        ['add', '--all'],
        ['commit', '--message', 'Count jobs'],
      ])
        execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
      writeFileSync(join(folder, 'worker.go'), worker.replace('\tmu.Lock()\n', ''));
      rmSync(join(folder, 'legacy.py'));
    },
  });
  const row = name =>
    window.bench.page.locator('.part.sidebar').getByRole('treeitem').filter({ hasText: name }).first();
  async function expectCursor(file, position) {
    await window.bench.page.locator('.tab.active', { hasText: file }).waitFor();
    await window.bench.page.locator('[id="status.editor.selection"]', { hasText: position }).waitFor();
  }

  it('says why, and opens that line', async () => {
    await window.bench.page.locator('.statusbar').getByText('· Allowed').waitFor();
    await window.bench.command('Sluice: Focus on Review View');
    await row(/On any change: .*Correctness/).waitFor();
    await window.bench.click(row(/Concurrency: mu\.Lock\(\) removed.*worker\.go:6/));
    await expectCursor('worker.go', 'Ln 6,');
  });

  it('follows an edit that is not saved', async () => {
    const { bench } = window;
    await bench.openFile('worker.go');
    await bench.goTo(5);
    await bench.page.keyboard.press('End');
    await bench.page.keyboard.type('\nos.Getenv(name)');
    await row(/Concurrency.*worker\.go:6/).waitFor();
    await bench.goTo(1);
    await bench.click(row(/Configuration: os\.Getenv added.*worker\.go:6/));
    await expectCursor('worker.go', /Ln 6,.*9 selected/);
    await bench.screenshot(join(outputFolder, 'fired-rows.png'));
    await bench.command('View: Revert and Close Editor');
    await row('Configuration:').waitFor({ state: 'detached' });
  });

  it('opens a deleted file as it was', async () => {
    await window.bench.click(row(/Compatibility: export_all removed from the API.*legacy\.py:4/));
    await expectCursor('legacy.py', 'Ln 4,');
  });

  it('is beside the functions that changed, which open too', async () => {
    await window.bench.click(row(/^worker\.goCount/).locator('.monaco-tl-twistie'));
    await window.bench.click(row(/^Count$/));
    await expectCursor('worker.go', 'Ln 6,');
  });

  it('opens the staged version in the staged scope', async () => {
    const { bench, folder } = window;
    execFileSync('git', ['add', 'worker.go'], { cwd: folder, stdio: 'pipe' });
    writeFileSync(join(folder, 'worker.go'), `// Not staged\n${worker}`);
    await bench.command('View: Close All Editors');
    await bench.command('Sluice: Choose Scope…');
    await bench.pick('Staged changes');
    await row(/Risk: .*1 file/).waitFor();
    await bench.click(row(/Concurrency.*worker\.go:6/));
    await expectCursor('worker.go', 'Ln 6,');
    await bench.page
      .locator('.monaco-editor[data-uri^="sluice-stored"]', { hasText: 'done[name]' })
      .waitFor();
  });
});
