import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { startTimeout } from '../code-server.js';
import { outputFolder } from '../project.js';
import { makeLargeChange } from './large-change.js';
import { useWorkbench } from './support.js';

describe('2,000 changed files with 5,000 findings', () => {
  const window = useWorkbench({
    prepare: makeLargeChange,
    settings: { 'git.enabled': false, 'javascript.validate.enable': false },
  });
  const tree = name => window.bench.page.getByRole('tree', { name });
  const row = (view, name) => tree(view).getByRole('treeitem', { name }).first();
  const thread = () => window.bench.page.locator('.review-widget:visible');

  it('are drawn, and a finding opens and follows an edit', async () => {
    const { bench } = window;
    const status = bench.page.locator('.statusbar').getByText('rules · Blocked');
    await status.waitFor({ timeout: startTimeout });
    await bench.click(status);
    await row('Review', 'Findings that block, 1000').waitFor();
    await row('Findings', /^P2, 4000/).waitFor();
    await bench.click(row('Findings', /^P1, 1000/));
    await bench.click(row('Findings', /^Fault 4000 .*file0\.js:3/));
    await thread().getByText('Fault 4000 of the error kind.').waitFor();

    await bench.goTo(1);
    await bench.page.keyboard.press('Enter');
    await row('Findings', /^Fault 4000 .*file0\.js:4/).waitFor();
    await bench.screenshot(join(outputFolder, 'large-change.png'));
  });

  it('have a name on every row and button', async () => {
    const { bench } = window;
    await bench.click(row('Review', /^Risk: /));
    await row('Review', /file0\.js/).waitFor();
    await bench.command('Sluice: Focus on Runs View');
    await bench.click(row('Runs', /^Open run/));
    await row('Runs', 'Blocked').waitFor();

    for (const place of [bench.page.locator('.part.sidebar'), thread()]) {
      // Most buttons are hidden until their row or view has the focus.
      const all = (role, name) => place.getByRole(role, { name, includeHidden: true });
      await all('button').first().waitFor({ state: 'attached' });
      for (const role of ['treeitem', 'button', 'checkbox', 'link']) {
        const nameless = await all(role, /^\s*$/).evaluateAll(found => found.map(each => each.outerHTML));
        assert.deepEqual(nameless, []);
      }
    }
  });

  it('go on past the first page of a list', async () => {
    const { bench } = window;
    await tree('Findings').press('End');
    await bench.click(row('Findings', 'and 750 more'));
    await tree('Findings').locator('[aria-level="3"]', { hasText: 'of the error kind' }).first().waitFor();
  });
});
