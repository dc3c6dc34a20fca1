import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCases } from '../../../../server/src/app/verify/run-cases';
import { heartbeat } from '../../../../server/src/extras/growth/app/heartbeat';
import { confirm, fenced, issueFile } from '../../../support/growth';
import { repository } from '../../../support/repository';

const signal = new AbortController().signal;
/** It counts its own runs, in a file that git ignores. */
const caseOf = (more = {}) => ({
  case_id: 'total',
  title: 'The total is 3',
  trigger_paths: ['total.txt'],
  commands: [
    {
      id: 'a',
      run: 'node show.js',
      expected_exit_code: 0,
      assertions: [{ type: 'stdout', operator: 'contains', expected: '3' }],
    },
  ],
  ...more,
});
const casePath = '.sluice/cases/total.yaml';
const shop = (more?) =>
  repository({
    '.gitignore': 'runs.log\n',
    'show.js':
      "fs = require('fs'); fs.appendFileSync('runs.log', 'x'); console.log(fs.readFileSync('total.txt', 'utf8'));\n",
    'total.txt': '3',
    [casePath]: caseOf(more),
  });
const tick = async (repo, more = {}) =>
  heartbeat(await repo.workspace(), { wiki: true, count: 20, dryRun: false, signal, ...more });
const whyDue = async repo => (await tick(repo)).steps.run.report.due.map(({ why }) => why);
const destination = { kind: 'gitea', url: 'https://tracker.example.test', project: 'team/shop' };
const withIssues = (...issues) => ({ issueFile: async () => issueFile(issues, destination) });

test('runs a case when it or its code changes, and is idle otherwise', async () => {
  const repo = shop();
  expect(await tick(repo, { dryRun: true })).toMatchObject({ status: 'planned', test_outcome: 'NOT_RUN' });
  expect([existsSync(repo.path('runs.log')), existsSync(repo.path('.git/sluice'))]).toEqual([false, false]);
  expect(await tick(repo)).toMatchObject({
    status: 'ok',
    test_outcome: 'PASS',
    workflow_status: 'COMPLETED',
    alert_required: false,
  });
  expect(await tick(repo)).toMatchObject({ status: 'idle', test_outcome: 'NOT_RUN', alert_required: false });
  expect(await whyDue(repo.write({ 'total.txt': '3.0' }))).toEqual(['code_changed']);
  repo.commit({ 'other.txt': 'a' });
  expect(await whyDue(repo)).toEqual([]);
  repo.commit({ 'total.txt': '3.00' });
  expect(await whyDue(repo)).toEqual(['code_changed']);
  expect(await whyDue(repo.write({ [casePath]: caseOf({ title: 'Three' }) }))).toEqual(['contract_changed']);
  expect(repo.read('runs.log')).toBe('xxxx');
});

test("a failure, even a person's, is not run again because drafts were added", async () => {
  const repo = shop({ trigger_paths: [] }).write({ 'total.txt': '4' });
  await runCases(await repo.workspace(), { ids: [], signal });
  const { steps } = await tick(repo, withIssues({ title: 'Slow', body: fenced('node show.js slow') }));
  expect(steps).toMatchObject({
    grow: { status: 'done' },
    run: { status: 'idle', report: { failing: ['total'] } },
  });
  expect(await tick(repo.write({ 'total.txt': '5' }))).toMatchObject({
    status: 'ok',
    test_outcome: 'FAIL',
    alert_required: true,
  });
  expect(repo.read('runs.log')).toBe('xx');
});

test('goes from a file of issues to a draft, and once that is confirmed to prepared writes', async () => {
  const repo = shop({ draft: true });
  const given = withIssues(
    { title: 'Wrong', body: fenced('node show.js 1') },
    { title: 'Slow', body: fenced('node show.js 2') },
  );
  const first = await tick(repo, { ...given, count: 2 });
  expect(first.steps.grow.report).toMatchObject({ drafts: [{ case_id: 'ISSUE-1' }], deferred: 1 });
  expect(first.steps.prepare.report.writes).toMatchObject([{ kind: 'wiki' }]);
  expect((await tick(repo, { ...given, count: 2 })).status).toBe('idle');
  expect(existsSync(repo.path('runs.log'))).toBe(false);

  await confirm(repo, 'ISSUE-1');
  const { steps, ...axes } = await tick(repo, given);
  expect(axes).toMatchObject({
    status: 'ok',
    test_outcome: 'HOLD',
    probe_outcome: 'PASS',
    gate_status: 'ALLOWED',
  });
  expect(steps.prepare.report).toMatchObject({
    decision: 'needs_approval',
    writes: [{ kind: 'evidence' }, { kind: 'wiki' }],
  });
});

test('a step that cannot run is blocked each time, and the others go on', async () => {
  const repo = shop({ requires: { fixtures: ['orders.db'] } });
  const broken = { issueFile: async () => ({ ...issueFile([]), text: '{' }) };
  const first = await tick(repo, broken);
  expect(first).toMatchObject({ status: 'blocked', workflow_status: 'BLOCKED', alert_required: true });
  expect(first.steps).toMatchObject({ sync: { status: 'blocked' }, run: { code: 'fixture_missing' } });
  expect((await tick(repo)).steps.run).toMatchObject({
    status: 'blocked',
    message: expect.stringContaining('orders.db'),
  });
  const { steps } = await tick(repo.write({ 'orders.db': '', '.sluice/cases/b.yaml': 'title: [' }));
  expect(steps.run).toMatchObject({ code: 'case_invalid', report: { results: [{ status: 'PASS' }] } });
});

test('a write that the gate refuses blocks the tick', async () => {
  const old = { issueFile: async () => ({ ...issueFile([{ title: 'Old' }], destination), modifiedMs: 0 }) };
  expect(await tick(repository({ 'a.txt': '' }), old)).toMatchObject({
    status: 'blocked',
    gate_status: 'BLOCKED',
    steps: { prepare: { code: 'stale_sync' } },
  });
});

test('two ticks at once do the work once, and a failure exits with 1', async () => {
  const repo = shop().write({ 'total.txt': '4' });
  repo.write({ '.git/issues.json': issueFile([{ title: 'Slow', body: fenced('node show.js slow') }]).text });
  const ticks = await Promise.all([1, 2].map(() => repo.sluice('heartbeat', '--from', '.git/issues.json')));
  expect(ticks.map(({ exitCode, stdout }) => `${exitCode} ${stdout.split('\n')[0]}`).sort()).toEqual([
    '0 Heartbeat: idle',
    '1 Heartbeat: ok, alert required',
  ]);
  expect([repo.read('runs.log'), readdirSync(repo.path('.sluice/cases')).length]).toEqual(['x', 2]);
});
