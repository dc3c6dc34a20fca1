import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { limits } from '../../server/src/core/base/limits';
import { sarifLog } from '../support/findings';
import { eventually, startServer, uriOf } from '../support/language-server';
import { cli, repository } from '../support/repository';

// Past the heap's cap the process dies, and past the test's time-out it fails, so neither can pass for a refusal.
const capped = { env: { NODE_OPTIONS: '--max-old-space-size=256' } };
const json = JSON.stringify;
const skill = fields => `---\nname: a\ndescription: b\n${fields}\n---\n`;
const aliasBomb = Array.from(
  { length: 30 },
  (_, level) => `k${level + 1}: &k${level + 1} [${`*k${level},`.repeat(9)}]`,
);
const pack = glob => ({
  pack_id: 'a',
  version: '1.0.0',
  perspectives: [{ id: 'A', name: 'A', trigger_paths: [glob] }],
});

test('each criteria file past a limit is refused by name, and hides no other', async () => {
  const repo = repository({}).write({
    'large/a/SKILL.md': skill('') + 'x'.repeat(5 * 1024 * 1024),
    'deep/a/SKILL.md': skill(`metadata: ${'['.repeat(100_000)}`),
    'aliases/a/SKILL.md': skill(['k0: &k0 x', ...aliasBomb].join('\n')),
    'test-pattern-pack-deep.json': '{"a":'.repeat(100_000),
    'review-perspective-pack-braces.json': pack('{a,b}'.repeat(100)),
    'review-perspective-pack-range.json': pack('{1..999999999}'),
    'sound/a/SKILL.md': skill('allowed-tools: [Read]'),
  });
  const { problems, exitCode } = await repo.json('check', capped);
  const said = file =>
    problems
      .filter(problem => problem.file === file)
      .map(({ message }) => message)
      .join(' ');

  expect(exitCode).toBe(1);
  expect(said('large/a/SKILL.md')).toContain('5 MB');
  expect(said('deep/a/SKILL.md')).toContain('100 levels');
  expect(said('aliases/a/SKILL.md')).toContain('100 YAML aliases');
  expect(said('test-pattern-pack-deep.json')).toContain('100 levels');
  expect(said('review-perspective-pack-braces.json')).toContain('1000 combinations');
  expect(said('review-perspective-pack-range.json')).toContain('1000 combinations');
  expect(said('sound/a/SKILL.md')).toContain('allowed-tools');
});

test('a glob with too many groups is a problem of its file, in every dialect', async () => {
  const glob = `${'@('.repeat(300)}a${')'.repeat(300)}`;
  const files = {
    '.sluice/config.json': { exclude: [glob] },
    '.sluice/perspectives.json': pack(glob),
    'review-perspective-pack-braced.json': pack('{@,x}(a)'.repeat(9) + '?(a)'.repeat(250)),
    '.claude/skills/a/SKILL.md': skill(`paths: ['${glob}']`),
    '.claude/rules/a.md': `---\npaths: ['${glob}']\n---\nLook.\n`,
    '.cursor/rules/a.mdc': `---\nglobs: ${glob}\n---\nLook.\n`,
    '.github/instructions/a.instructions.md': `---\napplyTo: '${glob}'\n---\nLook.\n`,
    '.coderabbit.yaml': `reviews:\n  path_filters: ['${glob}']\n`,
    '.river/risk-map.yaml': `rules:\n${`  - { pattern: '${glob}', action: escalate }\n`.repeat(2)}`,
  };
  const repo = repository({ a: 'a' }).write(files);
  const { problems } = await repo.json('check');
  const refused = problems.filter(({ message }) => message.includes('256 groups')).map(({ file }) => file);
  expect(new Set(refused)).toEqual(new Set(Object.keys(files)));
});

test('very many keys and items get their problems, or the limit', async () => {
  const keys = amount => Array.from({ length: amount }, (_, index) => `k${index}`);
  const repo = repository({}).write({
    'review-perspective-pack-keys.json': {
      ...pack('*'),
      ...Object.fromEntries(keys(20_000).map(key => [key, 1])),
    },
    'review-perspective-pack-items.json': { ...pack('*'), perspectives: keys(100_000) },
    'aliased/a/SKILL.md': skill(`x: &x [${keys(2000)}]\ny: [${'*x,'.repeat(60)}]`),
    '.coderabbit.yaml': `reviews:\n  path_filters: [${keys(20).map(key => `'${key}/{1..999}'`)}]\n`,
  });
  const { problems } = await repo.json('check');
  expect(problems.filter(({ code }) => code === 'unknown-key')).toHaveLength(20_000);
  expect(problems.filter(({ code }) => code === 'limit-exceeded')).toMatchObject([
    { file: '.coderabbit.yaml', message: expect.stringContaining('60000 characters') },
    { file: 'aliased/a/SKILL.md', message: expect.stringContaining('100000 keys') },
    { file: 'review-perspective-pack-items.json', message: expect.stringContaining('100000 keys') },
  ]);
});

test.each([
  ['findings import -', '200 MB'],
  ['hook stop', '5 MB'],
  ['plan -', '5 MB'],
  ['lsp', 'Content-Length'],
])('"%s" refuses an endless standard input', async (command, limit) => {
  const child = spawn(process.execPath, [cli, '-C', repository({ a: 'a' }).root, ...command.split(' ')]);
  const block = Buffer.alloc(2 ** 20, 'x');
  new Readable({
    read() {
      this.push(block);
    },
  })
    .pipe(child.stdin)
    .on('error', () => undefined);
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([code, said]).toEqual([2, expect.stringContaining(limit)]);
});

test.each([
  ['findings import', '.git/report.sarif', '200 MB'],
  ['run import', '.git/run.json', '200 MB'],
  ['issues sync --from', '.git/issues.json', '200 MB'],
  ['receipt', '.git/receipt.json', '5 MB'],
  ['run start --requirement', '.git/requirement.md', '5 MB'],
  ['publish ledger', '.git/sluice/publishing/ledger.jsonl', '200 MB', []],
  ['trace export', '.git/sluice/aliases.jsonl', '5 MB', []],
])('"%s" refuses %s past %s without reading it', async (command, file, limit, args = [file]) => {
  const repo = repository({}).write({ [file]: '{' });
  truncateSync(repo.path(file), parseInt(limit) * 2 ** 20 + 1);
  const { error, exitCode } = await repo.json(...command.split(' '), ...args, capped);
  expect([exitCode, error.message]).toEqual([2, expect.stringContaining(limit)]);
});

const manyValues = () => `{"runs": [${'{},'.repeat(limits.reportEntries)}{}]}`;

test.each([
  ['findings import', '10000000 values', manyValues],
  ['run import', '10000000 values', manyValues],
  ['issues sync --from', '10000000 values', manyValues],
  [
    'findings import',
    '100000 keys',
    () => json({ ...sarifLog([]), properties: { ...Array(100_001).fill(0) } }),
  ],
  ['findings import', '1000000 of them', () => 'a\n'.repeat(2e7)],
  [
    'findings import',
    '200000 findings',
    () => `<checkstyle><file name="a">${'<error message="b"/>'.repeat(200_001)}</file></checkstyle>`,
  ],
])('"%s" refuses a small file that would fill the memory: %s', async (command, limit, text) => {
  const repo = repository({}).write({ '.git/input': text() });
  const { error, exitCode } = await repo.json(...command.split(' '), '.git/input', capped);
  expect([exitCode, error.code, error.message]).toEqual([
    2,
    'limit_exceeded',
    expect.stringContaining(limit),
  ]);
});

test('each report of tests past a limit leaves its check unchecked', async () => {
  const reports = {
    'TP-01': ['junit', `'<testsuite>' + '<a/>'.repeat(1e7)`, '10000000 tags'],
    'TP-11': ['coverage', `'mode: set\\n' + 'a.go:1.1,999999.1 1 1\\n'.repeat(1e4)`, '10000000 lines'],
  };
  const entries = Object.entries(reports);
  const repo = repository({
    '.sluice/test-patterns.json': {
      pack_id: 'a',
      version: '1.0.0',
      extends: 'builtin',
      patterns: entries.map(([id, [kind]]) => ({ id, command: `node ${id}.cjs {${kind}}` })),
    },
    ...Object.fromEntries(
      entries.map(([id, [, text]]) => [
        `${id}.cjs`,
        `require('fs').writeFileSync(process.argv[2], ${text});`,
      ]),
    ),
  }).write({ 'src/a.ts': 'a;\n' });
  const { decision, reasons } = await repo.json('verify', ...Object.keys(reports), capped);
  expect(decision).toBe('unchecked');
  for (const [id, [, , limit]] of entries)
    expect(reasons.find(({ message }) => message.includes(id)).message).toContain(limit);
});

test('a file that is too large to parse or to read fires by its path, and is listed as unproven', async () => {
  const code = length => 'export const a = [1, 2];\n'.repeat(length / 25 + 1);
  const repo = repository({}).write({
    'parsed.ts': code(limits.parsedLength),
    'read.ts': code(limits.codeFileLength),
    'scanned.ts': code(limits.sourceFileBytes),
  });
  const { rules } = await repo.json('preview', capped);
  const why = file =>
    rules
      .flatMap(({ matches }) => matches.flatMap(match => (match.file === file ? match.reason : [])))
      .join();
  expect(why('parsed.ts')).toContain('too large or garbled to parse');
  expect(why('read.ts')).toContain('1000000 characters');
  expect(why('scanned.ts')).toContain('1000000 characters');
  expect((await repo.json('gate', capped)).unproven_scope.join()).toContain('scanned.ts');
});

test('the language server refuses a message past its limit, and serves the next', async () => {
  const repo = repository({}).write({ 'a/SKILL.md': skill('') });
  const path = repo.path('a/SKILL.md');
  const server = await startServer([repo.root], capped);
  const codes = () => server.diagnostics(path)?.map(({ code }) => code) ?? [];
  await server.open(path, skill('unknown: 1'));
  await eventually(codes).toContain('unknown-key');

  const filler = Buffer.alloc(limits.lspMessageBytes, 'x');
  const send = message => {
    const [start, end] = json({ jsonrpc: '2.0', ...message }).split('FILLER');
    const header = `Content-Length: ${Buffer.byteLength(start + end) + filler.length}\r\n\r\n`;
    for (const part of [header + start, filler, end]) server.child.stdin.write(part);
  };
  const textDocument = { uri: uriOf(path), version: 2 };
  send({ method: 'textDocument/didChange', params: { textDocument, contentChanges: [{ text: 'FILLER' }] } });
  await eventually(() => server.latest('window/showMessage')?.message).toContain('200 MB');
  await eventually(codes).not.toContain('unknown-key');

  let output = '';
  server.child.stdout.on('data', chunk => (output += chunk));
  send({ method: 'workspace/symbol', params: { query: 'FILLER' }, id: 'large' });
  await eventually(() => output).toMatch(/"id":"large","error":.*200 MB/);
  await server.open(path, skill('unknown: 2'));
  await eventually(codes).toContain('unknown-key');
});

test('a change of over 200,000 files is unchecked', async () => {
  const repo = repository({ a: 'a' });
  const blob = repo.git('rev-parse', 'HEAD:a');
  const input = Array.from(
    { length: 200_001 },
    (_, index) => `100644 ${blob}\tf${String(index).padStart(6, '0')}\n`,
  ).join('');
  execFileSync('git', ['update-index', '--index-info'], { cwd: repo.root, input });
  expect(await repo.json('gate', '--staged', capped)).toMatchObject({
    exitCode: 2,
    decision: 'unchecked',
    reasons: [{ code: 'change_too_large', message: expect.stringContaining('200000') }],
  });
});
