import { existsSync, symlinkSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, onTestFinished, test } from 'vitest';
import { review, sarifLog, sarifResult } from '../support/findings';
import { connectAgent } from '../support/mcp-client';
import { TestFolder, cli, repository } from '../support/repository';

const skill = `---
name: auth
description: Guards sign-in.
metadata:
  riskLevel: Hill
paths: ['*.ts']
---
Verify: node -e "require('fs').writeFileSync('ran', '')" (blocking)
`;

async function agentIn(folder, ...flags) {
  const agent = await connectAgent(cli, folder.root, ...flags);
  onTestFinished(() => agent.client.close());
  return agent;
}

/** By the Schema message of Gemini's function declarations. */
function expectGeminiSchema({
  type,
  description = '',
  nullable = false,
  enum: values,
  items,
  properties,
  required = [],
  ...rest
}) {
  expect([rest, typeof description, typeof nullable]).toEqual([{}, 'string', 'boolean']);
  expect(['string', 'number', 'integer', 'boolean', 'array', 'object']).toContain(type);
  if (values) expect(new Set([type, ...values.map(value => typeof value)])).toEqual(new Set(['string']));
  expect([Boolean(items), Object.keys(properties ?? {}).length > 0]).toEqual([
    type === 'array',
    type === 'object',
  ]);
  expect(Object.keys(properties ?? {})).toEqual(expect.arrayContaining(required));
  for (const inner of items ? [items] : Object.values(properties ?? {})) expectGeminiSchema(inner);
}

const project = () => repository({ 'a.ts': 'one\n', '.claude/skills/auth/SKILL.md': skill });

test('an agent goes from preview to the gate, and nothing from the repository runs', async () => {
  const repo = project();
  const { call } = await agentIn(repo);
  const fired = ({ rules }) => rules.filter(({ fires }) => fires).map(({ id }) => id);
  expect(fired(await call('preview'))).toEqual([]);
  expect(fired(await call('preview', { files: ['new.ts'] }))).toContain('auth');
  const planned = await call('submit_plan', { plan: { riskLevel: 'Hill' } });
  expect(planned).toMatchObject({ waits_for: [], submitted_digest: expect.stringMatching(/^sha256:/) });

  repo.write({ 'a.ts': 'two\n' });
  const previewed = await call('preview');
  expect({ ...previewed, exitCode: 0 }).toEqual(await repo.json('preview'));
  expect({ ...(await call('brief')), exitCode: 0 }).toEqual(await repo.json('brief'));

  const skipped_tests = previewed.tests.selected.map(({ id }) => ({ pattern_id: id, reason: 'A rename.' }));
  const lists = ['tests', 'negative_cases', 'boundary_cases', 'failure_artifacts', 'overclaim_risks'];
  const design = { ...Object.fromEntries(lists.map(key => [key, []])), skipped_tests };
  expect(
    await call('submit_test_design', { design: { ...design, carried_unproven_scope: ['Load.'] } }),
  ).toMatchObject({ tests: 0, unproven_scope: expect.arrayContaining([expect.stringContaining('Load.')]) });

  const report = review({ violated_invariant: 'It counts from one.', affected_path: 'Sign-in.' });
  expect((await call('submit_findings', { report })).findings).toMatchObject([
    { source: 'second-reader', file: 'a.ts', line: 1, blocking: true },
  ]);
  const gated = await call('gate_status');
  expect(gated.decision).toBe('blocked');
  expect({ ...gated, exitCode: 1 }).toEqual(await repo.json('gate'));
  expect(gated.reasons.map(({ next_step }) => next_step).join()).toMatch(/sluice (verify|review)/);
  expect(existsSync(repo.path('ran'))).toBe(false);
});

test('no tool decides for a person, and the list is short and has only what Gemini takes', async () => {
  const folder = new TestFolder();
  const { client, call } = await agentIn(folder);
  const { tools } = await client.listTools();
  const named = Object.fromEntries(tools.map(tool => [tool.name, tool]));
  expect(Object.keys(named).join()).not.toMatch(/approv|reject|revoke|triage|waive|publish|verify|finish/);
  expect(named.preview.annotations.readOnlyHint).toBe(true);
  expect(named.submit_findings.annotations.readOnlyHint).toBe(false);
  expect(JSON.stringify(tools).length).toBeLessThan(11_500);
  const strict = new Ajv();
  for (const { inputSchema } of tools) {
    strict.compile(inputSchema);
    expectGeminiSchema(inputSchema);
  }
  const accepts = strict.compile(named.submit_findings.inputSchema);
  expect([accepts({ report: review({}) }), accepts({ report: review({ priority: 'P9' }) })]).toEqual([
    true,
    false,
  ]);

  expect(await call('preview')).toMatchObject({ isError: true, error: { code: 'not_a_repository' } });
});

test('bad input is a tool error with the next step, and records nothing', async () => {
  const outside = new TestFolder().write({ 'SKILL.md': skill });
  const repo = project().write({ 'a.ts': 'two\n' });
  symlinkSync(outside.root, repo.path('link'), 'junction');
  const { client, call } = await agentIn(repo);
  const refusal = async (name, input) => {
    const { isError, error } = await call(name, input);
    expect(isError).toBe(true);
    return `${error.code}: ${error.message}`;
  };
  for (const path of ['..', outside.root, 'link', 'link/SKILL.md'])
    expect(await refusal('check', { paths: [path] })).toMatch(/^outside_repository: .* Give a path/);
  expect(await refusal('preview', { files: ['../a.ts'] })).toMatch(/^outside_repository/);
  expect(await refusal('gate_status', { scope: 'staged', base: 'main' })).toMatch(/not both/);
  expect(await refusal('brief', { part: 2 })).toMatch(/^no_such_part: The brief has 1 part/);
  expect(await refusal('submit_plan', { plan: { riskLevel: 'Low' } })).toMatch(/^invalid_plan: .*Cliff/s);
  expect(await refusal('submit_findings', { report: sarifLog([]) })).toMatch(/findings is missing/);
  expect(await client.callTool({ name: 'check', arguments: { fix: true } })).toMatchObject({ isError: true });
  expect((await repo.json('run', 'list')).runs).toEqual([]);

  const both = { ...review(), ...sarifLog([sarifResult({ startLine: 1 })]) };
  expect((await call('submit_findings', { report: both })).imported).toMatchObject({
    format: 'reviewer',
    findings: 0,
  });
  expect(await call('check', { paths: ['.claude'] })).toMatchObject({ files: 1, fixed: [] });
});

test('a split brief gives the prompt of one part at a time', async () => {
  const lines = name => `export const ${name} = 'a line that is long enough to count';\n`.repeat(400);
  const repo = project().write({ 'a.ts': lines('first'), 'b.ts': lines('second') });
  const { parts } = await (await agentIn(repo)).call('brief', { max_tokens: 12_000, part: 2 });
  expect(parts.map(({ prompt }) => prompt !== null).slice(0, 2)).toEqual([false, true]);
  expect(parts[1].prompt).toContain('export const');
});

test('a report that names no part answers the brief that was fetched, and no later bytes', async () => {
  const repo = repository({ '.sluice/config.json': { require_review: true } }).write({ 'a.ts': 'one\n' });
  const { call } = await agentIn(repo);
  await call('brief');
  repo.write({ 'a.ts': 'two\n' });
  expect((await call('submit_findings', { report: review() })).imported.covered_files).toEqual([]);
  await call('brief');
  await call('submit_findings', { report: review() });
  expect((await call('gate_status')).decision).toBe('allowed');
});

test('after an edit, the brief and its report are about the edited files, unless all are asked for', async () => {
  const repo = repository().write({ 'a.ts': 'one\n', 'b.ts': 'two\n' });
  const { call } = await agentIn(repo);
  const answer = async input => {
    await call('brief', input);
    return (await call('submit_findings', { report: review() })).imported.covered_files;
  };
  await answer({});
  repo.write({ 'b.ts': 'three\n' });
  expect([await answer({}), await answer({ full: true })]).toEqual([['b.ts'], ['a.ts', 'b.ts']]);
});

test('short answers have a bounded size, and their pages hold everything once', async () => {
  const names = Array.from(
    { length: 150 },
    (_, index) => `tests/of/a/long/folder/name/case-${index}.test.ts`,
  );
  const repo = project();
  repo.commit(Object.fromEntries(names.map(name => [name, "import '../../../../../../a';\n"])));
  repo.write({ 'a.ts': 'export const two = 2;\n' });
  const { call } = await agentIn(repo, '--short');
  const [first, second] = [await call('preview'), await call('preview', { page: 2 })];
  expect(first).toMatchObject({ page: 1, pages: 2, risk_level: 'Hill', totals: { related_tests: 150 } });
  expect(first.rules).toContainEqual(
    expect.objectContaining({ id: 'auth', file: '.claude/skills/auth/SKILL.md' }),
  );
  expect(second).not.toHaveProperty('rules');
  expect([...first.related_tests, ...second.related_tests].sort()).toEqual(names.sort());
  expect(await call('preview', { page: 3 })).toMatchObject({ error: { code: 'no_such_page' } });

  const reasons = { violated_invariant: 'It counts from one.', affected_path: 'Sign-in.' };
  const many = names
    .slice(0, 40)
    .map(name => ({ ...reasons, file: name, message: `${name} ${'is wrong '.repeat(900)}` }));
  const submitted = await call('submit_findings', { report: review(...many) });
  expect(submitted.standing).toMatchObject({ findings: 40, blocking: 40 });
  const gated = await call('gate_status');
  expect(gated).toMatchObject({ decision: 'blocked', page: 1 });
  expect(gated.totals.reasons).toBeGreaterThanOrEqual(40);
  for (const answer of [first, second, submitted, gated])
    expect(JSON.stringify(answer).length).toBeLessThanOrEqual(6000);
});

test('a long brief comes in pages, and only its last page lets a report answer for it', async () => {
  const repo = repository({ '.sluice/config.json': { require_review: true } });
  repo.write({ 'a.ts': "log('長い行です。a line that is long enough to count');\n".repeat(500) });
  const { call } = await agentIn(repo);
  const [first, last] = [await call('brief', { page: 1 }), await call('brief', { page: 2 })];
  const [{ id, prompt }] = (await repo.json('brief')).parts;
  expect([first.pages, first.parts, first.prompt + last.prompt]).toEqual([2, 1, prompt]);
  expect(Buffer.byteLength(first.prompt)).toBeLessThanOrEqual(24_000);
  expect([JSON.stringify(first).includes(id), last.prompt.includes(id)]).toEqual([false, true]);
});

test('an agent looks up code, and a call may hold more than the listed schema shows', async () => {
  const repo = project().write({
    'a.ts': 'export function two() {}\n',
    'b.ts': "import { two } from './a';\ntwo();\n",
  });
  const { call } = await agentIn(repo);
  expect((await call('look_up', { kind: 'references', text: 'two', path: repo.path('a.ts') })).text).toBe(
    "b.ts:1-2\n1 import { two } from './a';\n2 two();",
  );
  expect(await call('look_up', { kind: 'lines', path: '../a.ts', line: 1 })).toMatchObject({
    error: { code: 'outside_repository' },
  });

  const [{ id }] = (await call('brief')).parts;
  const report = { ...review({ file: null, line: null }), schema_version: 1, brief: [id] };
  expect((await call('submit_findings', { report })).imported.covered_files).toEqual(['a.ts', 'b.ts']);
  const assertions = [
    { type: 'stdout', operator: 'contains', expected: '2' },
    { type: 'duration_ms', operator: 'less_than', expected: '500' },
    { type: 'exit_code', operator: 'equals', expected: 0 },
  ];
  const proposed = {
    case_id: 'two',
    title: 'Two',
    feature: 'Sums',
    commands: [{ id: 1, run: 'node a.ts', assertions }],
  };
  const { file } = await call('propose_case', { case: proposed });
  expect(repo.read(file)).toMatch(/feature: "Sums"[^]*expected: "2"[^]*expected: 500\n/);
});
