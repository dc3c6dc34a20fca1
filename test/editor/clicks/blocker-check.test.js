import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

const [overRefund, anyCustomer] = sampleReview.findings;
const missingOrder = {
  ...overRefund,
  message: 'A refund of an order that does not exist throws.',
  violated_invariant: 'An unknown order gives 404.',
  affected_path: 'POST /orders/999/refunds',
  evidence: null,
  suggested_replacement: null,
};
const markup = '[a](command:sluice.refresh) <b>c</b>';
const replies = {
  review: { ...sampleReview, findings: [missingOrder, anyCustomer] },
  refuted: {
    verdict: 'unreachable',
    reason: `The only caller answers 404 first. ${markup}`,
    quotes: [
      {
        path: 'src/routes.js',
        side: 'new',
        line: 32,
        code: 'const order = orders.get(id);\nif (!order) return notFound;',
      },
    ],
  },
  confirmed: {
    verdict: 'confirmed',
    reason: 'The route never passes the customer on.',
    quotes: [
      { path: 'src/routes.js', side: 'new', line: 12, code: 'return refundOrder(orders, id, body?.cents);' },
    ],
  },
};

describe("a reviewer's checked blockers", () => {
  const window = useWorkbench();

  it('show the verdict and its code in their threads, as plain text', async () => {
    const { bench, folder } = window;
    const script = join(folder, '../reviewer.cjs');
    writeFileSync(
      script,
      `const prompt = require('node:fs').readFileSync(0, 'utf8');
      const kind = !prompt.startsWith('# Sluice blocker check') ? 'review' : prompt.includes('/999/') ? 'refuted' : 'confirmed';
      console.log(JSON.stringify(${JSON.stringify(replies)}[kind]));`,
    );
    await bench.click(bench.page.locator('.statusbar').getByText('rules · Unchecked'));
    await bench.command('Sluice: Review Changes');
    await bench.pick('A command…');
    await bench.answer('reads the brief', `node '${script}'`);
    await bench.page.locator('.notification-toast').filter({ hasText: '2 findings, 1 blocking' }).waitFor();

    const row = name => bench.page.getByRole('tree', { name: 'Findings' }).getByRole('treeitem', { name });
    const thread = bench.page.locator('.review-widget:visible');
    await bench.click(row(/does not exist.*Refuted/));
    await thread.getByText(markup).waitFor();
    await thread
      .locator('.comment-body')
      .getByText(/if\s\(!order\)\sreturn\snotFound;/)
      .waitFor();
    assert.equal(await thread.locator('.comment-body').locator('a, b').count(), 0);
    await bench.screenshot(join(outputFolder, 'refuted-blocker.png'));

    await bench.click(row(/Any signed-in.*Confirmed/));
    await thread.getByText('The route never passes the customer on.').waitFor();
    await bench.screenshot(join(outputFolder, 'confirmed-blocker.png'));
  });
});
