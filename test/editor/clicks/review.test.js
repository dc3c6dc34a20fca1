import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { until, useWorkbench } from './support.js';

const git = (folder, ...args) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' });

/** The language servers that this test run has started, by process id. */
function servers() {
  const rows = execFileSync('ps', ['-Aww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .split('\n')
    .map(line => line.trim().split(/ +/));
  const parents = new Map(rows.map(([id, parent]) => [Number(id), Number(parent)]));
  const isOurs = id => id === process.pid || (id > 1 && isOurs(parents.get(id)));
  return rows
    .filter(([id, , ...args]) => args.join(' ').includes('sluice.js lsp') && isOurs(Number(id)))
    .map(([id]) => Number(id));
}
const serversSince = earlier => servers().filter(id => !earlier.includes(id));

/** What the Review view and the status bar show. */
function screenOf(window) {
  const sidebar = () => window.bench.page.locator('.part.sidebar');
  return {
    show: () => window.bench.command('Sluice: Focus on Review View'),
    row: name => sidebar().getByRole('treeitem').filter({ hasText: name }).first(),
    text: words => sidebar().getByText(words).first(),
    status: words => window.bench.page.locator('[id$="sluice.status"]').filter({ hasText: words }),
    async chooseScope(label) {
      await window.bench.command('Sluice: Choose Scope…');
      await window.bench.pick(label);
    },
  };
}

describe('the Review view', () => {
  let earlier;
  const window = useWorkbench({ prepare: () => void (earlier = servers()) });
  const { show, row, text, status, chooseScope } = screenOf(window);

  it('shows the risk and the rules of the sample', async () => {
    await status(/Cliff · \d+ rules/).waitFor();
    await show();
    await row(/Risk: Cliff.*5 files/).waitFor();
    await row(/Rules that fire/).waitFor();
  });

  it('opens the source of a risk, and follows a trigger glob that is not saved', async () => {
    const { bench, folder } = window;
    await bench.click(row(/^money\.js/).locator('.monaco-tl-twistie'));
    await bench.click(row('Money that has been paid out'));
    await bench.page.locator('.tab.active', { hasText: 'perspectives.json' }).waitFor();

    const lines = readFileSync(join(folder, '.sluice/perspectives.json'), 'utf8').split('\n');
    const line = lines.findIndex(candidate => candidate.includes('"trigger_paths"'));
    await bench.openFile('.sluice/perspectives.json');
    await bench.goTo(line + 1, lines[line].indexOf('money') + 1);
    await bench.page.keyboard.type('x');
    await row('SHOP-01 no longer fires').waitFor();
    await bench.page.keyboard.type('\\x');
    await status('incomplete').waitFor();
    await row(/A backslash starts an escape/).waitFor();
    await bench.command('View: Revert and Close Editor');
    await row('Rule changes').waitFor({ state: 'detached' });
  });

  it('follows staging, a commit and a branch switch in the chosen scope', async () => {
    const { folder } = window;
    await chooseScope('Staged changes');
    await text(/Nothing has changed/).waitFor();
    git(folder, 'add', 'docs');
    await row(/Risk: Plain.*1 file/).waitFor();
    await status('Plain').waitFor();

    git(folder, 'switch', '--create', 'topic');
    git(folder, 'commit', '--all', '--message', 'Add refunds');
    await text(/Nothing has changed/).waitFor();
    await chooseScope('Changes since main');
    await row(/Risk: Cliff.*5 files/).waitFor();
    git(folder, 'switch', 'main');
    await row(/Risk: Cliff.*1 file/).waitFor();
  });

  it('follows an edit and its save', async () => {
    const { bench } = window;
    await bench.openFile('src/server.js');
    await bench.page.keyboard.type(' ');
    await row(/server\.js.*unsaved/).waitFor();
    await bench.command('File: Save');
    await row('unsaved').waitFor({ state: 'detached' });
    await row('server.js').waitFor();
  });

  it('comes back after the server is killed, in the same scope', async () => {
    await chooseScope('Staged changes');
    await text(/Nothing has changed/).waitFor();
    const [id, ...others] = serversSince(earlier);
    assert.deepEqual(others, []);
    process.kill(id, 'SIGKILL');
    git(window.folder, 'add', 'src/server.js');
    await row(/Risk: Hill.*1 file/).waitFor();
    git(window.folder, 'add', '--all');
    await row(/Risk: Cliff.*2 files/).waitFor();
  });

  it('restarts the server on request', async () => {
    const [old] = serversSince(earlier);
    await window.bench.command('Sluice: Restart Server');
    await until(() => serversSince(earlier).map(id => id === old), [false]);
    git(window.folder, 'reset', 'src/server.js');
    await row(/Risk: Cliff.*1 file/).waitFor();
  });
});

describe('the Review view in other windows', () => {
  const window = useWorkbench({ prepare: folder => ({ folder: join(folder, 'src') }) });
  const { show, row, text } = screenOf(window);
  const beside = name => join(window.folder, '..', name);

  it('follows the whole repository from a subfolder', async () => {
    await show();
    await row(/Risk: Cliff.*5 files/).waitFor();
    appendFileSync(join(window.folder, 'package.json'), '\n');
    await row(/Risk: Cliff.*6 files/).waitFor();
    git(window.folder, 'commit', '--all', '--message', 'Add refunds');
    await row(/Risk: Cliff.*1 file/).waitFor();
  });

  it('keeps two roots apart, and follows commits in a linked worktree', async () => {
    git(window.folder, 'worktree', 'add', beside('linked'));
    appendFileSync(beside('linked/docs/api.md'), 'More.\n');
    writeFileSync(
      beside('both.code-workspace'),
      JSON.stringify({ folders: [{ path: 'linked' }, { path: 'sample' }] }),
    );
    await window.bench.openRepositories(beside('both.code-workspace'));
    await show();
    await row(/Risk: Plain.*1 file/).waitFor();
    git(beside('linked'), 'commit', '--all', '--message', 'Say more');
    await row('Nothing has changed').waitFor();
    await row(/Risk: Cliff.*1 file/).waitFor();
  });

  it('starts no server without a repository, and notices one come and go', async () => {
    mkdirSync(beside('plain'));
    writeFileSync(beside('plain/README.md'), 'Notes.\n');
    const earlier = servers();
    await window.bench.open(beside('plain'));
    await show();
    await text(/this window has none/).waitFor();
    assert.deepEqual(serversSince(earlier), []);
    git(beside('plain'), 'init');
    await row(/Risk: Plain.*1 file/).waitFor();
    assert.equal(serversSince(earlier).length, 1);
    rmSync(beside('plain/.git'), { recursive: true });
    await text(/this window has none/).waitFor();
  });
});
