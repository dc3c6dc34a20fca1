import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli } from '../project.js';
import { nameReviewer } from './sample-review.js';
import { useWorkbench } from './support.js';

describe('approval', () => {
  const window = useWorkbench({ prepare: nameReviewer });
  const sluice = (...args) =>
    JSON.parse(
      execFileSync(process.execPath, [cli, '-C', window.folder, ...args, '--format', 'json'], {
        stdio: 'pipe',
      }),
    );
  const status = text => window.bench.page.locator('.statusbar').getByText(`rules · ${text}`);
  const row = name => window.bench.page.getByRole('tree', { name: 'Runs' }).getByRole('treeitem', { name });
  const runRow = runId => row(new RegExp(`${runId.slice(-6)}$`));
  const dialog = () => window.bench.page.locator('.monaco-dialog-box');
  const summary = () => window.bench.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  const press = (runId, button) => window.bench.pressOn(runRow(runId), button);

  async function giveReason(reason) {
    await window.bench.page.getByPlaceholder('Reason').fill(reason);
    await window.bench.page.getByPlaceholder('Reason').press('Enter');
  }

  it('goes from the row of a run, through its summary and a diff, to the status bar', async () => {
    const { page } = window.bench;
    await status('Unchecked').click();
    for (const view of ['Review', 'Findings'])
      await page.locator('.pane-header').getByText(view, { exact: true }).click();
    await window.bench.command('Sluice: Focus on Runs View');
    const { run_id } = sluice('verify');
    await status('Needs approval').waitFor();
    await press(run_id, 'Approve Run…');
    await summary().getByRole('link', { name: 'src/money.js' }).click();
    await page.locator('.monaco-diff-editor .modified').getByText('canRefund').waitFor();
    const added = page.locator('.monaco-diff-editor .modified .line-insert');
    await added.nth(3).waitFor();
    assert.equal(await added.count(), 4);

    await giveReason('The migration can be undone.');
    await dialog().getByText(run_id).waitFor();
    await dialog().getByRole('button', { name: 'Approve' }).click();
    await status('Approved').waitFor();
    assert.equal(sluice('gate').approvals[0].reason, 'The migration can be undone.');
    await runRow(run_id).click();
    await row(/approved \(integrate\)/).waitFor();
    await runRow(run_id).click();
  });

  it('rejects, and lifts the rejection after a question', async () => {
    const { run_id } = sluice('run', 'show');
    await press(run_id, 'Reject Run…');
    await giveReason('Not this week.');
    await status('Blocked').waitFor();
    await press(run_id, 'Revoke Approval or Rejection…');
    await giveReason('It is next week.');
    await dialog().getByRole('button', { name: 'Lift Rejection' }).click();
    await status('Needs approval').waitFor();
  });

  it('is cancelled by a change made while the dialog is open', async () => {
    const { bench, folder } = window;
    await bench.command('Sluice: Approve Run…');
    await bench.pick(sluice('run', 'show').run_id);
    await summary().getByRole('heading', { name: 'Not proved' }).waitFor();
    await giveReason('Fine.');
    await dialog().waitFor();
    appendFileSync(join(folder, 'src/money.js'), '// Later.\n');
    await dialog().getByRole('button', { name: 'Approve' }).click();
    await bench.page.locator('.notifications-toasts').getByText('no longer the same').waitFor();
    assert.equal(sluice('run', 'show').state, 'open');
  });
});
