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

async function agentIn(folder) {
  const agent = await connectAgent(cli, folder.root);
  onTestFinished(() => agent.client.close());
  return agent;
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

test('no tool decides for a person, and each has a standard schema', async () => {
  const folder = new TestFolder();
  const { client, call } = await agentIn(folder);
  const { tools } = await client.listTools();
  const named = Object.fromEntries(tools.map(tool => [tool.name, tool]));
  expect(Object.keys(named).join()).not.toMatch(/approv|reject|revoke|triage|waive|publish|verify|finish/);
  expect(named.preview.annotations.readOnlyHint).toBe(true);
  expect(named.submit_findings.annotations.readOnlyHint).toBe(false);
  const strict = new Ajv({ allowUnionTypes: true });
  for (const { inputSchema } of tools) strict.compile(inputSchema);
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
