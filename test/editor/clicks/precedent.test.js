import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { dropReport, nameReviewer, sampleReview } from './sample-review.js';
import { until, useWorkbench } from './support.js';

describe('a precedent', () => {
  const window = useWorkbench({
    settings: { 'javascript.validate.enable': false },
    prepare(folder) {
      nameReviewer(folder);
      dropReport(folder, 'review.json', sampleReview);
    },
  });

  it('is recorded from a thread, previewed, and saved to all three files', async () => {
    const { bench, folder } = window;
    const { page } = bench;
    await bench.click(page.locator('.statusbar').getByText('rules · Blocked'));
    await bench.click(
      page.getByRole('tree', { name: 'Findings' }).getByRole('treeitem', { name: 'Earlier refunds' }),
    );
    await bench.click(
      page.locator('.review-widget:visible').getByRole('button', { name: 'Record Precedent…' }),
    );
    await bench.pick('Reject it');
    await bench.answer('Why?', 'It pays out twice.');
    await bench.answer('Give a prefix', 'PAY');
    await bench.answer('What should a reviewer do', 'Count earlier refunds.');
    await bench.answer('How does a reviewer tell', '');

    const preview = page.locator('.bulk-edit-panel');
    for (const name of ['PAY-001.diff', 'active_rules.md', 'judgments.md']) {
      const row = preview.locator('.monaco-list-row[aria-level="1"]', { hasText: name });
      await bench.click(row.locator('input:not(:checked)'));
      await row.locator('input:checked').waitFor();
    }
    const read = path => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), 'utf8') : '');
    assert.doesNotMatch(read('logs/judgments.md'), /PAY-001/);
    await bench.click(preview.getByRole('button', { name: 'Apply' }));

    const saved = {
      'logs/judgments.md': 'It pays out twice.',
      'logs/active_rules.md': 'Count earlier refunds.',
      'evals/cases/fail/PAY-001.diff': '+++ b/src/',
    };
    const unsaved = () => Object.keys(saved).filter(path => !read(path).includes(saved[path]));
    await until(unsaved, []);
  });
});
