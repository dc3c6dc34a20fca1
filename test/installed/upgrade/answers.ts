// Takes one change through every reporting command, and notes each exit code and JSON key. Only add steps:
// a recorded release is compared by their names.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { githubServer } from '../../support/github-server';
import { eventually, startServer, uriOf } from '../../support/language-server';
import { connectAgent } from '../../support/mcp-client.js';
import { temporaryFolder } from '../../support/repository';
import { okCase, source } from '../../support/reviewing';
import { shapeOf } from './shapes';
import { approve, confirmed, folderFor, merge, propose, triage, workshop } from './workshop';

const piped = value => ({ input: JSON.stringify(value) });
const testDesign = {
  tests: [{ pattern_id: 'UNIT', expected_evidence_level: 'fixture-unit', description: 'Totals an order.' }],
  ...{ negative_cases: [], boundary_cases: [], failure_artifacts: [], skipped_tests: [] },
  ...{ carried_unproven_scope: ['Two orders at once.'], overclaim_risks: [] },
};

/** The shape of each answer, by the name of its step. */
export async function answersOf(build) {
  const answers = {};
  const note = (name, answer) => {
    const { exitCode, ...json } = answer;
    if (name in answers) throw new Error(`Two steps are named "${name}".`);
    answers[name] = [
      ...(exitCode === undefined ? [] : [`exit code ${exitCode}`]),
      ...(json.error?.code ? [`error ${json.error.code}`] : []),
      ...shapeOf(json),
    ];
    return answer;
  };
  /** The name is the command, and after a comma the occasion. */
  const askerIn =
    repo =>
    async (name, ...rest) =>
      note(name, await repo.json(...name.split(',')[0].split(' '), ...rest));

  const repo = workshop(build);
  const ask = askerIn(repo);
  await ask('gate, with no change');
  await ask('run show, with no run');
  await ask('preview --no-such-flag');

  const { imported, blocker, nit } = await propose(repo, 'tax');
  note('findings import', imported);
  for (const name of [
    'check',
    'preview',
    'preview --files README.md',
    'explain MONEY',
    'explain UNIT',
    'explain code',
    `explain ${source}`,
    'brief',
    'plan',
    'cases list',
    'gate, blocked',
    'review, blocked',
    'findings list',
  ])
    await ask(name);
  note(
    'findings list as SARIF',
    JSON.parse((await repo.sluice('findings', 'list', '--format', 'sarif')).stdout),
  );
  await ask('plan -', piped({ riskLevel: 'Hill', files: [{ path: source, reason: 'The tax.' }] }));
  await ask('test-design -', piped(testDesign));
  await askAgent(repo, note);

  note('findings triage', await triage(repo, blocker, 'waived'));
  await triage(repo, nit, 'false_positive');
  note(
    'approve --purpose plan',
    await approve(repo, (await ask('verify, while a plan waits')).run_id, '--purpose', 'plan'),
  );
  await ask('verify');
  const { run_id: run } = await ask('gate, needs approval');
  await askServer(repo, run, note);
  await ask('precedent, dry run', nit, '--topic', 'NAME', '--decision', 'Short names are fine.', '--dry-run');
  await ask('reject', run, '--reason', 'Not yet.');
  note('revoke', await confirmed(repo, run.slice(-6), 'revoke', run));
  await ask('approve, with no terminal', run, '--reason', 'Read it.');
  note('approve', await approve(repo, run));
  repo.commit();
  for (const name of [
    'gate, approved',
    'gate --ci',
    'gate --hook',
    'run show',
    'run list',
    'run audit',
    'cases run',
    'report',
  ])
    await ask(name);
  await askTracker(repo, ask, note);
  const bundle = await ask('run export', run);

  merge(repo, 'tax');
  await ask('receipt -', piped(await ask('finish')));
  await ask(
    'lessons escape',
    'Tax was rounded twice.',
    '--caught-by',
    'production',
    '--should-have',
    'reviewer',
    '--rule',
    'MONEY',
    '--run',
    run,
  );
  await ask('trace merge', 'approver@example.test', 'author@example.test', '--reason', 'One person.');
  await ask('trace unmerge', 'approver@example.test', '--reason', 'Two people.');
  await ask('trace show', run);
  for (const name of [
    'trace export',
    'lessons list',
    'lessons share',
    'backtest',
    'stats',
    'report --trend',
    'report --packs',
    'run start',
    'run prune --older-than 0',
    'hook install',
    'doctor',
    'hook uninstall',
  ])
    await ask(name);

  await proposeCase(repo, note);

  const sample = folderFor(build);
  const askSample = askerIn(sample);
  await askSample('demo .');
  sample.git('config', 'user.email', 'author@example.test');
  await askSample('run import -', piped(bundle));
  writeFileSync(sample.path(`.git/sluice/runs/${run}/events.jsonl`), '{}\n');
  await askSample('run audit, damaged');
  note('run set-aside', await confirmed(sample, run.slice(-6), 'run', 'set-aside', run));
  // With no source, 977c7c9 wrote a workflow that installs a package that does not exist. That is refused now.
  await askSample(
    'init --agent --evals --workflow',
    '--sluice-package',
    'git+https://example.test/sluice.git#main',
  );
  sample.write({ 'pass.cjs': 'console.log("RESULT: PASS");\n' });
  await askSample('eval', '--reviewer-command', 'node pass.cjs');
  const { drafts } = await askSample('cases generate --init');
  note('cases confirm', await confirmed(sample, 'y', 'cases', 'confirm', drafts[0].case_id));
  sample.write({ '.sluice/perspectives.json': '{ "pack_id": 1 }' });
  await askSample('check, with errors');
  await askSample('preview, with errors');
  return answers;
}

async function askAgent(repo, note) {
  const { client, call } = await connectAgent(repo.cli, repo.root);
  try {
    for (const tool of ['preview', 'check', 'brief', 'gate_status']) note(`MCP ${tool}`, await call(tool));
    note('MCP submit_plan', await call('submit_plan', { plan: { riskLevel: 'Hill' } }));
    note('MCP submit_test_design', await call('submit_test_design', { design: testDesign }));
    const report = {
      schema_version: 1,
      reviewer: { name: 'agent' },
      findings: [],
      unproven_scope: [],
      overclaim_findings: [],
      worker_claimed_evidence_level: null,
    };
    note('MCP submit_findings', await call('submit_findings', { report }));
  } finally {
    await client.close();
  }
}

/** With keys that the tool's listed schema may leave out. */
async function proposeCase(repo, note) {
  const [contract] = Object.values(
    okCase('refund', 'node --test ok.cjs', {
      blocking: true,
      dimension: 'boundary',
      requires: { binaries: ['node'] },
    }),
  );
  const { client, call } = await connectAgent(repo.cli, repo.root);
  note('MCP propose_case', await call('propose_case', { case: contract }).finally(() => client.close()));
}

async function askServer(repo, run, note) {
  const server = await startServer([repo.root], { program: repo.cli });
  for (const method of ['Repositories', 'Runs', 'Findings', 'Checks'].map(
    each => `sluice/didChange${each}`,
  )) {
    await eventually(() => JSON.stringify(server.latest(method))).toContain('"ready"');
    note(method, server.latest(method));
  }
  const params = { root: uriOf(repo.root), folder: uriOf(repo.root), uri: uriOf(repo.path(source)), run };
  for (const name of [
    'preview',
    'scopeChoices',
    'presentRun',
    'showRun',
    'approvalSummary',
    'explain',
    'backtest',
    'report',
    'brief',
    'doctor',
  ])
    note(`sluice/${name}`, await server.request(`sluice/${name}`, params));
  await server.request('shutdown');
  await server.connection.sendNotification('exit');
}

/** The tracker is a stand-in on loopback. */
async function askTracker(repo, ask, note) {
  const { env, issue } = await githubServer();
  issue('Totals lack tax');
  await ask('issues sync', { env });
  await ask('issues list');
  const { run_id } = await ask('publish --issue 1', { env });
  note('approve --purpose publish', await approve(repo, run_id, '--purpose', 'publish'));
  const file = join(temporaryFolder(), 'request.json');
  await ask('publish --request-file', file, { env });
  const request = note('the request file', JSON.parse(readFileSync(file, 'utf8')));
  const results = request.writes.map(({ key }) => ({ key, status: 'sent', url: null }));
  await ask('publish reconcile -', piped({ ...request.result_template, results }));
  await ask('publish ledger');
  await ask('heartbeat --dry-run', { env });
}
