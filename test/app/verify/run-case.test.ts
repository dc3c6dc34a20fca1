import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../support/cases';
import { temporaryFolder } from '../../support/temporary-folder';

const fixture = name => readFileSync(new URL(`../../fixtures/v1/${name}`, import.meta.url), 'utf8');
const stdout = (operator, expected) => ({ type: 'stdout', operator, expected });
const node = (script, ...assertions) => ({ run: `node -e "${script}"`, assertions });
const hello = node("console.log('hello')", stdout('equals', 'hello\n'));
const touch = node("fs.writeFileSync('ran', '')");
const caseOf = (commands, more = {}) =>
  JSON.stringify({
    case_id: 'a',
    title: 'b',
    commands: commands.map((command, index) => ({ id: `c${index}`, expected_exit_code: 0, ...command })),
    ...more,
  });
const verdict = ({ status, truth_status, exit_code, blocked }) =>
  [status, truth_status, exit_code, blocked?.reason].join(' ').trim();

test('gives the stored form of a result', async () => {
  const stored = JSON.stringify(await run(fixture('case.yaml')), (key, value) =>
    key === 'duration_ms' ? 0 : value,
  );
  expect(JSON.parse(stored)).toEqual(JSON.parse(fixture('case-result.json')));
});

test.each([
  ['an exit code alone', [node('0')], {}, 'PASS HOLD 0'],
  ['one command with an exit code alone', [hello, node('0')], {}, 'PASS HOLD 0'],
  ['a declared probe', [hello], { partial_probe: true }, 'PASS HOLD 0'],
  ['output that differs', [{ ...hello, assertions: [stdout('equals', 'hello')] }], {}, 'FAIL FAIL 1'],
  ['another exit code', [node('process.exit(4)', stdout('equals', ''))], {}, 'FAIL FAIL 4'],
  [
    'stderr with CRLF',
    [node("console.error('a\\r')", { type: 'stderr', operator: 'equals', expected: 'a\n' })],
    {},
    'PASS PASS 0',
  ],
  [
    'a slow command',
    [node('0', { type: 'duration_ms', operator: 'less_than', expected: 1 })],
    {},
    'FAIL FAIL 1',
  ],
  [
    'a missing program',
    [{ ...hello, run: 'sluice-absent-program' }],
    {},
    process.platform === 'win32' ? 'FAIL FAIL 1' : 'BLOCK BLOCK 127 executable_not_found',
  ],
  ['an expected 127', [{ run: 'exit 127', expected_exit_code: 127 }], {}, 'PASS HOLD 0'],
  ['a denied command', [{ ...hello, run: 'echo poweroff' }], {}, 'BLOCK BLOCK 2 unsafe_command_pattern'],
  [
    'a hang',
    [{ ...hello, run: 'node -e "setInterval(Date, 999)"' }],
    { timeout_seconds: 1 },
    'BLOCK BLOCK 124 command_timeout',
  ],
  [
    'an unmet gate',
    [hello],
    { quality_pilot: { enforce_swqa_gates: true } },
    'BLOCK BLOCK 2 swqa_gate_unmet',
  ],
  [
    'a met gate',
    [hello],
    {
      swqa_dimensions: ['x'],
      quality_pilot: { enforce_swqa_gates: true, gates: { required_dimensions: ['x'] } },
    },
    'PASS PASS 0',
  ],
])('%s', async (_, commands, more, expected) =>
  expect(verdict(await run(caseOf(commands, more)))).toBe(expected),
);

test('stops at the first command that does not pass', async () => {
  const cwd = temporaryFolder();
  const { commands } = await run(caseOf([hello, node('process.exit(1)'), touch]), { cwd });
  expect(commands.map(({ status }) => status)).toEqual(['PASS', 'FAIL']);
  expect(readdirSync(cwd)).toEqual([]);
});

const prepared = { quality_pilot: { requires_prepared_environment: true } };
const runtime = { confirmed: true, fixtures: [], credentials: ['SHOP_ABSENT'], targets: [] };

test.each([
  ['review_required_before_run', { draft: true }],
  ['fixture_missing', { requires: { fixtures: ['orders.db'] } }],
  ['binary_missing', { requires: { binaries: ['node', 'sluice-absent-program'] } }],
  ['credential_env_missing', { requires: { env: ['SHOP_ABSENT'] } }],
  ['environment_profile_required', prepared],
  ['credential_env_missing', prepared, runtime],
])('runs nothing when %s', async (reason, more, runtime) => {
  const cwd = temporaryFolder();
  expect(verdict(await run(caseOf([touch], more), { cwd, runtime }))).toBe(`BLOCK BLOCK 2 ${reason}`);
  expect(readdirSync(cwd)).toEqual([]);
});

test('runs when what it requires is there', async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'orders.db'), '');
  const requires = { fixtures: ['orders.db'], binaries: [['sluice-absent-program', 'node']] };
  expect(verdict(await run(caseOf([hello], { requires }), { cwd }))).toBe('PASS PASS 0');
});

test('passes on only named variables, checks their real values and stores them masked', async () => {
  const script = 'const e = process.env; console.log(e.SHOP_KEY, e.SHOP_OTHER, e.QUALITY_PILOT_MODE)';
  const text = caseOf([node(script, stdout('regex', '^plain.words undefined fast$'))], {
    requires: { env: ['SHOP_KEY'] },
  });
  const result = await run(text, {
    env: { SHOP_KEY: 'plain words', SHOP_OTHER: 'x', QUALITY_PILOT_MODE: 'fast' },
  });
  expect(result.status).toBe('PASS');
  expect(result.commands[0].stdout).toBe('[REDACTED] undefined fast\n');
  expect(JSON.stringify(result)).not.toContain('plain words');
});

test('masks a secret that the case does not name', async () => {
  const result = await run(
    caseOf([node("console.log('pass' + 'word=k9vTq' + '2zLw8')", stdout('contains', 'Tq2z'))]),
  );
  expect(result.commands[0].assertions[1]).toMatchObject({ status: 'PASS', actual: 'password=[REDACTED]\n' });
});

test('checks more output than it stores', async () => {
  const script = "console.log('- '.repeat(50000) + 'needle' + ' -'.repeat(50000))";
  const { status, commands } = await run(caseOf([node(script, stdout('contains', 'needle'))]));
  expect([status, commands[0].output_cut]).toEqual(['PASS', true]);
  expect(commands[0].stdout).not.toContain('needle');
});

test('does not guess about output that was cut', async () => {
  const flood = node("console.log('- '.repeat(2e6))", stdout('contains', 'needle'));
  expect(verdict(await run(caseOf([flood])))).toBe('BLOCK BLOCK 2 output_cut');
  expect(verdict(await run(caseOf([{ ...flood, expected_exit_code: 1 }])))).toBe('FAIL FAIL 1');
});

test('throws when it is cancelled', async () => {
  await expect(run(caseOf([hello]), { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});
