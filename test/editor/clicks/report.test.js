import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli } from '../project.js';
import { nameReviewer } from './sample-review.js';
import { useWorkbench } from './support.js';

const message = '<script>alert(1)</script> 返金額が合計を超えます。';
const review = {
  reviewer: { name: 'reader' },
  findings: [{ perspective_id: 'SHOP-01', priority: 'P2', file: 'src/money.js', line: 3, message }],
  unproven_scope: [],
  overclaim_findings: [],
  worker_claimed_evidence_level: null,
};

describe('the report', () => {
  const window = useWorkbench({
    prepare(cwd) {
      nameReviewer(cwd);
      execFileSync(process.execPath, [cli, 'findings', 'import', '-'], {
        cwd,
        input: JSON.stringify(review),
      });
    },
  });
  const page = () => window.bench.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');

  it('opens from the palette with a finding as text, and links to a styled trend', async () => {
    await window.bench.page.locator('.statusbar').getByText(/Cliff/).waitFor();
    await window.bench.command('Sluice: Show Report');
    await page().getByText(message).waitFor();
    await page().getByRole('link', { name: 'Trend' }).click();
    const bar = page()
      .getByRole('row', { name: /SHOP-01 no data/ })
      .locator('svg');
    assert.equal((await bar.boundingBox()).height, 10);
  });

  it("opens from a run's row, in the same panel", async () => {
    const { bench } = window;
    await bench.page.locator('.statusbar').getByText('· Unchecked').waitFor();
    await bench.command('Sluice: Focus on Runs View');
    await bench.pressOn(bench.page.getByRole('treeitem', { name: /^Open run, / }), 'Show Report');
    await page().getByText(message).waitFor();
    assert.equal(await bench.page.getByRole('tab', { name: /^(Run \w{6}|Review trend):/ }).count(), 1);
  });

  it('has its run set aside once that is damaged', async () => {
    const { bench, folder } = window;
    const runs = join(folder, '.git/sluice/runs');
    const run = readdirSync(runs).find(name => /^\d/.test(name));
    writeFileSync(join(runs, run, 'events.jsonl'), 'Not an event.\n');
    await bench.page
      .getByRole('tree', { name: 'Runs' })
      .getByRole('treeitem', { name: /^Damaged/ })
      .waitFor();
    await bench.command('Sluice: Set Damaged Run Aside…');
    await bench.pick(run);
    await bench.click(bench.page.getByRole('dialog').getByRole('button', { name: 'Set Aside' }));
    await bench.page.locator('.notifications-toasts').getByText('The run no longer counts').waitFor();
    assert.ok(!existsSync(join(runs, run)));
  });
});
