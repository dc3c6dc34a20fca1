import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli, outputFolder } from '../project.js';
import { dropReport, sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

describe('rows in a side bar of 300 pixels', () => {
  const window = useWorkbench({
    prepare(folder) {
      dropReport(folder, 'review.json', { ...sampleReview, unproven_scope: ['Two refunds at once.'] });
      execFileSync(process.execPath, [cli, 'verify'], { cwd: folder, stdio: 'pipe' });
    },
  });
  const row = name => window.bench.page.locator('.part.sidebar').getByRole('treeitem', { name }).first();
  const photograph = name => window.bench.screenshot(join(outputFolder, `narrow-${name}.png`));

  /** Waits until some row has these words before its edge. */
  const reads = words =>
    window.bench.page.waitForFunction(wanted => {
      const { document } = globalThis;
      const nodes = document.createTreeWalker(document.querySelector('.part.sidebar'), 4);
      while (nodes.nextNode()) {
        const node = nodes.currentNode;
        const [found, label] = [
          new RegExp(wanted).exec(node.data),
          node.parentElement.closest('.monaco-icon-label'),
        ];
        if (!found || !label) continue;
        const range = document.createRange();
        range.setEnd(node, found.index + found[0].length);
        range.setStart(node, found.index);
        const edge = Math.min(label.getBoundingClientRect().right, 48 + 300);
        if (range.getBoundingClientRect().right <= edge) return true;
      }
      return false;
    }, words.source);

  it('say what is not proved, what was left out, and which run it is', async () => {
    const { bench } = window;
    await bench.click(bench.page.locator('.statusbar').getByText('rules · Blocked'));
    for (const heading of [/^Risk/, /^Rules that fire/, /^Not proved/]) await bench.click(row(heading));
    await row('Not proved, 2').waitFor();
    await reads(/Two refunds at once/);
    await reads(/That the units work/);
    await bench.click(row(/^What to test/));
    await reads(/Left out/);
    await photograph('gaps');
    await bench.command('Sluice: Focus on Runs View');
    await reads(/^[0-9a-f]{6} ·/);
  });

  it("give a pack's typo with its correction", async () => {
    const pack = join(window.folder, '.sluice/perspectives.json');
    writeFileSync(pack, readFileSync(pack, 'utf8').replace('trigger_paths', 'triger_paths'));
    await reads(/"triger_paths" is not/);
    await reads(/Did you mean "trigger_paths"/);
    await window.bench.click(row(/^Rules that fire/));
    await reads(/Some may be missing/);
    await reads(/^perspectives.json is edited/);
    await photograph('typo');
  });
});
