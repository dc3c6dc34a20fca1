import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { connectAgent } from '../../support/mcp-client.js';
import { cli } from '../project.js';
import { sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

describe('reviews, agents and the Testing view', () => {
  const window = useWorkbench({ settings: { 'chat.disableAIFeatures': false } });
  const page = () => window.bench.page;
  const toast = text => page().locator('.notification-toast').filter({ hasText: text });
  const row = name => page().getByRole('treeitem', { name }).first();

  async function asAgent(work) {
    const { client, call } = await connectAgent(cli, window.folder);
    await work(call).finally(() => client.close());
  }

  const runByClick = name => window.bench.pressOn(row(name), 'Run Test');

  it('runs cases by click, and marks their results outdated on an edit', async () => {
    const { bench, folder } = window;
    await page().locator('.activitybar .codicon-test-view-icon').waitFor();
    await bench.command('Testing: Focus on Test Explorer View');
    await bench.click(row(/^sample/).locator('.monaco-tl-twistie.collapsible'), { altKey: true });
    await runByClick(/^An order is totalled/);
    await row(/^An order is totalled.* \(Passed\)/).waitFor();
    await runByClick(/^A customer places/);
    await row(/^A customer places.* \(Errored\)/).waitFor();

    const path = join(folder, '.sluice/cases/order-total.yaml');
    const text = readFileSync(path, 'utf8');
    const outdated = row(/^An order is totalled/).locator('.retired');
    assert.equal(await outdated.count(), 0);
    writeFileSync(path, text.replace('known sku', 'a yacht'));
    await outdated.waitFor();
    await runByClick(/^An order is totalled/);
    await row(/^An order is totalled.* \(Failed\)/).waitFor();
    await page().getByText('does not contain the expected text').first().waitFor();
    writeFileSync(path, text);
  });

  it('asks for a reviewer once, has a waiting plan approved, and reviews with a command', async () => {
    const { bench, folder } = window;
    execFileSync('git', ['config', 'user.email', 'lead@example.test'], { cwd: folder });
    const script = join(folder, '../reviewer.cjs');
    const report = { ...sampleReview, findings: [{ ...sampleReview.findings[1], priority: 'P2' }] };
    writeFileSync(script, `console.log(${JSON.stringify(JSON.stringify(report))});`);
    await asAgent(call =>
      call('submit_plan', { plan: { riskLevel: 'Cliff', questions: ['Refund in part?'] } }),
    );

    await bench.command('Sluice: Focus on Review View');
    const has = page().getByText('Review', { exact: true });
    await bench.pressOn(page().locator('.pane-header').filter({ has }), 'Review Changes');
    await bench.pick('A command…');
    await bench.answer('reads the brief', `node '${script}'`);
    await bench.click(toast('plan waits').getByRole('button', { name: 'Read the Plan…' }));
    await bench.answer('Why may this plan', 'Yes, in part.');
    await bench.click(page().getByRole('dialog').getByRole('button', { name: 'Approve', exact: true }));
    await toast('Needs approval: 1 finding, 0 blocking. Checks passed: 3 of 3.').waitFor();
    await row(/Any signed-in customer/).waitFor();
  });

  it("shows an MCP client's findings inline, and offers the server to the editor", async () => {
    const { bench } = window;
    await bench.openFile('src/money.js');
    await bench.command('Sluice: Copy Brief');
    await toast(/Copied the brief: \d files, about [\d,]+ tokens/).waitFor();
    const copied = await page().evaluate(() => navigator.clipboard.readText());
    await asAgent(async call => {
      assert.equal((await call('preview')).risk_level, 'Cliff');
      assert.equal((await call('brief')).parts[0].prompt, copied);
      await call('submit_findings', { report: sampleReview });
    });
    await page().locator('.editor-instance .squiggly-error').first().waitFor();
    await row(/Earlier refunds are not counted/).waitFor();
    await bench.command('MCP: List Servers');
    await page().locator('.quick-input-list').getByText('Sluice', { exact: true }).first().waitFor();
    await bench.pick('Sluice');
    await bench.pick('Start Server');
    await page()
      .getByText(/Discovered\s\d+\stools/)
      .waitFor();
  });
});
