import { expect, test } from 'vitest';
import { openReviewer } from '../../../server/src/adapters/models/open-reviewer';
import { nodeProcesses } from '../../../server/src/adapters/processes';
import { askReviewer } from '../../../server/src/app/review/ask-reviewer';
import { githubToken } from '../../core/secrets/samples';
import { modelServer, reviewerReply } from '../../support/model-server';

const ask = settings =>
  askReviewer(
    openReviewer(settings, nodeProcesses(process.env)),
    'RESULT: FAIL\nNo.\n',
    new AbortController().signal,
  );
const command = (script: string) => ask({ kind: 'command', argv: [process.execPath, '-e', script] });
const broken = reviewerReply([
  { perspective_id: 'x', priority: 'P9', file: null, line: null, message: githubToken },
]);

test('a command reads the brief on stdin and reports on stdout', async () => {
  expect(await command('process.stdin.pipe(process.stdout)')).toMatchObject({
    kind: 'reviewed',
    report: {
      format: 'verdict',
      findings: [{ source: { name: 'node' }, message: 'No.', failedVerdict: true }],
    },
  });
});

test('a command that fails has not reviewed, whatever it printed', async () => {
  const answer = await command(
    `console.log('RESULT: PASS'); console.error('bad ${githubToken}'); process.exit(2)`,
  );
  expect(answer).toMatchObject({
    kind: 'unchecked',
    reason: expect.stringMatching(/exited with 2.*\nbad \[REDACTED]$/),
  });
});

test.each([
  [
    'is ended by a signal',
    `process.stdout.write('RESULT: PASS', () => process.kill(process.pid))`,
    'command-failed',
  ],
  ['prints too much', `console.log('RESULT: PASS\\n' + 'x'.repeat(5e6))`, 'truncated'],
  [
    'passes only while thinking',
    `console.log('<think>\\nRESULT: PASS\\n</think>\\nIt leaks.')`,
    'invalid-reply',
  ],
  ['gives both verdicts', `console.log('RESULT: PASS\\nIn all, RESULT: FAIL')`, 'invalid-reply'],
])('a command that %s has not reviewed', async (_, script, failure) => {
  expect(await command(script)).toMatchObject({ kind: 'unchecked', failure });
});

test('a missing command is named', async () => {
  const answer = await ask({ kind: 'command', argv: ['no-such-agent'] });
  expect(answer).toMatchObject({
    kind: 'unchecked',
    reason: expect.stringContaining('no-such-agent was not found'),
  });
});

test('one repair quotes the fault and the masked reply, and then the review is unchecked', async () => {
  const { settings, requests } = await modelServer('anthropic', broken);
  const answer = await ask(settings);
  expect(answer).toMatchObject({
    kind: 'unchecked',
    reason: expect.stringContaining('findings[0].priority'),
  });
  expect(requests).toHaveLength(2);
  expect(requests[1].prompt).toMatch(/^RESULT[^]*> \{"reviewer"[^]*> findings\[0]\.priority must be/);
  expect(JSON.stringify([answer, requests])).not.toContain(githubToken);
});

test('a repair leaves out a reply that the model has no room for', async () => {
  const { settings, requests } = await modelServer('anthropic', broken, reviewerReply());
  expect(await ask({ ...settings, maxInputTokens: 100 })).toMatchObject({ kind: 'reviewed' });
  expect(requests[1].prompt).not.toContain('self-styled');
});

test("a reviewer cannot answer in a tool's format", async () => {
  const answer = await command(`console.log('{"source": {"name": "lint"}, "diagnostics": []}')`);
  expect(answer).toMatchObject({ kind: 'unchecked', reason: expect.stringContaining('not in the form') });
});
