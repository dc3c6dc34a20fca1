import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { repository } from '../../support/repository';
import { changeOf, since, staged, working } from './support';

const isWindows = process.platform === 'win32';
const writeNamed = (repo, byte, text) =>
  writeFileSync(Buffer.concat([Buffer.from(repo.path('n')), Buffer.of(byte)]), text);

const changes = {
  'edits, additions, deletions and a rename': repo =>
    repo.write({ 'a.txt': 'edited\n', 'b.txt': null, 'moved/b.txt': 'b\n', 'empty.txt': '' }),
  'CRLF files under autocrlf': repo => {
    repo.git('config', 'core.autocrlf', 'true');
    repo.write({ 'a.txt': 'one\r\ntwo\r\n', 'new.txt': 'three\r\n' });
  },
  'a file and a folder that swap kinds': repo =>
    repo.write({ 'a.txt': null, dir: null }).write({ 'a.txt/inner': 'x\n', dir: 'y\n' }),
  ...(!isWindows && {
    'symbolic links': repo => {
      symlinkSync('a.txt', repo.path('link'));
      symlinkSync('nowhere', repo.write({ 'b.txt': null }).path('b.txt'));
    },
    'a folder that becomes a link': repo => {
      repo.write({ dir: null, 'elsewhere/c.txt': 'c\n' });
      symlinkSync('elsewhere', repo.path('dir'));
    },
    'a change of mode': repo => chmodSync(repo.path('a.txt'), 0o755),
  }),
  ...(process.platform === 'linux' && {
    'names that are not UTF-8': repo => [0xfe, 0xff].forEach(byte => writeNamed(repo, byte, 'x\n')),
  }),
};

describe('one digest when unstaged, staged, committed, rebased and squashed', () => {
  test.each(Object.entries(changes))('%s', async (_, change) => {
    const repo = repository({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'dir/c.txt': 'c\n' });
    repo.git('switch', '--create', 'topic');
    change(repo);
    const { digest, entries } = await changeOf(repo);
    expect(entries).not.toEqual([]);
    const digestIn = async scope => (await changeOf(repo, scope)).digest;

    repo.git('add', '--all');
    expect([await digestIn(staged), await digestIn(working)]).toEqual([digest, digest]);
    repo.commit();
    repo.commit({ 'draft.txt': 'draft\n' });
    repo.commit({ 'draft.txt': null });
    expect(await digestIn(since('main'))).toBe(digest);

    repo.git('switch', 'main');
    repo.commit({ 'unrelated.txt': 'other\n' });
    repo.git('rebase', 'main', 'topic');
    expect(await digestIn(since('main'))).toBe(digest);

    repo.git('switch', 'main');
    repo.git('merge', '--squash', 'topic');
    repo.commit();
    expect(await digestIn(since('HEAD~1'))).toBe(digest);
  });
});

test.skipIf(isWindows)(
  'whatever is staged already, the working change is what "git add" would stage',
  async () => {
    const put = (repo, path, make) => {
      // A file may stand where a folder is needed.
      if (path.includes('/') && !lstatSync(repo.path('d'), { throwIfNoEntry: false })?.isDirectory()) {
        rmSync(repo.path('d'), { force: true });
        mkdirSync(repo.path('d'));
      }
      rmSync(repo.path(path), { recursive: true, force: true });
      make(repo.path(path));
    };
    const acts = {
      original: (repo, path) => put(repo, path, at => writeFileSync(at, 'one\n')),
      edit: (repo, path) => put(repo, path, at => writeFileSync(at, 'two\r\n')),
      program: (repo, path) => put(repo, path, at => writeFileSync(at, 'one\n', { mode: 0o755 })),
      link: (repo, path) => put(repo, path, at => symlinkSync('nowhere', at)),
      remove: (repo, path) => put(repo, path, () => undefined),
      stage: repo => repo.git('add', '--all'),
      intend: repo => repo.git('add', '--intent-to-add', '.'),
      forget: (repo, path) => repo.git('rm', '-r', '--cached', '--force', '--ignore-unmatch', path),
    };
    const steps = fc.tuple(
      fc.constantFrom(...Object.keys(acts)),
      fc.constantFrom('a', 'crlf', 'new', 'd', 'd/x'),
    );
    const setting = fc.constantFrom(
      ['core.autocrlf', 'false'],
      ['core.autocrlf', 'true'],
      ['core.fileMode', 'false'],
    );
    const property = fc.asyncProperty(setting, fc.array(steps, { minLength: 6 }), async (pair, sequence) => {
      const repo = repository({ a: 'one\n', crlf: 'one\r\n', 'd/x': 'one\n' });
      repo.git('config', ...pair);
      for (const [act, path] of sequence) acts[act](repo, path);
      const { entries } = await changeOf(repo);
      repo.git('add', '--all');
      expect(entries).toEqual((await changeOf(repo, staged)).entries);
    });
    await fc.assert(property, { numRuns: 20 });
  },
);

test('attributes that a sparse checkout leaves off the disk still apply', async () => {
  const repo = repository({ '.gitattributes': '*.txt text\n', 'a.txt': 'one\n' });
  repo.git('sparse-checkout', 'set', '--no-cone', '*.txt');
  const [{ newBlob }] = (await changeOf(repo.write({ 'a.txt': 'two\r\n' }))).entries;
  expect(newBlob).toBe(createHash('sha1').update('blob 4\0two\n').digest('hex'));
});

test('one more byte gives another digest', async () => {
  const repo = repository({ a: 'a' });
  const first = await changeOf(repo.write({ a: 'b' }));
  expect((await changeOf(repo.write({ a: 'b\n' }))).digest).not.toBe(first.digest);
});

test('a Windows checkout gives the digest of a Linux one', async () => {
  const [linux, windows] = [repository({ a: 'a\n' }), repository({ a: 'a\n' })];
  windows.git('config', 'core.autocrlf', 'true');
  const { digest } = await changeOf(linux.write({ a: 'b\nc\n' }));
  expect((await changeOf(windows.write({ a: 'b\r\nc\r\n' }))).digest).toBe(digest);
});

test.runIf(process.platform === 'linux')('two names that decode alike stay two files', async () => {
  const [first, second] = [repository({}), repository({})];
  writeNamed(first, 0xfe, 'x');
  writeNamed(second, 0xff, 'x');
  expect((await changeOf(first)).digest).not.toBe((await changeOf(second)).digest);
  writeNamed(first, 0xff, 'x');
  expect((await changeOf(first)).entries).toHaveLength(2);
});

test('the published vector follows from its definition, and from real git', async () => {
  const hash = (algorithm, text) => createHash(algorithm).update(text).digest('hex');
  const blob = text => ['100644', hash('sha1', `blob ${text.length}\0${text}`)];
  const absent = ['000000', '0'.repeat(40)];
  const rows = [
    ['a.txt', ...blob('one\n'), ...blob('two\n')],
    ['b.txt', ...blob('moved\n'), ...absent],
    ['é.txt', ...absent, ...blob('moved\n')],
  ];
  const digest = `sha256:${hash('sha256', ['sluice-change-v1', ...rows.flat()].join('\0'))}`;

  const page = readFileSync(new URL('../../../docs/reference/preview.md', import.meta.url), 'utf8');
  for (const line of [...rows.map(row => row.join(' ')), digest]) expect(page).toContain(line);
  const repo = repository({ 'a.txt': 'one\n', 'b.txt': 'moved\n' });
  repo.write({ 'a.txt': 'two\n', 'b.txt': null, 'é.txt': 'moved\n' });
  expect((await changeOf(repo)).digest).toBe(digest);
});
