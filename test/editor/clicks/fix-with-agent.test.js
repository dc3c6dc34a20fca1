import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { dropReport, sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

const [overRefund] = sampleReview.findings;
const settings = { 'javascript.validate.enable': false };

/** It reports the over-refund, until it is shown the guard that the route gains. */
const reviewer = `const fs = require('node:fs');
const prompt = fs.readFileSync(0, 'utf8');
const report = ${JSON.stringify({ ...sampleReview, findings: [overRefund] })};
const id = /^- (\\w+), from /m.exec(prompt)?.[1];
const fixed = { ...report, findings: [], fixed_findings: [{ id, file: 'src/routes.js', line: 34 }] };
const undecided = { verdict: 'undecided', reason: 'It is not clear.', quotes: [] };
const isCheck = prompt.startsWith('# Sluice blocker check');
if (!isCheck) fs.writeFileSync(__filename + '.brief', prompt);
console.log(JSON.stringify(isCheck ? undecided : prompt.includes('Already refunded') ? fixed : report));`;

describe('from a finding to its fix, with no chat', () => {
  const window = useWorkbench({
    prepare(folder) {
      const script = join(folder, '../reviewer.cjs');
      writeFileSync(script, reviewer);
      const command = { 'sluice.reviewer.kind': 'command', 'sluice.reviewer.command': `node '${script}'` };
      return { settings: { ...settings, ...command } };
    },
  });

  it('copies the blockers, and reviews only the other file that the fix is in', async () => {
    const { bench, folder } = window;
    const { page } = bench;
    const pane = page.locator('.pane', { has: page.getByRole('heading', { name: 'Decision' }) });
    await bench.click(page.locator('.statusbar').getByText('rules · Unchecked'));
    await bench.click(pane.getByRole('button', { name: 'Run Checks, With or Without a Model' }));
    await pane.getByText('a finding blocks this change').waitFor();
    await pane.getByText('Ask your agent').press('Enter');
    await page.locator('.notification-toast').getByText('Copied the prompt.').waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /Place: src\/money\.js:16\n/);
    await bench.screenshot(join(outputFolder, 'fix-copied.png'));

    const routes = join(folder, 'src/routes.js');
    const guard =
      "  if (cents > order.totalCents - order.refundedCents) return badRequest('Already refunded.');\n";
    writeFileSync(routes, readFileSync(routes, 'utf8').replace('  if (!canRefund', `${guard}$&`));
    await pane.getByText('from before your edits').waitFor();
    await bench.screenshot(join(outputFolder, 'fix-elsewhere.png'));
    await pane.getByRole('button', { name: 'Review Again' }).press('Enter');
    await pane.getByText('A person must read and approve').waitFor();
    const brief = readFileSync(join(folder, '../reviewer.cjs.brief'), 'utf8');
    assert.match(brief, /Already refunded/);
    assert.doesNotMatch(brief, /ALTER TABLE/i);
  });
});

describe('from a finding to its fix, in the chat', () => {
  const window = useWorkbench({ settings: { ...settings, 'chat.disableAIFeatures': false } });

  it('fills the input from a thread, and sends nothing', async () => {
    const { bench, folder } = window;
    const { page } = bench;
    const input = page.locator('.interactive-input-part .view-lines');
    const row = name => page.getByRole('tree', { name: 'Findings' }).getByRole('treeitem', { name });
    await bench.click(page.locator('.statusbar').getByText('rules · Unchecked'));
    dropReport(folder, 'review.json', sampleReview);
    await bench.click(row(/Earlier refunds/));
    await page.locator('.review-widget').getByRole('button', { name: 'Fix with Agent' }).press('Enter');
    await input
      .getByText(/Do\snot\sdismiss|Fix\sthis\sfinding/)
      .first()
      .waitFor();
    await page.locator('.statusbar').getByText('The prompt is in Chat.').waitFor();
    await bench.screenshot(join(outputFolder, 'fix-chat.png'));
    assert.equal(await page.locator('.interactive-request').count(), 0);
  });
});
