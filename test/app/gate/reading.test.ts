import { chmodSync, cpSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { summariseApproval } from '../../../server/src/app/gate/approve';
import { diffRuns } from '../../../server/src/app/gate/diff-runs';
import { readRun } from '../../../server/src/app/gate/read-run';
import { openTarget } from '../../../server/src/app/workspace/review-target';
import { limits } from '../../../server/src/core/base/limits';
import { approvalPage } from '../../../server/src/core/pages/approval';
import { githubToken, randomText } from '../../core/secrets/samples';
import { cliffFile, outcome, project, team } from '../../support/approvals';
import { review } from '../../support/findings';

/** Twenty numbered lines, some of them replaced. */
const text = (lines = {}) =>
  Array.from({ length: 20 }, (_, index) => `${lines[index + 1] ?? `line ${index + 1}`}\n`).join('');
const read = async (repo, request = {}) =>
  readRun(await repo.exact(), { run: request.run ?? (await repo.gate()).run_id, ...request });
const byPath = ({ files }) => Object.fromEntries(files.map(file => [file.path, file]));
const paths = ({ files }) => files.map(({ path }) => path);
const onBranch = (files = {}) =>
  project({ '.sluice/config.json': { base: 'main' }, [cliffFile]: text(), ...files }).switch('-c', 'feature');

function rebase(repo, files, ...options) {
  repo.switch('main').commit(files);
  repo.git('rebase', '--quiet', ...options, 'main', 'feature');
}

function prune(repo) {
  repo.git('reflog', 'expire', '--expire=now', '--all');
  repo.git('gc', '--quiet', '--prune=now');
}

describe('reading a run', () => {
  test('gives the riskiest first, generated files last, and marks in their places', async () => {
    const perspectives = [
      {
        id: 'no-eval',
        name: 'No eval',
        trigger_paths: ['src/**'],
        trigger_lines: ['eval'],
        llm_focus: ['Why?'],
      },
    ];
    const repo = project({
      '.sluice/perspectives.json': { pack_id: 'team', version: '1.0.0', extends: 'builtin', perspectives },
      'src/a.ts': text(),
    });
    const others = { 'a.pb.go': 'package a\n', 'docs/a.md': 'Words.\n', [cliffFile]: 'allow();\n' };
    repo.write({ ...others, 'src/a.ts': text({ 7: 'eval(input);' }) });
    await repo.import(review({ file: 'src/a.ts', line: 7, priority: 'P2', message: 'Slow.' }));
    const reading = await read(repo);
    expect(paths(reading)).toEqual([cliffFile, 'src/a.ts', 'docs/a.md', 'a.pb.go']);
    expect(reading.files[1]).toMatchObject({
      first_changed_line: 7,
      findings: [{ line: 7, message: 'Slow.' }],
      fired: expect.arrayContaining([
        { line: 7, id: expect.any(String), rule: 'No eval', reason: '`eval` added' },
      ]),
    });
  });

  test("gives the run's bytes and never a later edit's", async () => {
    const repo = project().write({ 'staged.ts': 'one\n' });
    repo.git('add', '--all');
    const { run_id: run } = await repo.write({ 'same.ts': 'one\n', 'unstaged.ts': 'lost\n' }).gate();
    const files = byPath(await read(repo.write({ 'staged.ts': 'two\n', 'unstaged.ts': 'two\n' }), { run }));
    expect([files['staged.ts'].after, files['same.ts'].after]).toEqual(['one\n', 'one\n']);
    expect(files['unstaged.ts']).toMatchObject({
      is_text: false,
      after: expect.stringMatching(/^Not available/),
    });
  });

  test('shows a difference for every kind of file, or says what it is', async () => {
    const repo = project({
      ...{ 'ends.txt': 'a\n', 'gone.txt': 'gone\n', 'old.txt': text(), 'indent.py': 'if a:\n  b()\nc()\n' },
      ...{ 'image.png': Buffer.of(0, 1), 'sjis.txt': Buffer.of(0x82, 0xa0) },
    }).write({
      ...{ 'ends.txt': '\uFEFFa\r\n', 'gone.txt': null, 'old.txt': null, 'new.txt': text() },
      ...{
        'image.png': Buffer.of(0, 2),
        'sjis.txt': Buffer.of(0x82, 0xa2),
        'indent.py': 'if a:\n  b()\n  c()\n',
      },
      'huge.bin': Buffer.alloc(limits.sourceFileBytes + 1, 1),
    });
    const files = byPath(await read(repo));
    expect(files['gone.txt']).toMatchObject({ before: 'gone\n', after: null });
    expect(files['new.txt']).toMatchObject({ old_path: 'old.txt', before: text(), after: text() });
    expect(files['ends.txt'].after).toContain('CRLF line ends and a byte order mark');
    expect(files['image.png'].after).toContain('A binary file');
    expect(files['huge.bin'].after).toContain('over 5 MB');
    for (const path of ['ends.txt', 'image.png', 'sjis.txt'])
      expect(files[path].after).not.toBe(files[path].before);
    expect(Object.keys(files).filter(path => files[path].has_spacing_change)).toEqual(['indent.py']);
  });

  test.skipIf(process.platform === 'win32')('shows modes, and a link without following it', async () => {
    const repo = project({ 'only.sh': 'a\n', 'both.sh': 'a\n' }).write({ 'both.sh': 'b\n' });
    for (const path of ['only.sh', 'both.sh']) chmodSync(repo.path(path), 0o755);
    symlinkSync('only.sh', repo.path('link'));
    const files = byPath(await read(repo));
    expect(files['only.sh'].before).toContain('It is not executable');
    expect(files['only.sh'].after).toContain('It is executable');
    expect(files['both.sh']).toMatchObject({
      after: 'b\n',
      notes: ['It was not executable, and is now executable.'],
    });
    expect(files.link.after).toBe('A symbolic link to only.sh\n');
  });

  test('opens a large change in parts, leaving out what was viewed', async () => {
    const names = Array.from({ length: limits.diffFiles + 2 }, (_, index) => `docs/${index}.md`);
    const repo = project().write(Object.fromEntries(names.map(name => [name, `${name}\n`])));
    const first = await read(repo);
    expect([first.files.length, first.file_count]).toEqual([limits.diffFiles, names.length]);
    const rest = await read(repo, { run: first.run_id, viewed: first.files.map(({ tick }) => tick) });
    expect([...paths(first), ...paths(rest)].sort()).toEqual(names.sort());
  });
});

describe('ticks', () => {
  const other = 'db/migrations/1.sql';

  test('hold for a file until it changes, and the approval names the Cliff files without one', async () => {
    const repo = project().write({ [cliffFile]: 'one\n', [other]: 'one\n', 'a.ts': 'one\n' });
    const before = byPath(await read(repo));
    const viewed = [before[cliffFile].tick, before[other].tick];
    await repo.write({ [other]: 'two\n' }).approve({ viewed });
    expect((await repo.gate()).approvals).toMatchObject([{ unviewed: [other], follows: null }]);

    // What was viewed for the last approval needs no tick, and what was not still lacks one.
    await repo.write({ 'a.ts': 'two\n' }).approve({ viewed: [] });
    expect((await repo.gate()).approvals).toMatchObject([{ unviewed: [other] }]);
  });

  test('a signed approval tells CI what was not viewed, and which run it follows', async () => {
    const { repo, key } = team();
    const first = await repo.write({ [cliffFile]: 'one\n' }).approve({ key });
    await repo.write({ [cliffFile]: 'two\n' }).approve({ key, viewed: [] });
    repo.commit();
    expect(await repo.clone().gate()).toMatchObject({
      decision: 'allowed',
      approvals: [{ signed: true, follows: first.run_id, unviewed: [cliffFile] }],
    });
  });
});

describe('approving again', () => {
  test('after an edit shows only the edit, though git never had the approved bytes', async () => {
    const repo = project().write({ [cliffFile]: text(), 'same.ts': 'same\n', 'dropped.ts': 'dropped\n' });
    const { run_id } = await repo.approve();
    prune(repo.write({ [cliffFile]: text({ 3: 'edited' }), 'dropped.ts': null, 'new.ts': 'new\n' }));
    const gate = await repo.gate();
    expect(outcome(gate)).toBe('needs_approval cliff void_approval');
    expect(gate.void_approval).toMatchObject({ run_id, causes: ['edit'] });
    expect((await read(repo)).files).toMatchObject([
      { path: cliffFile, before: text(), after: text({ 3: 'edited' }), notes: [] },
      { path: 'new.ts', before: null },
      { path: 'dropped.ts', before: 'dropped\n', after: null, tick: null },
    ]);
    expect(paths(await read(repo, { whole: true }))).toEqual([cliffFile, 'new.ts', 'same.ts']);

    await repo.approve();
    expect((await repo.gate()).approvals).toMatchObject([{ follows: run_id }]);
    // It binds the files that the diff left out too.
    expect((await repo.write({ 'same.ts': 'other\n' }).gate()).decision).toBe('needs_approval');
  });

  test("after a rebase leaves out the base's own changes, through a rename and git gc", async () => {
    const repo = onBranch({ 'old.ts': text({ 10: 'old' }) });
    repo.commit({
      [cliffFile]: text({ 2: 'mine' }),
      'old.ts': null,
      'new.ts': text({ 2: 'mine', 10: 'old' }),
    });
    await repo.approve();
    rebase(repo, { [cliffFile]: text({ 19: 'theirs' }), 'old.ts': text({ 10: 'old', 19: 'theirs' }) });
    prune(repo);
    expect((await repo.gate()).void_approval).toMatchObject({ causes: ['base'], differing: [] });

    repo.commit({ [cliffFile]: text({ 2: 'mine', 10: 'slipped in', 19: 'theirs' }) });
    expect(await read(repo)).toMatchObject({
      since: { causes: ['edit', 'base'] },
      files: [{ path: cliffFile, before: text({ 2: 'mine', 19: 'theirs' }) }],
    });
  });

  test("shows how a conflict was resolved, and an undoing of the base's change", async () => {
    const repo = onBranch({ 'a.ts': text() });
    repo.commit({ [cliffFile]: text({ 2: 'mine' }), 'a.ts': text({ 2: 'mine' }) });
    await repo.approve();
    rebase(
      repo,
      { [cliffFile]: text({ 2: 'theirs' }), 'a.ts': text({ 19: 'fix' }) },
      '--strategy-option=theirs',
    );
    // Both files now have exactly the approved blobs, and neither change is the approved one.
    repo.commit({ 'a.ts': text({ 2: 'mine' }) });
    const files = byPath(await read(repo));
    expect(files[cliffFile].before).toMatch(/<<<<<<< the change\nmine\n=======\ntheirs\n>>>>>>> the base/);
    expect(files[cliffFile].notes[0]).toContain('The base changed the same lines');
    expect(files['a.ts']).toMatchObject({
      before: text({ 2: 'mine', 19: 'fix' }),
      after: text({ 2: 'mine' }),
    });
  });

  test('shows an approved edit that a rebase has lost', async () => {
    const repo = onBranch({ 'check.ts': text() });
    repo.commit({ [cliffFile]: 'mine\n' });
    await repo.write({ 'check.ts': text({ 2: 'guard' }) }).approve();
    repo.git('restore', 'check.ts');
    rebase(repo, { 'check.ts': null });
    expect((await read(repo)).files).toMatchObject([
      {
        path: 'check.ts',
        before: text({ 2: 'guard' }),
        after: text(),
        notes: [expect.stringContaining('is gone')],
      },
    ]);
  });

  test('after a change of rules says so, and has no file to read', async () => {
    const repo = onBranch();
    repo.commit({ [cliffFile]: 'mine\n' });
    await repo.approve();
    repo.switch('main').commit({ 'AGENTS.md': 'Be careful.\n' });
    const { run_id: run, void_approval } = await repo.switch('feature').gate();
    expect(void_approval).toMatchObject({ causes: ['rules'], differing: [] });
    const summary = await summariseApproval(await repo.exact(), { run, purpose: 'integrate' });
    expect(approvalPage(summary, () => '').html).toMatch(/criteria for this change[^]*as it was approved/);
  });

  test('keeps and prints no secret, and still shows a line whose secret was replaced', async () => {
    const repo = project({ [cliffFile]: text({ 5: `const token = "${githubToken}";` }) });
    const withToken = token => ({ [cliffFile]: text({ 5: `const token = "${token}";`, 6: 'mine' }) });
    const { run_id: from } = await repo.write(withToken(githubToken)).approve();
    expect(await (await repo.exact()).runs.store.export(from)).not.toContain(githubToken);

    for (const token of [`ghp_${randomText(36, 'other')}`, '[REDACTED]']) {
      const { run_id: to } = await repo.write(withToken(token)).gate();
      const { files } = await diffRuns(await repo.exact(), { from, to });
      expect(files).toMatchObject([
        { diff: expect.stringMatching(/^\+/m), notes: [expect.stringContaining('masked')] },
      ]);
      expect(files[0].diff).not.toContain('ghp_');
    }
  });

  test('shows the whole change, and says why, after a run of the first release', async () => {
    const repo = project().write({ [cliffFile]: 'one\n', 'same.ts': 'same\n' });
    const workspace = await repo.exact();
    const { start } = await openTarget(workspace, {});
    const files = start.files.map(({ path, status, blob }) => ({ path, status, blob }));
    const { id } = await workspace.runs.store.transaction(store => store.create({ ...start, files }));
    const approval = {
      purpose: 'integrate',
      run_id: id,
      approver: 'a@example.test',
      answers: [],
      dismissed: [],
    };
    await workspace.runs.append(id, { type: 'approved', approval });
    const reading = await read(repo.write({ [cliffFile]: 'two\n' }));
    expect(paths(reading)).toEqual([cliffFile, 'same.ts']);
    expect(reading).toMatchObject({ since: null, note: expect.stringContaining('were not kept') });
    expect((await repo.gate()).void_approval).toMatchObject({ causes: ['edit'], differing: null });
    await expect(read(repo, { run: id })).rejects.toMatchObject({ code: 'bytes_not_kept' });
  });

  test('follows no approval that was committed to the base, revoked or imported', async () => {
    const repo = project();
    const edit = async content => (await repo.write({ [cliffFile]: content }).gate()).void_approval;
    await repo.write({ [cliffFile]: 'one\n' }).approve();
    repo.commit();
    expect(await edit('two\n')).toBeNull();

    const { run_id } = await repo.approve();
    const clone = repo.clone().write({ [cliffFile]: 'three\n' });
    await (await clone.exact()).runs.store.import(await (await repo.exact()).runs.store.export(run_id));
    expect((await clone.gate()).void_approval).toBeNull();

    expect(await edit('three\n')).toMatchObject({ run_id });
    await repo.revoke(run_id);
    expect(await edit('three\n')).toBeNull();
  });
});

test('"run diff" prints a run, and what a later one changed, with no control code', async () => {
  const repo = project();
  const { run_id: first } = await repo.write({ [cliffFile]: text() }).approve();
  const { run_id: second } = await repo.write({ [cliffFile]: text({ 9: '\t\u001B[2Jedited' }) }).gate();
  const { stdout } = await repo.sluice('run', 'diff', first.slice(-6), second);
  expect(stdout).toContain('the change has been edited since.');
  expect(stdout.match(/^[-+](?![-+]).*/gm)).toEqual(['-line 9', '+\t\\u001b[2Jedited']);
  expect(await repo.json('run', 'diff', first)).toMatchObject({
    from: null,
    files: [{ status: 'added', diff: expect.stringContaining('+line 9\n') }],
  });
});

// Sluice wrote this run. Every later version must read it, so never make it again.
test('the texts that an approval kept, in version 1, open where git has none of them', async () => {
  const repo = project();
  cpSync(new URL('../../fixtures/approvals/kept-store', import.meta.url), repo.path('.git/sluice'), {
    recursive: true,
  });
  const [{ id }] = await (await repo.exact()).runs.all();
  expect((await read(repo, { run: id })).files).toMatchObject([{ before: 'deny();\n', after: 'allow();\n' }]);
});
