import { readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { backtest } from '../../../server/src/app/criteria/backtest';
import { explain } from '../../../server/src/app/criteria/explain';
import { preview } from '../../../server/src/app/criteria/preview';
import { openTarget } from '../../../server/src/app/workspace/review-target';
import { coverageOf } from '../../../server/src/core/findings/coverage';
import { repository } from '../../support/repository';

const packPath = '.sluice/perspectives.json';
const packOf = fields => ({ pack_id: 'team', version: '1.0.0', ...fields });
const money = { id: 'M', name: 'Money', trigger_paths: ['src/**'], trigger_lines: ['\\brefund\\('] };
const project = (rule = {}, files = {}) =>
  repository({ [packPath]: packOf({ perspectives: [{ ...money, ...rule }] }), ...files });
const previewOf = async (repo, request = {}) => preview(await repo.workspace(), request);
const ruleIn = async (repo, id = 'M', request = {}) =>
  (await previewOf(repo, request)).rules.find(rule => rule.id === id)!;

const worker = 'package jobs\n\nfunc Run() {\n\tmu.Lock()\n\tcount++\n}\n';

test('a fired rule says what happened and where, and the change names its functions', async () => {
  const repo = repository({ 'worker.go': worker }).write({
    'worker.go': worker.replace('\tmu.Lock()\n', ''),
  });
  const { rules, code } = await previewOf(repo);
  expect(rules.find(({ id }) => id === 'P-07')!.matches).toMatchObject([
    { file: 'worker.go', line: 4, cause: 'removed', reason: '`mu.Lock()` removed' },
  ]);
  expect(rules.filter(({ fires, quiet }) => fires && quiet).map(({ id }) => id)).toEqual([
    'P-01',
    'P-14',
    'P-15',
    'P-16',
  ]);
  expect(code).toMatchObject([{ read: 'syntax', functions: [{ name: 'Run', status: 'modified', line: 4 }] }]);
  expect((await repo.sluice('preview')).stdout).toMatch(
    /Rules that fire\n {2}P-07 Concurrency +worker\.go:4 +`mu\.Lock\(\)` removed\n {2}P-11 Test gaps +worker\.go:4 +`Run` changed, and no test changed\n(?![^]*P-01)/,
  );
});

describe("a team's triggers", () => {
  test('need a changed line that is no comment, at one of their paths', async () => {
    const repo = project({}, { 'src/a.ts': 'refund(1);\n' });
    repo.write({ 'src/a.ts': 'refund(1);\npay(); // refund(2)\n', 'lib/a.ts': 'refund(3);\n' });
    expect(await ruleIn(repo)).toMatchObject({
      fires: false,
      reasons: ['It covers 1 changed file, but no changed line triggers it.'],
    });
    repo.write({ 'src/a.ts': '\uFEFFrefund(1);\r\n/* 返金 */ bank.refund(2);\r\n' });
    expect((await ruleIn(repo)).matches).toMatchObject([{ line: 2, column: 10, code: 'bank.refund(…)' }]);
  });

  test('always_paths fires on a comment, and edit_paths only on code', async () => {
    const files = { 'always/a.ts': 'a();\n', 'edit/a.ts': 'a();\n', 'edit/b.ts': 'a();\n' };
    const repo = project({ always_paths: ['always/**'], edit_paths: ['edit/**'] }, files);
    repo.write({ 'always/a.ts': 'a(); // b\n', 'edit/a.ts': 'a(); // b\n', 'edit/b.ts': 'b();\n' });
    expect((await ruleIn(repo)).matches.map(({ file }) => file)).toEqual(['edit/b.ts', 'always/a.ts']);
  });

  test('make a change class active', async () => {
    const change_classes = [
      { id: 'api', trigger_paths: ['**'], trigger_changes: ['public_removed'], min_required: ['TP-20'] },
    ];
    const repo = repository({
      '.sluice/test-patterns.json': packOf({ extends: 'builtin', change_classes }),
      'a.py': 'def f(): pass\n',
    });
    const isActive = async text =>
      (await previewOf(repo.write({ 'a.py': text }))).tests.active_classes.some(({ id }) => id === 'api');
    expect([await isActive('def f(): return 1\n'), await isActive('def g(): pass\n')]).toEqual([false, true]);
  });

  test('fire by path where the lines cannot be read, and say so', async () => {
    const repo = project().write({
      'src/a.bin': Buffer.from([0, 1]),
      'src/b.ts': `// ${'a'.repeat(1_000_000)}\n`,
      'src/c.psd': 'version https://git-lfs.github.com/spec/v1\n',
    });
    if (process.platform !== 'win32') symlinkSync('a.bin', repo.path('src/link'));
    const { matches, reasons } = await ruleIn(repo);
    expect(matches.slice(0, 3).map(({ cause, reason }) => `${cause} ${reason}`)).toEqual([
      expect.stringMatching(/^unread .*UTF-8/),
      expect.stringMatching(/^unread .*limit of 1000000/),
      expect.stringMatching(/^unread .*LFS/),
    ]);
    expect(reasons[1]).toMatch(/were not read, so the path decides alone/);
    expect((await ruleIn(repo, 'M', { files: ['src/x.ts'] })).reasons[1]).toMatch(/path decides alone/);
  });

  test('answer for a pattern that would backtrack for ever, and give up on one with too many steps', async () => {
    const text = `${'a'.repeat(50_000)}!\n`;
    expect((await ruleIn(project({ trigger_lines: ['(a+)+$'] }).write({ 'src/a.txt': text }))).fires).toBe(
      false,
    );
    const costly = project({ trigger_lines: ['(?:a?){1000}b'] }).write({ 'src/a.txt': text });
    expect((await ruleIn(costly)).matches).toMatchObject([
      { cause: 'unread', reason: expect.stringMatching(/too long/) },
    ]);
  });

  test('quote no part of a secret', async () => {
    const repo = project({ trigger_lines: ['password = .{6}'] }).write({
      'src/a.py': `password = "${'k7Qz'}9-vX2mLp4w"\n`,
    });
    const report = await previewOf(repo);
    expect(report.rules[0]!.matches).toMatchObject([{ line: 1, code: '[REDACTED]' }]);
    expect(JSON.stringify(report)).not.toContain('k7Qz');
  });

  test('are explained, and replayed on history', async () => {
    const repo = project();
    for (const text of ['pay();\n', 'pay();\nrefund(1);\n', 'pay(2);\nrefund(1);\n'])
      repo.commit({ 'src/a.ts': text });
    const workspace = await repo.write({ 'src/a.ts': 'pay(2);\n' }).workspace();
    expect((await backtest(workspace, 3)).commits.map(({ rules }) => rules.length)).toEqual([0, 1, 0]);
    expect(await explain(workspace, { subject: 'M', absolute: '' })).toMatchObject({
      definitions: [
        { trigger_lines: money.trigger_lines, change: { applies: true, matches: [{ line: 1 }] } },
      ],
    });
  });
});

test('every scope, the preview and a run select alike for the same bytes', async () => {
  const moved = 'export function f() {\n  mu.lock();\n  a();\n  b();\n  c();\n}\n';
  const repo = repository({
    '.gitattributes': '*.go text\n',
    'worker.go': worker,
    'old/a.ts': moved,
    'gone.py': 'def f(): pass\n',
  });
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.write({
    'worker.go': worker.replace('count++', 'exec.Command(a)').replaceAll('\n', '\r\n'),
    'old/a.ts': null,
    'new/b.ts': moved.replace('c()', 'fetch(url)'),
    'gone.py': null,
  });
  const selected = async request => {
    const [{ rules }, { selection, start }] = [
      await previewOf(repo, request),
      await openTarget(await repo.workspace(), request),
    ];
    const shown = rules.flatMap(({ id, matches }) =>
      matches.map(({ file, line }) => `${id} ${file}:${line}`),
    );
    const judged = selection.rules.flatMap(({ rule, matches }) =>
      matches.map(({ path, cause }) => `${rule.id} ${path}:${cause?.line ?? null}`),
    );
    expect(judged).toEqual(shown);
    return [start.config_identity.criteria_digest, ...shown];
  };
  const working = await selected({ scope: { kind: 'working' } });
  expect(working).toEqual(expect.arrayContaining(['P-03b worker.go:5', 'P-06 new/b.ts:5', 'P-10 gone.py:1']));
  expect(working.join()).not.toContain('P-07');

  repo.git('add', '--all');
  expect(await selected({ scope: { kind: 'staged' } })).toEqual(working);
  repo.commit();
  const scope = { kind: 'base', ref: 'main' };
  expect(await selected({ scope })).toEqual(working);
  repo.git('switch', '--quiet', 'main');
  expect(await selected({ scope, head: 'topic' })).toEqual(working);
  expect((await repo.json('preview', '--head', 'topic')).change.head_commit).toBe(
    repo.git('rev-parse', 'topic'),
  );
});

test('the staged scope has the lines of the index, whatever is edited since', async () => {
  const staged = worker.replace('count++', 'exec.Command(a)');
  const repo = repository({ 'worker.go': worker }).write({ 'worker.go': staged });
  repo.git('add', '--all');
  repo.write({ 'worker.go': `\n\n${staged.replace('exec.Command', 'os.Getenv')}` });
  const { rules } = await previewOf(repo, { scope: { kind: 'staged' } });
  const lines = id => rules.find(rule => rule.id === id)!.matches.map(({ line }) => line);
  expect([lines('P-03b'), lines('P-02')]).toEqual([[5], []]);
});

test('a run reads what a clean filter stores, and the preview, which runs none, reads the disk', async () => {
  const repo = project({}, { '.gitattributes': '*.ts filter=rename\n', 'src/a.ts': 'a();\n' });
  repo.git('config', 'filter.rename.clean', 'sed s/payBack/refund/');
  repo.write({ 'src/a.ts': 'a();\npayBack(1);\nrefund(2);\n' });
  expect((await ruleIn(repo)).matches).toMatchObject([{ line: 3 }]);
  const { selection } = await openTarget((await repo.workspace()).reopen({ runFilters: true }), {});
  expect(selection.rules.find(({ rule }) => rule.id === 'M')!.matches).toMatchObject([
    { cause: { line: 2 } },
  ]);
});

test('tuning a line trigger keeps the review of a file that it still fires on', async () => {
  const covered = async trigger_lines => {
    const repo = project({ trigger_lines }).write({ 'src/a.ts': 'refund(1);\n' });
    const { change, selection } = await openTarget(await repo.workspace(), {});
    return coverageOf(change, selection).get('src/a.ts')!.rules;
  };
  expect(await covered(['refund', 'charge'])).toBe(await covered(['refund']));
  expect(await covered(['charge'])).not.toBe(await covered(['refund']));
});

test('facts are cached by blob, and a damaged or deleted cache changes nothing', async () => {
  const repo = repository({ 'worker.go': worker }).write({ 'worker.go': worker.replace('Run', 'Start') });
  const first = await previewOf(repo);
  const folder = repo.path('.git/sluice-cache');
  const names = readdirSync(folder);
  expect(names).toHaveLength(2);
  expect(names.join()).toContain(repo.git('rev-parse', 'HEAD:worker.go'));
  expect(await previewOf(repo)).toEqual(first);
  writeFileSync(`${folder}/${names[0]}`, '{"symbols":[');
  expect(await previewOf(repo)).toEqual(first);
  rmSync(folder, { recursive: true });
  writeFileSync(folder, 'in the way');
  expect(await previewOf(repo)).toEqual(first);
});

describe('extending the built-in pack', () => {
  const extending = fields => repository({ [packPath]: packOf({ extends: 'builtin', ...fields }) });

  test('an override that sets trigger_paths fires by those paths alone, as it always did', async () => {
    const repo = extending({ perspectives: [{ id: 'P-03a', trigger_paths: ['lib/**'] }] });
    const { matches } = await ruleIn(
      repo.write({ 'lib/a.ts': 'a();\n', 'src/auth/a.ts': 'a();\n' }),
      'P-03a',
    );
    expect(matches).toMatchObject([{ file: 'lib/a.ts', cause: null }]);
  });

  test.each(['builtin', 'builtin@1'])(
    '%s lets a path out of one risk rule, and of no other',
    async version => {
      const paths = ['src/login/**', '.sluice/**'];
      const repo = extending({
        extends: version,
        risk_exemptions: [{ rule: 'access-control', paths, reason: 'Only artwork.' }],
      });
      const files = ['src/login/logo.ts', 'src/login/Dockerfile', 'src/auth/a.ts', packPath];
      expect((await previewOf(repo, { files })).risks).toMatchObject([
        { file: packPath, level: 'Cliff' },
        { file: 'src/auth/a.ts', level: 'Cliff', rule: 'access-control' },
        { file: 'src/login/Dockerfile', level: 'Cliff', rule: 'infrastructure' },
        {
          level: 'Hill',
          reason: 'It is exempt from the built-in rule access-control. Only artwork.',
          source: { file: packPath },
        },
      ]);
    },
  );

  test('a change cannot exempt itself', async () => {
    const risk_exemptions = [{ rule: 'access-control', paths: ['**'], reason: 'None.' }];
    const repo = extending({}).write({
      [packPath]: packOf({ extends: 'builtin', risk_exemptions }),
      'auth/a.ts': 'a();\n',
    });
    const { selection } = await openTarget(await repo.workspace(), {});
    expect(selection.risk.paths.find(({ path }) => path === 'auth/a.ts')!.level).toBe('Cliff');
  });
});

// The first release gave these digests for the same repositories, and approvals have recorded them.
test.each([
  [
    'its own pack',
    { perspectives: [{ id: 'A', name: 'A', trigger_paths: ['**'] }] },
    'sha256:1f05ae44b8e8bb7da115d7f60e4bffac2c77ef3d0314b260c9ce19ea457b37dd',
  ],
  [
    'builtin@1',
    { extends: 'builtin@1' },
    'sha256:40d4be38a6e0849362f7288d379499f6043d544b64db9a358a67e642ebeee69d',
  ],
])('the criteria digest of a repository with %s has not changed', async (_, fields, digest) => {
  const repo = repository({ [packPath]: packOf(fields) }).write({ 'src/a.ts': "app.get('/a', retry);\n" });
  expect((await repo.json('gate')).criteria_digest).toBe(digest);
});
