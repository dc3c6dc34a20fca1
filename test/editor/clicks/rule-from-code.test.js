import { join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { useWorkbench } from './support.js';

describe('a new rule for the selected code', () => {
  const window = useWorkbench({ settings: { 'javascript.validate.enable': false } });

  it('is made by keyboard, and shows its backtest', async () => {
    const { bench } = window;
    const { page } = bench;
    const focused = text =>
      page.locator('.quick-input-list .focused').getByText(text, { exact: true }).waitFor();
    const lens = text => page.locator('.codelens-decoration').getByText(text).last().waitFor();
    await page.locator('.statusbar').getByText('rules · Unchecked').waitFor();
    await bench.openFile('src/routes.js');
    await bench.goTo(34, 3);
    await page.keyboard.press('Shift+End');
    await bench.command('Sluice: New Rule for This Code…');
    await focused('canRefund(…)');
    await bench.screenshot(join(outputFolder, 'rule-trigger.png'));
    await page.keyboard.press('Enter');
    await bench.answer('What is the rule called?', 'Refund limits');
    await bench.answer('What should a reviewer check?', 'Is the amount capped?');
    await focused('src/routes.js');
    await page.keyboard.press('Enter');
    await lens('Would have fired on 0 of the last 1 commit');
    await page
      .locator('.view-lines')
      .getByText(/Refund\slimits/)
      .waitFor();
    await bench.screenshot(join(outputFolder, 'rule-backtest.png'));
  });
});
