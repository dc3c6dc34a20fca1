import { existsSync, readFileSync, readdirSync, symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { check } from '../../../../server/src/app/criteria/check';
import { runCases } from '../../../../server/src/app/verify/run-cases';
import { proposeCase } from '../../../../server/src/extras/growth/app/propose';
import { confirm, fenced, generate, syncIssues } from '../../../support/growth';
import { connectAgent } from '../../../support/mcp-client';
import { cli, repository, temporaryFolder, testHost } from '../../../support/repository';

const shop = {
  'package.json': { bin: { shop: 'shop.js' }, scripts: { test: 'node --test', deploy: 'node out.js' } },
  'shop.js': "console.log('Usage: shop');\n",
};
const statePath = '.git/sluice/growth/state.json';
const commandsOf = ({ drafts }) => drafts.flatMap(({ commands }) => commands);
const problemsIn = async ({ root }) => (await check(testHost(), { directory: root, paths: [] })).problems;
const run = async (repo, id) =>
  (await runCases(await repo.workspace(), { ids: [id], signal: new AbortController().signal })).results[0];

test('a draft passes check, does not run until it is confirmed, and is HOLD until it asserts', async () => {
  const repo = repository(shop);
  const planned = await generate(repo, 'init', { dryRun: true });
  expect([repo.git('status', '--porcelain'), existsSync(repo.path('.git/sluice'))]).toEqual(['', false]);
  const report = await generate(repo, 'init');
  expect(report).toEqual({ ...planned, dry_run: false });
  expect(commandsOf(report)).toEqual(['node shop.js --help', 'npm run test']);
  expect(report.left_out).toMatchObject([{ subject: 'script "deploy" in package.json', reason: 'deploys' }]);
  expect(await problemsIn(repo)).toEqual([]);

  const [{ case_id: id, file }] = report.drafts;
  expect(await run(repo, id)).toMatchObject({
    blocked: { reason: 'review_required_before_run' },
    commands: [],
  });
  const text = repo.read(file);
  await confirm(repo, id);
  expect(repo.read(file)).toBe(text.replace('draft: true', 'draft: false'));
  expect(await run(repo, id)).toMatchObject({ status: 'PASS', truth_status: 'HOLD' });
  repo.write({
    [file]: `${repo.read(file)}    assertions: [{ type: stdout, operator: contains, expected: Usage }]\n`,
  });
  expect(await run(repo, id)).toMatchObject({ truth_status: 'PASS' });
});

test('never replaces a file, or repeats the command of a case that does not load', async () => {
  const repo = repository(shop);
  const [{ file }] = (await generate(repo, 'init', { dryRun: true })).drafts;
  repo.write({ [file]: 'mine', '.sluice/cases/broken.yaml': 'commands:\n  - run: npm  test\n' });
  const { drafts, left_out } = await generate(repo, 'init');
  expect([drafts, repo.read(file)]).toEqual([[], 'mine']);
  expect(left_out.map(({ reason }) => reason)).toEqual(['exists', 'repeated', 'deploys']);
});

test('grows from issues and commits, a count at a time, and a deleted draft stays away', async () => {
  const repo = repository(shop);
  await generate(repo, 'init');
  repo.commit({ 'a.test.js': '', 'b.test.js': '' }, 'Test for buyer@example.test": $(a)');
  await syncIssues(
    repo,
    { title: '合計が違う', body: fenced('node shop.js total') },
    { title: 'Tests fail', body: fenced('npm test') },
    { title: 'An idea', body: 'No steps.' },
  );
  const first = await generate(repo, 'growing', { count: 2 });
  expect([commandsOf(first), first.deferred]).toEqual([['node shop.js total', 'node --test a.test.js'], 1]);
  expect(first.left_out.slice(0, 2)).toMatchObject([{ reason: 'repeated' }, { reason: 'no_commands' }]);
  expect(repo.read(first.drafts[1].file)).toContain('subject: "Test for [REDACTED]\\": $(a)"');
  expect(commandsOf(await generate(repo, 'growing'))).toEqual(['node --test b.test.js']);
  expect(await problemsIn(repo)).toEqual([]);

  repo.commit({ '.sluice': null, 'a.test.js': '// More\n', 'shop.js': '' });
  expect(commandsOf(await generate(repo, 'growing'))).toEqual([]);
  expect(commandsOf(await generate(repo, 'issue', { issue: 1 }))).toEqual(['node shop.js total']);
});

test("grows a guard from a skill's failed command", async () => {
  const skill = `---\nname: money\ndescription: Guards money.\nmetadata:\n  riskLevel: Hill\npaths: ['*.js']\n---\nVerify: node money.js (blocking)\n`;
  const repo = repository({ 'money.js': '', '.claude/skills/money/SKILL.md': skill });
  await repo.write({ 'money.js': 'process.exit(1);\n' }).sluice('verify');
  const report = await generate(repo, 'growing');
  expect(commandsOf(report)).toEqual(['node money.js']);
  expect(repo.read(report.drafts[0].file)).toMatch(/type: "failure"[^]*trigger_paths:\n {2}- "money.js"/);
});

test('an issue with no commands gets a placeholder, which cannot be confirmed', async () => {
  const repo = repository(shop);
  await expect(generate(repo, 'issue', { issue: 1 })).rejects.toMatchObject({ code: 'issue_not_found' });
  await syncIssues(repo, { title: 'An idea', body: '' });
  expect((await generate(repo, 'issue', { issue: 1 })).drafts).toMatchObject([{ case_id: 'ISSUE-1' }]);
  expect((await generate(repo, 'issue', { issue: 1 })).left_out).toMatchObject([{ reason: 'has_case' }]);
  await expect(confirm(repo, 'ISSUE-1')).rejects.toMatchObject({ code: 'draft_incomplete' });
});

test('a draft stays one if the person declines, or it is edited while they read', async () => {
  const repo = repository(shop);
  const [{ case_id: id, file }] = (await generate(repo, 'init')).drafts;
  await expect(confirm(repo, id, async () => false)).rejects.toMatchObject({ code: 'not_confirmed' });
  const edit = async () => Boolean(repo.write({ [file]: repo.read(file).replace('--help', '--other') }));
  await expect(confirm(repo, id, edit)).rejects.toMatchObject({ code: 'case_changed' });
  await expect(confirm(repo, 'other')).rejects.toMatchObject({ code: 'case_not_found' });
  expect(await repo.json('cases', 'confirm', id, { input: 'y\n' })).toMatchObject({
    error: { code: 'terminal_required' },
  });
  expect(repo.read(file)).toContain('draft: true');
});

test('writes where the config keeps cases, and never through a link out of the repository', async () => {
  const moved = repository({ ...shop, '.sluice/config.json': { locations: { cases: ['qa/**/*.yaml'] } } });
  expect((await generate(moved, 'init')).drafts[0].file).toMatch(/^qa\/INIT-/);
  const [linked, outside] = [repository(shop), temporaryFolder()];
  symlinkSync(outside, linked.path('.sluice'), 'junction');
  await expect(generate(linked, 'init')).rejects.toMatchObject({ code: 'outside_repository' });
  expect(readdirSync(outside)).toEqual([]);
});

test('reads the first version of its state, and refuses a damaged or newer one', async () => {
  const repo = repository(shop);
  const grow = state => generate(repo.write({ [statePath]: state }), 'growing');
  await expect(grow('{')).rejects.toMatchObject({ code: 'damaged_growth_state' });
  await expect(grow({ version: 2 })).rejects.toMatchObject({ code: 'newer_growth_state' });
  const fixture = readFileSync(new URL('../../../fixtures/v1/growth-state.json', import.meta.url));
  expect(commandsOf(await grow(fixture))).toEqual(['node shop.js --help']);
});

test('the command line says what it wrote, what it left out, and that the change is Cliff', async () => {
  const repo = repository(shop);
  const { stdout, exitCode } = await repo.sluice('cases', 'generate', '--init');
  expect(stdout).toMatch(/^Wrote 2 drafts in \.sluice\/cases\/\n[^]*\$ npm run test\n[^]*"deploy"[^]*Cliff/);
  expect([exitCode, (await repo.json('cases', 'generate')).error.code]).toEqual([0, 'usage']);
});

test("an agent's case is a draft under a safe name, whatever it says", async () => {
  const repo = repository(shop);
  const { call, client } = await connectAgent(cli, repo.root);
  onTestFinished(() => client.close());
  const commands = [{ id: 'a', run: 'node shop.js', expected_exit_code: 0 }];
  const fields = { case_id: '../../AGENTS', title: 'A', draft: false, source: { issue_id: 4 }, commands };
  const { file, case_id, ...report } = await call('propose_case', { case: fields });
  expect(file).toMatch(/^\.sluice\/cases\/AGENT-AGENTS-[A-F\d]{8}\.yaml$/);
  expect(report).toMatchObject({ created: true, notice: expect.stringContaining('Cliff') });
  const workspace = await repo.workspace();
  expect((await workspace.criteria()).cases).toMatchObject([
    { id: case_id, draft: true, issues: [{ number: 4 }] },
  ]);
  expect(await proposeCase(workspace, fields)).toMatchObject({ file, created: false });
  for (const bad of [{ commands: [] }, { title: 'For buyer@example.test' }])
    expect(await call('propose_case', { case: { ...fields, ...bad } })).toMatchObject({
      error: { code: 'invalid_case' },
    });
  expect(readdirSync(repo.path('.sluice/cases'))).toHaveLength(1);
});
