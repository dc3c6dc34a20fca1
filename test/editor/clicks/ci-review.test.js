import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli, outputFolder } from '../project.js';
import { approving } from './approving.js';
import { nameReviewer, sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const replies = {
  review: { ...sampleReview, findings: sampleReview.findings.slice(0, 1) },
  check: { verdict: 'confirmed', reason: 'Nothing counts them.', quotes: [] },
};

describe("CI's review", () => {
  const beside = name => join(window.folder, '..', name);
  const gitIn = (cwd, ...args) => execFileSync('git', args, { cwd, stdio: 'pipe' });
  const git = (...args) => gitIn(window.folder, ...args);
  const commit = message => {
    git('add', '--all');
    git('commit', '--message', message);
  };

  /** A fresh clone that has pulled the runs, as each job of the workflow is. */
  function job(name) {
    gitIn(beside('.'), 'clone', '--branch=refunds', 'remote.git', name);
    const SLUICE_CI_KEY = privateKey.export({ type: 'pkcs8', format: 'der' }).toString('base64');
    const sluice = (...args) => {
      const all = [cli, ...args, '--base', 'origin/main', '--format', 'json'];
      const options = { cwd: beside(name), env: { ...process.env, SLUICE_CI_KEY } };
      const report = JSON.parse(spawnSync(process.execPath, all, options).stdout);
      assert.equal(report.error, undefined);
      return report;
    };
    sluice('run', 'pull', '--pr', '7');
    return sluice;
  }

  const window = useWorkbench({
    // The editor's own git would take the index's lock at any moment.
    settings: { 'git.enabled': false, 'javascript.validate.enable': false },
    prepare(folder) {
      nameReviewer(folder);
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', beside('key')]);
      git('config', 'user.signingkey', beside('key'));
      const public_keys = [publicKey.export({ type: 'spki', format: 'der' }).toString('base64')];
      writeFileSync(
        join(folder, '.sluice/config.json'),
        JSON.stringify({ base: 'main', ci: { public_keys } }),
      );
      writeFileSync(
        join(folder, '.sluice/allowed_signers'),
        `reviewer@example.test ${readFileSync(beside('key.pub'), 'utf8')}`,
      );
      git('add', '.sluice');
      git('commit', '--message', 'Review in CI');
      git('switch', '--create', 'refunds');
      commit('Add refunds');
      git('init', '--bare', beside('remote.git'));
      git('remote', 'add', 'origin', beside('remote.git'));
      git('push', '--set-upstream', 'origin', 'main', 'refunds');
      writeFileSync(
        beside('reviewer.cjs'),
        `const isCheck = require('node:fs').readFileSync(0, 'utf8').startsWith('# Sluice blocker check');
        console.log(JSON.stringify(${JSON.stringify(replies)}[isCheck ? 'check' : 'review']));`,
      );
    },
  });
  const { confirm, decision, giveReason, summary } = approving(window);
  const page = () => window.bench.page;
  const says = sentence => decision().getByText(sentence).waitFor();
  const press = name => window.bench.click(decision().getByRole('button', { name, exact: true }));
  // The workbench draws no more than three toasts in quick succession. Its list has them all.
  const tells = text =>
    page().locator('.notifications-center .monaco-list-row').filter({ hasText: text }).waitFor();
  const photograph = name => window.bench.screenshot(join(outputFolder, `ci-review-${name}.png`));

  it('is the next step on a pushed branch, and gives way when CI has stored none', async () => {
    const { bench } = window;
    await bench.click(page().locator('.statusbar').getByText('rules · Unchecked'));
    await says('see what CI found');
    await photograph('due');
    await bench.command('Notifications: Show Notifications');
    await press("Pull CI's Review");
    await tells('CI has stored no review of this branch yet');
    await says('the required checks have not run');
  });

  it('comes into the views, in the scope that CI judged', async () => {
    const { bench } = window;
    const sluice = job('review');
    sluice('review', '--reviewer-command', `node '${beside('reviewer.cjs')}'`);
    sluice('run', 'push', '--pr', '7');
    await bench.command('Sluice: Choose Scope…');
    await bench.pick('Working changes');
    await says('Nothing has changed');

    await bench.command("Sluice: Pull CI's Review");
    await tells(
      /pull request 7.*scope is now "Changes since main".*exactly these files.*1 finding, 1 blocking/,
    );
    await press('Go to the Finding');
    await page().locator('.review-widget').getByText('Nothing counts them.').waitFor();
    await page().locator('[id="status.editor.selection"]', { hasText: 'Ln 16,' }).waitFor();
    await photograph('pulled');
  });

  it('is answered by a dismissal and a signature, which CI accepts', async () => {
    const { bench } = window;
    await bench.click(
      page().locator('.review-widget').getByRole('button', { name: 'Dismiss Finding as False Positive…' }),
    );
    await bench.answer('A dismissed blocker', 'The ledger counts them.');
    await press('Read and Approve…');
    await press('Approve…');
    await summary().getByText('The ledger counts them.').waitFor();
    await photograph('approval');
    await giveReason('Read.');
    await confirm();
    await says('this change is approved');

    assert.equal(job('before')('gate', '--require-review').decision, 'blocked');
    commit('Approve refunds');
    git('push');
    const { decision: verdict, approvals } = job('after')('gate', '--require-review');
    assert.equal(verdict, 'allowed');
    assert.deepEqual(
      approvals.map(({ approver, signed }) => [approver, signed]),
      [['reviewer@example.test', true]],
    );
  });

  it('says when it is about other bytes', async () => {
    const { bench } = window;
    appendFileSync(join(window.folder, 'docs/api.md'), 'More.\n');
    await bench.command('Notifications: Show Notifications');
    await bench.pressOn(page().locator('.pane-header'), "Pull CI's Review");
    await tells('The review is not about the files as they are here');
  });
});
