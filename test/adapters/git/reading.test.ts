import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { preview } from '../../../server/src/app/criteria/preview';
import { TestFolder, repository } from '../../support/repository';
import { changeOf, pathsOf, since, staged, tripwire, working } from './support';

const hasPosix = process.platform !== 'win32';
const pack = (id, glob = '**') => ({
  pack_id: 'team',
  version: '1.0.0',
  perspectives: [{ id, name: id, trigger_paths: [glob] }],
});

function cloneOf(repo, ...options) {
  const clone = new TestFolder();
  clone.git('clone', ...options, pathToFileURL(repo.root).href, '.');
  return clone;
}

describe('what is in a change', () => {
  test('untracked files are, and ignored ones are not', async () => {
    const repo = repository({ '.gitignore': '*.log\n' }).write({ 'new/a.ts': 'x', 'run.log': 'x' });
    expect((await changeOf(repo)).files).toEqual([{ path: 'new/a.ts', status: 'added' }]);
    expect(await pathsOf(repo, staged)).toEqual([]);
  });

  test.runIf(hasPosix)('names that git would quote or read as patterns', async () => {
    const names = ['-n', ':(top)x', '[a].md', 'café.ts', 'line\nend', 'q"uote', 'tab\there', '日本語.md'];
    const files = text => Object.fromEntries(names.map(name => [name, text]));
    expect(await pathsOf(repository({ ...files('a'), 'a.md': '' }).write(files('b')))).toEqual(names);
  });

  test('a rename fires the rules of both its paths', async () => {
    const text = 'resource\n'.repeat(20);
    const repo = repository({ '.sluice/perspectives.json': pack('INFRA', 'infra/**'), 'infra/a.tf': text });
    repo.write({ 'infra/a.tf': null, 'docs/a.tf': `${text}edited\n` }).git('add', '--all');
    const { change, rules } = await preview(await repo.workspace(), {});
    expect(change.files).toEqual([{ path: 'docs/a.tf', status: 'renamed', old_path: 'infra/a.tf' }]);
    expect(rules).toMatchObject([{ fires: true, matches: [{ file: 'infra/a.tf' }] }]);
  });

  test('everything, before the first commit', async () => {
    const repo = repository().write({ a: 'x', b: 'y' });
    expect(await pathsOf(repo)).toEqual(['a', 'b']);
    repo.git('add', 'a');
    expect(await pathsOf(repo, staged)).toEqual(['a']);
  });

  test('not a file that was only touched, or edited back', async () => {
    const repo = repository({ a: 'x', b: 'x' });
    repo.write({ b: 'y' }).git('add', 'b');
    utimesSync(repo.write({ b: 'x' }).path('a'), 1, 1);
    expect(await pathsOf(repo)).toEqual([]);
  });

  test('an intent to add is not staged', async () => {
    const repo = repository({}).write({ a: 'x', empty: '' });
    const { digest } = await changeOf(repo);
    repo.git('add', '--intent-to-add', '--all');
    expect(await pathsOf(repo, staged)).toEqual([]);
    expect((await changeOf(repo)).digest).toBe(digest);
  });

  test("the user's diff settings and attributes alter nothing", async () => {
    const repo = repository({ 'src/a.ts': 'a', top: 'a' }).write({ 'src/a.ts': 'b', top: 'b' });
    const before = await changeOf(repo);
    for (const key of ['diff.mnemonicPrefix', 'diff.noprefix', 'diff.relative'])
      repo.git('config', key, 'true');
    repo.write({ '.git/info/attributes': '* -diff\n' }).git('config', 'color.ui', 'always');
    expect(await changeOf(new TestFolder(repo.path('src')))).toEqual(before);
  });

  test('the staged scope reads the index, not the working file', async () => {
    const repo = repository({ a: 'clean' });
    repo.write({ a: 'staged only' }).git('add', 'a');
    const { view } = await repo.write({ a: 'clean' }).workspace();
    expect((await view.change(staged)).files).toEqual([{ path: 'a', status: 'modified' }]);
    expect((await view.index.read(['a'], 100)).get('a')).toMatchObject({ text: 'staged only' });
  });

  test("inside a hook, the index is the commit's own", async () => {
    const repo = repository({ a: 'a', b: 'b' }).write({ a: 'edited', b: 'edited' });
    repo.write({ '.git/next-index': readFileSync(repo.path('.git/index')) }).git('add', 'a');
    repo.write({ '.git/commit-index': readFileSync(repo.path('.git/index')) });
    repo.write({ '.git/index': readFileSync(repo.path('.git/next-index')) });
    expect(await pathsOf(repo, staged)).toEqual([]);
    expect(await pathsOf(repo, staged, { GIT_INDEX_FILE: '.git/commit-index' })).toEqual(['a']);
  });

  test('a linked worktree has its own root and change', async () => {
    const repo = repository({ a: 'a' });
    repo.git('worktree', 'add', 'wt');
    const linked = new TestFolder(repo.path('wt')).write({ b: 'b' });
    expect((await linked.workspace()).root).toBe(linked.root);
    expect(await pathsOf(linked)).toEqual(['b']);
    expect(await changeOf(repo)).toMatchObject({ files: [], hidden: [{ path: 'wt' }] });
  });

  test('more entries than a default output buffer holds', async () => {
    const repo = repository({ a: 'a' });
    const blob = repo.git('rev-parse', 'HEAD:a');
    const rows = Array.from({ length: 12_000 }, (_, index) => `100644 ${blob}\tgenerated/${index}\n`);
    execFileSync('git', ['update-index', '--index-info'], { cwd: repo.root, input: rows.join('') });
    expect(await pathsOf(repo, staged)).toHaveLength(rows.length);
  });
});

describe('merges and bases', () => {
  function diverged(ours, theirs) {
    const repo = repository({ shared: 'start\n' });
    repo.git('branch', 'topic');
    repo.commit(theirs);
    repo.git('switch', 'topic');
    repo.commit(ours);
    return repo;
  }

  test("the change starts at the merge base, and the criteria come from the base's tip", async () => {
    const repo = diverged({ ours: 'x' }, { theirs: 'y' }).write({ draft: 'z' });
    expect(await changeOf(repo, since('main'))).toMatchObject({
      files: [{ path: 'draft' }, { path: 'ours' }],
      base: { commit: repo.git('rev-parse', 'main~1'), criteriaCommit: repo.git('rev-parse', 'main') },
    });
  });

  test('concluding a merge does not claim the work of the other branch', async () => {
    const repo = diverged({ ours: 'x' }, { theirs: 'y' });
    repo.git('merge', '--no-commit', 'main');
    repo.write({ extra: 'z' }).git('add', 'extra');
    expect(await pathsOf(repo, staged)).toEqual(['extra']);
    expect(await pathsOf(repo, since('main'))).toEqual(['extra', 'ours']);
  });

  test('an open conflict is refused in every scope', async () => {
    const repo = diverged({ shared: 'ours\n' }, { shared: 'theirs\n' });
    expect(() => repo.git('merge', 'main')).toThrow();
    for (const scope of [working, staged, since('main')])
      await expect(changeOf(repo, scope)).rejects.toThrow(/conflict is open in 1 file \(shared\)/);
  });

  test('a shallow clone is refused, with the command that fixes it', async () => {
    const clone = cloneOf(diverged({ ours: 'x' }, { theirs: 'y' }), '--depth=1', '--no-single-branch');
    await expect(changeOf(clone, since('origin/main'))).rejects.toThrow('git fetch --unshallow');
  });

  test.each(['nowhere', '--all', '', 'HEAD:shared'])('"%s" is not a base', async ref => {
    await expect(changeOf(repository({ shared: '' }), since(ref))).rejects.toMatchObject({
      code: 'unknown_ref',
    });
  });
});

describe('edits that git does not show', () => {
  test('assume-unchanged and skip-worktree files are listed', async () => {
    const repo = repository({ a: 'a', b: 'b' });
    repo.git('update-index', '--assume-unchanged', 'a');
    repo.git('update-index', '--skip-worktree', 'b');
    const change = await changeOf(repo.write({ a: 'edited', b: 'edited' }));
    expect(change).toMatchObject({ files: [], hidden: [{ path: 'a' }, { path: 'b' }] });
  });

  test('a dirty submodule is listed, and its new commit counts even when git is told to ignore it', async () => {
    const repo = repository({});
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', repository({ a: 'a' }).root, 'lib');
    repo.commit();
    repo.git('config', 'submodule.lib.ignore', 'all');
    const lib = repository(undefined, repo.path('lib')).write({ a: 'edited' });
    expect(await changeOf(repo)).toMatchObject({ files: [], hidden: [{ path: 'lib' }] });
    expect(await pathsOf(lib)).toEqual(['a']);
    lib.commit();
    expect(await changeOf(repo)).toMatchObject({ files: [{ path: 'lib', status: 'modified' }], hidden: [] });
  });

  test.each(['--no-sparse-index', '--sparse-index'])(
    'a checkout with %s keeps its criteria',
    async option => {
      const repo = repository({ '.sluice/perspectives.json': pack('TEAM'), 'src/a.ts': 'a' });
      repo.git('sparse-checkout', 'set', option, 'src');
      const { rules, change } = await preview(await repo.write({ 'src/a.ts': 'b' }).workspace(), {});
      expect(existsSync(repo.path('.sluice'))).toBe(false);
      expect(change).toMatchObject({ files: [{ path: 'src/a.ts' }], hidden: [] });
      expect(rules).toMatchObject([{ id: 'TEAM', fires: true }]);
    },
  );
});

describe.runIf(hasPosix)('reading runs and writes nothing', () => {
  test('no monitor, hook, text converter or external diff runs', async () => {
    const { folder, program, trace } = tripwire('post-index-change');
    const repo = repository({ '.gitattributes': '* diff=custom\n', a: 'a', b: 'b' });
    repo.write({ a: 'edited', b: null, c: 'c' });
    for (const key of ['core.fsmonitor', 'diff.external', 'diff.custom.textconv'])
      repo.git('config', key, program);
    repo.git('config', 'core.hooksPath', folder);
    expect(await pathsOf(repo)).toEqual(['a', 'b', 'c']);
    expect(existsSync(trace)).toBe(false);
  });

  test('a clean filter runs only on request, and the digest is provisional without it', async () => {
    const { program, trace } = tripwire();
    const repo = repository({ '.gitattributes': '*.txt filter=upper\n' });
    repo.git('config', 'filter.upper.clean', program);
    repo.git('config', 'filter.upper.required', 'true');
    expect((await changeOf(repo.write({ 'a.md': 'a' }))).provisional).toBe(false);
    expect((await changeOf(repo.write({ 'a.txt': 'a' }))).provisional).toBe(true);
    expect(existsSync(trace)).toBe(false);

    const exact = await (await repo.workspace()).repository.openView({ runFilters: true }).change(working);
    repo.git('add', '--all');
    expect(exact).toMatchObject({ provisional: false, digest: (await changeOf(repo, staged)).digest });
  });

  test("it needs no lock, and leaves git's index and objects alone", async () => {
    const repo = repository({ a: 'a' }).write({ a: 'edited', b: 'new', '.git/index.lock': '' });
    const state = () => [readFileSync(repo.path('.git/index')), repo.git('count-objects')];
    const before = state();
    expect(await pathsOf(repo)).toEqual(['a', 'b']);
    expect(state()).toEqual(before);
  });

  test('a partial clone fetches nothing, and a pack that it lacks does not load', async () => {
    const origin = repository({ '.sluice/perspectives.json': pack('OLD') });
    origin.commit({ 'AGENTS.md': 'Kept.' });
    origin.commit({ '.sluice/perspectives.json': pack('NEW') });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const clone = cloneOf(origin, '--filter=blob:none');
    const before = clone.git('count-objects', '-v');
    const { files } = await (await clone.workspace()).at(clone.git('rev-parse', 'HEAD~1')).criteria();
    expect(files).toMatchObject([{ loads: false, problems: [{ code: 'unreadable-file' }] }, { loads: true }]);
    expect(clone.git('count-objects', '-v')).toBe(before);
  });

  test('links are followed inside the repository only, on disk and in commits alike', async () => {
    const repo = repository({ 'real/a.md': 'inside' });
    symlinkSync('real/a.md', repo.path('file'));
    symlinkSync('real', repo.path('folder'));
    symlinkSync(new TestFolder().write({ a: 'outside' }).path('a'), repo.path('out'));
    symlinkSync('loop', repo.path('loop'));
    symlinkSync('folder/a.md', repo.path('through'));
    const commit = repo.commit();
    const workspace = await repo.workspace();
    const inside = { text: 'inside', target: 'real/a.md' };
    for (const snapshot of [workspace.view.workingTree, workspace.repository.commit(commit)]) {
      expect(Object.fromEntries(await snapshot.read(['file', 'through', 'out', 'loop'], 100))).toMatchObject({
        file: inside,
        through: inside,
        out: { kind: 'unreadable' },
        loop: { kind: 'unreadable' },
      });
    }
  });
});
