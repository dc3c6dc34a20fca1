import { describe, it } from 'mocha';
import { nameReviewer } from './sample-review.js';
import { useWorkbench } from './support.js';

describe('the walkthrough', () => {
  const window = useWorkbench({
    prepare: nameReviewer,
    settings: { 'javascript.validate.enable': false },
  });
  const status = text => window.bench.page.locator('.statusbar').getByText(`rules · ${text}`).waitFor();
  const step = id => window.bench.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
  const isDone = id => step(id).locator('.codicon.complete').waitFor();
  const press = (id, name) => window.bench.click(step(id).getByRole('button', { name, exact: true }));
  const listed = text => window.bench.page.locator('.quick-input-list').getByText(text).first();
  const show = id => window.bench.click(step(id).locator('.step-title'));

  async function giveReason(reason) {
    await window.bench.page.getByPlaceholder('Reason').fill(reason);
    await window.bench.page.getByPlaceholder('Reason').press('Enter');
  }

  it('previews the sample, and notices an edit to its rule', async () => {
    const { bench } = window;
    await status('Unchecked');
    await bench.command('Welcome: Open Walkthrough...');
    await bench.page.getByPlaceholder('Select a walkthrough').fill('Sluice');
    await bench.click(listed('Get Started with Sluice'));
    await show('preview');
    await press('preview', 'Show the Preview');
    await isDone('preview');

    await show('rule');
    await press('rule', 'Open the Pack');
    await bench.click(listed('perspectives.json'));
    await bench.page.getByText('Fires on 1 changed file').first().waitFor();
    await bench.goTo(15, 30);
    await bench.page.keyboard.insertText('$(zap)');
    await bench.page.getByText(/Does not fire.*\(zap\)money/).waitFor();
    await isDone('rule');
    await bench.command('View: Revert and Close Editor');
  });

  it('leads from a review with no model to an approval', async () => {
    const { bench } = window;
    await show('findings');
    await press('findings', 'Review Changes');
    await bench.pick('No model');
    await status('Needs approval');
    await bench.page.locator('.notifications-toasts').getByText('No model reviewed').waitFor();
    await bench.command('Notifications: Clear All Notifications');
    await press('findings', 'Import Report…');
    await bench.click(listed('example-review.json'));
    await status('Blocked');
    await bench.page.getByRole('treeitem', { name: 'money.js:16' }).first().waitFor();
    await press('findings', 'Go to Next Finding');
    await bench.page.locator('.review-widget').getByText('Earlier refunds').waitFor();

    await show('approve');
    await isDone('findings');
    for (const message of ['Earlier refunds', 'Any signed-in']) {
      await step('approve').getByText('waive', { exact: true }).click();
      await bench.click(listed(message));
      await giveReason('Behind a flag.');
      await bench.page.getByRole('treeitem', { name: new RegExp(`^${message}.*Waived`) }).waitFor();
    }
    await press('approve', 'Read and Approve…');
    await bench.page.locator('.multiDiffEntry').getByText('refunded_cents').first().waitFor();
    await bench.page
      .locator('.editor-actions')
      .getByRole('button', { name: /^Approve Run/ })
      .click();
    await giveReason('The migration can be undone.');
    await bench.click(bench.page.locator('.monaco-dialog-box').getByRole('button', { name: 'Approve' }));
    await status('Approved');
    await bench.page
      .getByRole('tab', { name: /^Walkthrough|^Welcome/ })
      .first()
      .click();
    await isDone('approve');
  });
});
