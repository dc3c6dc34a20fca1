import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli, outputFolder } from '../project.js';
import { approving } from './approving.js';
import { dropReport, nameReviewer, sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

const migration = 'db/migrations/002_add_refunds.sql';

describe('approval', () => {
  const sluice = (...args) =>
    JSON.parse(
      execFileSync(process.execPath, [cli, '-C', window.folder, ...args, '--format', 'json'], {
        stdio: 'pipe',
      }),
    );
  const window = useWorkbench({
    settings: { 'javascript.validate.enable': false },
    prepare(folder) {
      nameReviewer(folder);
      dropReport(folder, 'review.json', {
        ...sampleReview,
        findings: [{ ...sampleReview.findings[0], priority: 'P2' }],
      });
      sluice('verify');
    },
  });
  const page = () => window.bench.page;
  const status = text => page().locator('.statusbar').getByText(`rules · ${text}`);
  const row = (view, name) => page().getByRole('tree', { name: view }).getByRole('treeitem', { name });
  const { confirm, decision, dialog, giveReason, isMarked, summary } = approving(window);
  const entry = name =>
    page().locator('.multiDiffEntry:visible', { has: page().locator('.header', { hasText: name }) });
  const hasCursor = name => entry(name).locator('.monaco-editor.focused').waitFor();
  const tick = (path, checked) => page().getByRole('checkbox', { name: `Viewed: ${path}`, checked });
  const photograph = name => window.bench.screenshot(join(outputFolder, `approval-${name}.png`));
  const edit = line => appendFileSync(join(window.folder, 'src/money.js'), `${line}\n`);
  let firstRun;

  it('opens the diff from the one button, riskiest first and with a finding in its place', async () => {
    await status('Needs approval').waitFor();
    await window.bench.command('Sluice: Focus on Decision View');
    await decision().getByRole('button', { name: 'Read and Approve…' }).press('Enter');
    await hasCursor('002_add_refunds.sql');
    await entry('money.js').locator('.review-widget').getByText('Earlier refunds').waitFor();
    await isMarked('`ALTER TABLE` added');
    await decision().getByRole('button', { name: 'Approve…', exact: true }).waitFor();
    await photograph('diff');
  });

  it('ticks a file by keyboard and goes on to the next, and unticks it on its row', async () => {
    await page().keyboard.press('Control+Enter');
    await hasCursor('money.js');
    await tick(migration, true).waitFor();
    await page().keyboard.press('Control+Enter');
    await row('Review', /2 of 5 viewed/).waitFor();
    await hasCursor('routes.js');
    await photograph('ticked');
    await tick(migration, true).press('Space');
    await row('Review', /1 of 5 viewed/).waitFor();
  });

  it('approves beside the diff, and records the Cliff file that was not viewed', async () => {
    await page()
      .locator('.editor-actions')
      .getByRole('button', { name: /^Approve Run/ })
      .press('Enter');
    await summary()
      .getByText(/not ticked \d Cliff file/)
      .waitFor();
    await entry('routes.js').getByText('refundOrder').first().waitFor();
    await photograph('page');
    await giveReason('The migration can be undone.');
    await dialog().getByText('Cliff files not viewed').waitFor();
    await photograph('question');
    await confirm();
    await status('Approved').waitFor();
    const [approval] = sluice('gate').approvals;
    assert.deepEqual([approval.reason, approval.unviewed], ['The migration can be undone.', [migration]]);
    firstRun = approval.run_id;
  });

  it('keeps its ticks through a restart, until the file is edited', async () => {
    await window.bench.reload();
    await tick('src/money.js', true).waitFor();
    await page()
      .getByRole('tab', { name: /whole change/ })
      .waitFor({ state: 'detached' });
    edit('// Later.');
    await tick('src/money.js', false).waitFor();
  });

  it('shows only what was edited since, and approves again by keyboard', async () => {
    sluice('verify');
    await decision().getByText('edited after it was approved').waitFor();
    await photograph('voided');
    await decision().getByRole('button', { name: 'Read What Changed' }).press('Enter');
    await page()
      .getByRole('tab', { name: `since approval ${firstRun.slice(-6)} (1 file` })
      .waitFor();
    await hasCursor('money.js');
    await entry('money.js').locator('.line-insert').first().waitFor();
    assert.equal(await page().locator('.multiDiffEntry:visible').count(), 1);
    await page().keyboard.press('Control+Shift+Enter');
    await summary().getByRole('heading', { name: 'Since the last approval' }).waitFor();
    await photograph('again');
    await giveReason('Only a comment.');
    await confirm();
    await status('Approved').waitFor();
    assert.equal(sluice('gate').approvals[0].follows, firstRun);
  });

  it("opens the whole change, one file of it, and an earlier run's own bytes", async () => {
    const { bench } = window;
    await bench.command('Sluice: Read the Whole Change');
    await hasCursor('002_add_refunds.sql');
    await bench.click(row('Review', /^src\/money.js/));
    await page()
      .getByRole('tab', { name: /^money.js · Run/ })
      .waitFor();
    await page().locator('.monaco-diff-editor:visible').getByText('Later.').first().waitFor();

    await page().locator('.pane-header').getByText('Review', { exact: true }).click();
    await bench.command('Sluice: Focus on Runs View');
    await bench.pressOn(row('Runs', `${firstRun.slice(-6)} · `), 'Read the Change');
    await page()
      .getByRole('tab', { name: `Run ${firstRun.slice(-6)}, whole change` })
      .waitFor();
    await entry('money.js').locator('.modified').getByText('canRefund').waitFor();
    assert.equal(await entry('money.js').getByText('Later.').count(), 0);
  });

  it('rejects, and lifts the rejection after a question', async () => {
    const { run_id } = sluice('run', 'show');
    const press = button => window.bench.pressOn(row('Runs', `${run_id.slice(-6)} · `), button);
    await press('Reject Run…');
    await giveReason('Not this week.');
    await status('Blocked').waitFor();
    await press('Revoke Approval or Rejection…');
    await giveReason('It is next week.');
    await window.bench.click(dialog().getByRole('button', { name: 'Lift Rejection' }));
    await status('Needs approval').waitFor();
  });

  it('is cancelled by a change made while the dialog is open', async () => {
    await decision().getByRole('button', { name: 'Approve…', exact: true }).press('Enter');
    await giveReason('Fine.');
    await dialog().waitFor();
    edit('// Later still.');
    await confirm();
    await page().locator('.notifications-toasts').getByText('no longer the same').waitFor();
    assert.equal(sluice('run', 'show').state, 'open');
  });
});
