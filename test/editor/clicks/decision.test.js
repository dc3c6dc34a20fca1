import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli, outputFolder } from '../project.js';
import { dropReport, nameReviewer, sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

describe('the decision', () => {
  const window = useWorkbench({
    prepare: nameReviewer,
    settings: {
      'javascript.validate.enable': false,
      'sluice.reviewer.kind': 'none',
    },
  });
  const pane = () =>
    window.bench.page.locator('.pane', { has: window.bench.page.getByRole('heading', { name: 'Decision' }) });
  const says = sentence => pane().getByText(sentence).waitFor();
  const press = name => window.bench.click(pane().getByRole('button', { name, exact: true }));
  const row = name => window.bench.page.getByRole('tree', { name: 'Review' }).getByRole('treeitem', { name });
  const photograph = name => window.bench.screenshot(join(outputFolder, `decision-${name}.png`));

  it('says that checks have not run, and runs them', async () => {
    await window.bench.click(window.bench.page.locator('.statusbar').getByText('rules · Unchecked'));
    await says('Not ready to merge: the required checks have not run.');
    await row('Tests have not run').waitFor();
    await photograph('unrun');
    await press('Run Checks, With or Without a Model');
    await says('A person must read and approve');
    await row('Tests have not run').waitFor({ state: 'detached' });
  });

  it('leads to the finding that blocks, keeps it in place once its code is edited, and then leads to an approval', async () => {
    const { bench, folder } = window;
    dropReport(folder, 'review.json', { ...sampleReview, findings: sampleReview.findings.slice(0, 1) });
    await says('a finding blocks this change');
    await press('Go to the Finding');
    await bench.page.locator('.review-widget').getByText('Earlier refunds').waitFor();
    await photograph('blocked');
    await bench.click(bench.page.locator('.review-widget').getByRole('button', { name: 'Apply Suggestion' }));
    await bench.page.locator('.tab.dirty').waitFor();
    await bench.page.locator('.review-widget').getByText('Outdated · ').waitFor();
    await bench.page.waitForFunction(() => {
      const { document } = globalThis;
      const line = [...document.querySelectorAll('.line-numbers')].find(each => each.textContent === '16');
      const top = document.querySelector('.review-widget').getBoundingClientRect().top;
      return Math.abs(top - line?.getBoundingClientRect().bottom) < 15;
    });
    assert.equal(await bench.page.locator('.part.panel').isVisible(), false);
    await photograph('outdated');
    await bench.command('File: Save');
    await says('the required checks have not run');
    execFileSync(process.execPath, [cli, 'verify'], { cwd: folder, stdio: 'pipe' });
    await says('no model is set to review the fix');
  });

  it('says when nothing has changed, when an edit is not saved, and when it can merge', async () => {
    const { bench, folder } = window;
    execFileSync('git', ['stash', '--quiet', '--include-untracked'], { cwd: folder });
    await says('Nothing has changed');
    await bench.openFile('docs/api.md');
    await bench.page.keyboard.type('More. ');
    await press('Save All');
    await says('You can merge, though no model is set');
    await pane().getByRole('button', { name: 'Open Source Control' }).waitFor();
    await photograph('allowed');
    appendFileSync(join(folder, '.sluice/config.json'), '{');
    await says('a rule file in this change has errors');
  });
});
