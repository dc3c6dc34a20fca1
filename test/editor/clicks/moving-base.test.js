import { execFileSync } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { cli, outputFolder } from '../project.js';
import { approving } from './approving.js';
import { nameReviewer } from './sample-review.js';
import { useWorkbench } from './support.js';

describe('an approval on a branch whose base moves', () => {
  const run = (program, ...args) => execFileSync(program, args, { cwd: window.folder, stdio: 'pipe' });
  const git = (...args) => run('git', ...args);
  const verify = () => run(process.execPath, cli, 'verify');
  const commit = message => {
    git('add', '--all');
    git('commit', '--message', message);
  };
  const prepend = (path, text) =>
    writeFileSync(join(window.folder, path), text + readFileSync(join(window.folder, path), 'utf8'));
  const window = useWorkbench({
    // The editor's own git would take the index's lock at any moment.
    settings: { 'git.enabled': false, 'javascript.validate.enable': false },
    prepare(folder) {
      nameReviewer(folder);
      rmSync(join(folder, '.sluice'), { recursive: true });
      run(process.execPath, cli, 'init');
      commit('Measure the tests');
      git('switch', '--create', 'closing');
      writeFileSync(
        join(folder, 'db/migrations/003_closed.sql'),
        '-- up\nALTER TABLE orders ADD COLUMN closed INTEGER;\n\n-- down\nALTER TABLE orders DROP COLUMN closed;\n',
      );
      appendFileSync(join(folder, 'src/money.js'), 'if (process.env.CLOSED) {\n  process.exitCode = 1;\n}\n');
      commit('Close the shop');
      verify();
    },
  });
  const { confirm, decision, giveReason, isMarked, summary } = approving(window);
  const says = sentence => decision().getByText(sentence).waitFor();
  const press = name => decision().getByRole('button', { name, exact: true }).press('Enter');
  const photograph = name => window.bench.screenshot(join(outputFolder, `moving-base-${name}.png`));

  async function approve(button, heading, name) {
    await press(button);
    await summary().getByRole('heading', { name: heading }).waitFor();
    await photograph(name);
    await giveReason('Read.');
    await confirm();
    await says('this change is approved');
  }

  function rebaseOver(path, text) {
    git('switch', 'main');
    prepend(path, text);
    commit(`Edit ${path}`);
    git('rebase', 'main', 'closing');
    verify();
  }

  it('marks the lines that no test ran in its diff', async () => {
    await window.bench.click(window.bench.page.locator('.statusbar').getByText('rules · Needs approval'));
    await press('Read and Approve…');
    await isMarked('No test ran these 2 lines');
    await window.bench.page.locator('.multiDiffEntry .glyph-margin-widgets .cgmr').first().waitFor();
    await photograph('missed');
    await approve('Approve…', /^Approve/, 'first');
  });

  it('says that a rebase voided it, and is given again without reading', async () => {
    await window.bench.command('View: Close All Editors');
    rebaseOver('src/money.js', '// Amounts are in cents.\n');
    await says('The base changed the same files, but');
    await photograph('rebased');
    await approve('Approve Again…', 'Since the last approval', 'rebased-page');
  });

  it('says that new rules voided it', async () => {
    rebaseOver('AGENTS.md', 'Never round twice.\n');
    await says('The rules changed, but');
    await photograph('rules');
    await approve('Approve Again…', 'Since the last approval', 'rules-page');
  });
});
