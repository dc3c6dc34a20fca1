import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CancellationTokenSource } from 'vscode-languageserver-protocol/node';
import { checkProgress, reviewProgress } from '../../server/src/protocol';
import { review } from '../support/findings';
import { eventually, startServer, uriOf } from '../support/language-server';
import { modelServer, reviewerReply } from '../support/model-server';
import { proxyServer } from '../support/proxy-server';
import { TestFolder, repository } from '../support/repository';
import { isRunning } from '../support/reviewing';

const skill = `---
name: auth
description: Guards sign-in.
metadata:
  riskLevel: Hill
paths: ['*.ts']
---
Verify: node verify.cjs (blocking)
`;

const caseOf = (id, rest) => `case_id: ${id}
title: The ${id} case
commands:
  - id: say
    run: node say.cjs
    expected_exit_code: 0
${rest}
`;
const saying = text => `    assertions: [{ type: stdout, operator: contains, expected: ${text} }]`;

/** The verify command writes its process id and folder to `ran`, outside the repository, and then does `after`. */
async function session({ after = '', files = {}, ...settings } = {}) {
  const outside = new TestFolder();
  const marker = outside.path('ran');
  const mark = `require('fs').writeFileSync(${JSON.stringify(marker)}, JSON.stringify([process.pid, process.cwd()]));`;
  const repo = repository({
    'a.ts': 'one\n',
    '.claude/skills/auth/SKILL.md': skill,
    'verify.cjs': mark + after,
    'say.cjs': `${mark} console.log('\\x1b[31mhello\\x1b]0;title\\x07\\x08');`,
    ...files,
  }).write({ 'a.ts': 'two\n' });
  const server = await startServer([repo.root], settings);
  const ask = (name, params = {}, ...token) =>
    server.request(`sluice/${name}`, { root: uriOf(repo.root), progressToken: name, ...params }, ...token);
  const events = [];
  server.connection.onProgress(reviewProgress, 'review', ({ message }) => events.push(message));
  server.connection.onProgress(checkProgress, 'runChecks', ({ key, state }) =>
    events.push(`${key} ${state}`),
  );
  const checks = () => server.latest('sluice/didChangeChecks');
  await eventually(checks).toBeDefined();
  return { repo, outside, marker, server, ask, events, checks };
}

const stepOf = ({ steps }, name) => steps.find(({ step }) => step === name);
const editor = { kind: 'editor', model: 'vendor/small' };

describe('a review', () => {
  test("asks the editor's model, says the size first, and never pays twice", async () => {
    const { server, ask, events } = await session();
    const asked = [];
    const replies = [
      { kind: 'failed', failure: 'unavailable', message: 'It has gone.' },
      { kind: 'replied', text: JSON.stringify(review({})), usage: {} },
      { kind: 'replied', text: '{ "verdict": "confirmed" }', usage: {} },
    ];
    server.connection.onRequest('sluice/complete', params => {
      asked.push({ ...params, said: events.join('\n') });
      return replies.shift();
    });

    const unreviewed = await ask('review', { reviewer: editor });
    expect(stepOf(unreviewed, 'reviewer')).toMatchObject({ status: 'unchecked', detail: 'It has gone.' });
    expect(stepOf(unreviewed, 'verify').status).toBe('passed');
    expect(asked[0].said).toMatch(/Sending about \d+ tokens in 1 part to vendor\/small/);
    expect(events.join('\n')).toContain('Verifying auth.');

    expect((await ask('review', { reviewer: editor })).findings).toMatchObject([
      { file: 'a.ts', line: 1, check: { verdict: 'confirmed' } },
    ]);
    await ask('review', { reviewer: editor });
    expect(asked.map(({ model }) => model)).toEqual([editor.model, editor.model, editor.model]);
    expect(asked[1].prompt).toBe((await ask('brief')).parts[0].prompt);
  });

  test("uses the editor's choice and key, whatever the environment names", async () => {
    const model = await modelServer('openai-compatible', reviewerReply());
    const { ask } = await session({
      env: { SLUICE_MODEL: 'ollama/other', SLUICE_API_KEY: 'from-the-shell' },
    });
    const alone = await ask('review', { reviewer: { kind: 'none' } });
    expect(['reviewer', 'verify'].map(name => stepOf(alone, name).status)).toEqual(['skipped', 'passed']);

    const reviewer = {
      kind: 'http',
      model: 'openai-compatible/m',
      baseUrl: model.settings.baseUrl,
      key: 'stored',
    };
    expect(stepOf(await ask('review', { reviewer }), 'reviewer').status).toBe('passed');
    expect(model.requests).toMatchObject([{ key: 'stored' }]);

    const keyless = { ...reviewer, model: 'anthropic/m', key: undefined };
    await expect(ask('review', { reviewer: keyless })).rejects.toThrow(
      'needs a key. Run "Sluice: Choose Reviewer…"',
    );
  });

  test("goes through the editor's proxy, and around it for the hosts that the editor lists", async () => {
    const [model, proxy] = [await modelServer('openai-compatible', reviewerReply()), await proxyServer()];
    const { ask } = await session();
    const reviewer = { kind: 'http', model: 'openai-compatible/m', baseUrl: model.settings.baseUrl };
    await ask('review', { reviewer: { ...reviewer, proxy: { url: proxy.url } } });
    await ask('review', {
      reviewer: {
        ...reviewer,
        model: 'openai-compatible/n',
        proxy: { url: proxy.url, bypass: ['127.0.0.1'] },
      },
    });
    expect([proxy.requests.length, model.requests.length]).toEqual([1, 2]);
  });

  test("does not read too long a reply from the editor's model", async () => {
    const { server, ask } = await session();
    server.connection.onRequest('sluice/complete', ({ maxLength }) => ({
      kind: 'replied',
      text: 'RESULT: PASS\n'.padEnd(maxLength + 1),
      usage: {},
    }));
    const step = stepOf(await ask('review', { reviewer: editor }), 'reviewer');
    expect(step).toMatchObject({ status: 'unchecked', detail: expect.stringContaining('4 MB') });
  });

  test('waits for a plan, which the editor can approve', async () => {
    const { repo, ask, marker } = await session();
    await repo.json('plan', '-', { input: '{"riskLevel": "Cliff"}' });
    const reviewer = { kind: 'none' };
    const waiting = await ask('review', { reviewer });
    expect([stepOf(waiting, 'validate').status, existsSync(marker)]).toEqual(['waiting', false]);

    const target = { run: waiting.run_id, purpose: 'plan' };
    const { summary, page } = await ask('approvalSummary', target);
    expect(page.title).toMatch(/^Approve the plan/);
    await ask('approve', { ...target, token: summary.token, reason: 'Go ahead.' });
    const report = await ask('review', { reviewer });
    expect([stepOf(report, 'verify').status, report.decision]).toEqual(['passed', 'needs_approval']);
  });

  test.each([
    ['is cancelled', ({ source }) => source.cancel()],
    ['loses its editor', ({ child }) => child.stdin.end()],
    ['is terminated', ({ child }) => child.kill()],
  ])('that %s leaves no process or worktree', async (how, end) => {
    if (how === 'is terminated' && process.platform === 'win32') return;
    const { repo, server, ask, marker } = await session({ after: 'setInterval(() => {}, 1000);' });
    repo.git('add', 'a.ts');
    repo.write({ 'a.ts': 'three\n' });
    await ask('setScope', { scope: { kind: 'staged' } });
    // This model never answers, not even to a cancellation.
    const question = new Promise(resolve =>
      server.connection.onRequest('sluice/complete', (_, token) => new Promise(() => resolve(token))),
    );
    const source = new CancellationTokenSource();
    const ended = ask('review', { reviewer: editor }, source.token).catch(error => error);
    const token = await question;
    await eventually(() => existsSync(marker) && readFileSync(marker, 'utf8')).toMatch(/]$/);
    const [pid, worktree] = JSON.parse(readFileSync(marker, 'utf8'));
    expect(worktree).toContain('sluice-worktree-');
    await expect(ask('review', { reviewer: editor })).rejects.toMatchObject({ data: { code: 'busy' } });

    end({ source, child: server.child });
    if (how !== 'is cancelled') await once(server.child, 'exit');
    else expect([(await ended).code, token.isCancellationRequested]).toEqual([-32800, true]);
    expect(existsSync(worktree)).toBe(false);
    expect(repo.git('worktree', 'list')).not.toContain('sluice-worktree-');
    await eventually(() => isRunning(pid)).toBe(false);
  });

  test('that is killed leaves no process', async () => {
    const { server, ask, marker } = await session({ after: 'setTimeout(() => {}, 600_000);' });
    ask('review', { reviewer: { kind: 'none' } }).catch(() => undefined);
    await eventually(() => existsSync(marker) && readFileSync(marker, 'utf8')).toMatch(/]$/);
    const [pid] = JSON.parse(readFileSync(marker, 'utf8'));
    server.child.kill('SIGKILL');
    await eventually(() => isRunning(pid)).toBe(false);
  });
});

const files = {
  '.sluice/cases/pass.yaml': caseOf('pass', saying('hello')),
  '.sluice/cases/fail.yaml': caseOf('fail', saying('goodbye')),
  '.sluice/cases/hold.yaml': caseOf('hold', ''),
  '.sluice/cases/block.yaml': caseOf('block', `${saying('hello')}\nrequires: { fixtures: [gone.db] }`),
  '.sluice/cases/broken.yaml': 'title: [',
};

describe('checks', () => {
  test('cases run with no change, and only evidence is a pass', async () => {
    const { repo, server, ask, checks, events, marker } = await session({ files });
    const { bytes } = checks().change.value;
    await server.changedOnDisk(repo.write({ 'a.ts': 'one\n' }).path('a.ts'));
    await eventually(() => checks().change.value.commands).toEqual([]);
    expect(checks().change.value.bytes).not.toBe(bytes);
    expect(checks().broken).toEqual(['.sluice/cases/broken.yaml']);
    expect(checks().cases[0]).toMatchObject({ location: { file: '.sluice/cases/block.yaml', line: 1 } });
    expect(existsSync(marker)).toBe(false);

    const [block, fail, hold, pass] = await ask('runChecks', { keys: checks().cases.map(({ key }) => key) });
    expect(block).toMatchObject({
      state: 'errored',
      messages: [{ text: expect.stringMatching(/gone\.db/) }],
    });
    expect(hold).toMatchObject({ state: 'skipped', messages: [{ text: expect.stringMatching(/^HOLD/) }] });
    expect(fail).toMatchObject({
      state: 'failed',
      messages: [
        { comparison: { expected: 'goodbye', actual: expect.stringContaining('\\u001b[31mhello') } },
      ],
    });
    expect(pass).toMatchObject({ state: 'passed', output: '$ node say.cjs\nhello\\u0008\n' });
    expect(events.slice(0, 3)).toEqual(['case:block started', 'case:block errored', 'case:fail started']);
  });

  test("a click repeats a failed command under the person's name", async () => {
    const after = "process.exitCode = require('fs').existsSync(process.env.MENDED) ? 0 : 3;";
    const fixed = new TestFolder();
    const { ask, checks } = await session({ after, env: { MENDED: fixed.path('yes') } });
    const [{ key, location }] = checks().change.value.commands;
    expect(location).toMatchObject({ file: '.claude/skills/auth/SKILL.md', line: 8 });
    expect(await ask('runChecks', { keys: [key] })).toMatchObject([
      { state: 'failed', messages: [{ comparison: { expected: '0', actual: '3' } }] },
    ]);
    fixed.write({ yes: '' });
    expect(await ask('runChecks', { keys: [key, 'case:gone'] })).toMatchObject([
      { state: 'passed' },
      { state: 'errored', messages: [{ text: expect.stringMatching(/^It did not run\. No case/) }] },
    ]);
    expect(stepOf(await ask('review', { reviewer: { kind: 'none' } }), 'verify').status).toBe('passed');
  });
});

test('Restricted Mode lists the checks and gives the brief, and runs nothing', async () => {
  const { repo, ask, checks, marker } = await session({ files, options: { trusted: false } });
  repo.git('config', 'filter.mark.clean', 'node verify.cjs');
  repo.write({ '.gitattributes': '*.ts filter=mark\n' });
  const keys = [...checks().change.value.commands, ...checks().cases].map(({ key }) => key);
  expect(keys).toHaveLength(5);
  const untrusted = { data: { code: 'untrusted_workspace' } };
  await expect(ask('runChecks', { keys })).rejects.toMatchObject(untrusted);
  const reviewer = { kind: 'command', command: 'node verify.cjs' };
  await expect(ask('review', { reviewer })).rejects.toMatchObject(untrusted);
  expect((await ask('brief')).parts).toHaveLength(1);
  expect(existsSync(marker)).toBe(false);
});
