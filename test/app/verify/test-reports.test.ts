import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { briefOf } from '../../../server/src/app/findings/brief';
import { summariseApproval } from '../../../server/src/app/gate/approve';
import { readRun } from '../../../server/src/app/gate/read-run';
import { runCalls } from '../../../server/src/app/verify/run-calls';
import { mergeCalls } from '../../../server/src/app/verify/test-reports';
import { openTarget } from '../../../server/src/app/workspace/review-target';
import { readProgress } from '../../../server/src/app/runs/progress';
import { outcome, scopes } from '../../support/approvals';
import { TestFolder } from '../../support/repository';
import { changed, source } from '../../support/reviewing';

const testFile = 'test/total.test.js';
const junit = (...cases) => `<testsuite>${cases.join('')}</testsuite>`;
const passing = (name = 'adds') => `<testcase name="${name}"/>`;
const failing = (message = 'Not 3.') =>
  `<testcase name="adds"><failure message="${message}">at ${testFile}:2:1</failure></testcase>`;
const lcov = (...hits) =>
  `SF:${source}\n${hits.map((count, index) => `DA:${index + 1},${count}\n`).join('')}end_of_record\n`;
const fourLines = 'one;\ntwo;\nthree;\nfour;\n';

/** Its runner copies the reports that `next` has left outside the repository. */
function tested({ command = 'node unit.cjs {junit} {coverage}', reports, config, files } = {}) {
  const repo = changed({
    config,
    files: {
      '.sluice/test-patterns.json': {
        pack_id: 'shop',
        version: '1.0.0',
        extends: 'builtin',
        patterns: [{ id: 'TP-11', command, reports }],
      },
      [testFile]: "test('adds', () => {\n  expect(total).toBe(3);\n});\n",
      ...files,
    },
    scripts: {
      unit: `const [junit, coverage, from = ''] = process.argv.slice(2);
        for (const [name, to] of Object.entries({ junit, coverage }))
          if (to && fs.existsSync(outside + from + name)) fs.cpSync(outside + from + name, to, { recursive: true });
        process.exitCode = Number(fs.readFileSync(outside + 'code'));`,
    },
  });
  const next = ({ code = 0, ...written }) => {
    new TestFolder(repo.outside).write({ code: String(code), ...written });
    return repo;
  };
  return Object.assign(repo, {
    next,
    failing: () => next({ code: 1, junit: junit(failing()), coverage: '' }),
    passing: (...cases) => next({ junit: junit(passing('other'), ...cases), coverage: '' }),
  });
}

describe('a failed test', () => {
  test('blocks through other edits, until the tests pass after a fix in another file', async () => {
    const repo = tested().failing();
    expect((await repo.verify()).findings).toMatchObject([
      {
        source: 'TP-11',
        rule_id: 'adds',
        file: testFile,
        line: 2,
        message: 'adds failed: Not 3.',
        blocking: true,
      },
    ]);
    expect(await repo.write({ 'src/fix.js': 'fix;\n' }).outcome()).toBe('blocked blocking_finding');
    expect(await repo.passing(passing()).verify()).toMatchObject({ decision: 'allowed', findings: [] });
    expect(await repo.write({ 'src/more.js': 'more;\n' }).outcome()).toBe('allowed');
    expect(await repo.write({ 'src/fix.js': null }).outcome()).toBe('blocked blocking_finding');
  });

  test('ends on going back to bytes that passed, and by a rerun that a person asks for', async () => {
    const repo = tested();
    await repo.passing().verify();
    await repo.write({ 'src/bad.js': 'bad;\n' }).failing().verify();
    expect(await repo.write({ 'src/bad.js': null }).outcome()).toBe('allowed');

    repo.write({ 'src/bad.js': 'bad;\n' }).passing(passing());
    expect(outcome(await repo.verify())).toBe('blocked blocking_finding verify_failed');
    expect(await repo.verify({ rerunBy: 'author@example.test' })).toMatchObject({
      decision: 'allowed',
      findings: [],
    });
    expect(await repo.write({ 'src/more.js': 'more;\n' }).outcome()).toBe('allowed');
  });

  test.each([
    ['crashed', { code: 1, junit: junit(passing('other')) }],
    ['ran nothing', { junit: junit() }],
    ['was cut short', { junit: '<testsuite>' }],
  ])('is not ended by a run that %s', async (_, later) => {
    const repo = tested().failing();
    await repo.verify();
    await repo.write({ 'src/fix.js': 'fix;\n' }).next(later).verify();
    expect(await repo.write({ 'src/more.js': 'more;\n' }).outcome()).toBe('blocked blocking_finding');
  });

  test.each([
    ['ran it', [passing()], 'allowed'],
    ['did not', [], 'blocked blocking_finding'],
  ])('of the branch, after a narrower run that %s', async (_, cases, expected) => {
    const repo = tested().failing().switch('-c', 'feature');
    await repo.verify({ scope: scopes.main });
    repo.commit();
    await repo
      .write({ 'src/fix.js': 'fix;\n' })
      .passing(...cases)
      .verify({ scope: scopes.working });
    expect(await repo.outcome(scopes.main)).toBe(expected);
  });

  test('ends when the change no longer calls for its check', async () => {
    const repo = tested().failing().write({ 'README.md': 'Notes.\n' });
    await repo.verify();
    expect(await repo.write({ [source]: 'const total = 1;\n' }).outcome()).toBe('allowed');
  });

  test('that is then skipped is named as not proved', async () => {
    const repo = tested().failing();
    await repo.verify();
    repo.write({ 'src/fix.js': 'fix;\n' }).passing('<testcase name="adds"><skipped/></testcase>');
    expect((await repo.verify()).unproven_scope).toContain('TP-11: Failed earlier, and now skipped: adds.');
  });

  test('counts although the command exits with 0, and its secrets are masked', async () => {
    const repo = tested().next({ junit: junit(failing('Got hunter2-hunter2.')), coverage: '' });
    const report = await repo.json('verify', { env: { SHOP_TOKEN: 'hunter2-hunter2' } });
    expect(report).toMatchObject({ exitCode: 1, findings: [{ message: 'adds failed: Got [REDACTED].' }] });
  });
});

describe('a report is unchecked, with its cause,', () => {
  const causeOf = async repo => {
    const report = await repo.verify();
    expect(outcome(report)).toBe('unchecked verify_could_not_run');
    return report.reasons[0].message;
  };

  test.each([
    ['missing', { coverage: '' }, 'wrote no JUnit report to {junit}'],
    [
      'malformed',
      { junit: '<testsuite>\n<testcase name="a">', coverage: '' },
      'Line 2: it is not well-formed XML',
    ],
    ['cut short', { junit: junit(passing()), coverage: 'SF:a.js\nDA:1,1\n' }, 'no end_of_record'],
    [
      'about other bytes',
      { junit: junit(passing()), coverage: lcov(1, 1, 1, 1, 1) },
      `stale, or lacks source maps: it has line 5 of ${source}`,
    ],
  ])('when it is %s', async (_, written, cause) => {
    expect(await causeOf(tested().next(written))).toContain(cause);
  });

  test('when it is huge', async () => {
    const repo = tested({
      command: 'node huge.cjs {junit}',
      files: {
        'huge.cjs':
          'fs = require("fs"); fs.writeFileSync(process.argv[2], ""); fs.truncateSync(process.argv[2], 201 * 2 ** 20);',
      },
    });
    expect(await causeOf(repo)).toContain('over the limit of 200 MB');
  });

  test('when an earlier run left it', async () => {
    const repo = tested({
      command: 'node unit.cjs',
      reports: { junit: 'out' },
      files: { '.gitignore': 'out\n' },
    });
    expect(await causeOf(repo.next({}).write({ 'out/TEST-a.xml': junit(passing()) }))).toContain(
      'at out is stale',
    );
  });
});

test('a named report is read, and is kept only where git ignores it', async () => {
  const repo = tested({
    command: 'node unit.cjs junit.xml out',
    reports: { junit: 'junit.xml', coverage: 'out' },
    files: { '.gitignore': 'out\n' },
  }).next({ junit: junit(passing()), 'coverage/lcov.info': lcov(1), 'coverage/clover.xml': '<coverage/>' });
  expect(await repo.verify()).toMatchObject({
    test_outcome: 'PASS',
    stale: false,
    line_coverage: { ran: 1, missed: 0 },
  });
  expect([repo.git('status', '--porcelain'), existsSync(repo.path('out/lcov.info'))]).toEqual([
    ` M ${source}`,
    true,
  ]);
});

test('the reports of several calls are merged', async () => {
  const repo = tested().write({ [source]: fourLines });
  repo.next({
    'a-junit': junit(failing()),
    'a-coverage': lcov(1, 0, 0),
    'b-junit': junit(passing('b')),
    'b-coverage': lcov(0, 1, 0),
  });
  const target = await openTarget(await repo.exact(), {});
  const { host, root } = target.workspace;
  const [{ verification }] = (await readProgress(target)).verified;
  const calls = await runCalls(
    ['a-', 'b-'].map(from => ({ argv: [...verification.split.argv, from], env: {} })),
    {
      ...{ command: verification.contract.commands[0], reports: verification.reports, disk: host.disk },
      ...{
        processes: await host.processes(),
        workDirectory: { directory: root },
        seconds: 60,
        credentials: [],
      },
      signal: new AbortController().signal,
    },
  );
  expect(await mergeCalls(target, verification, calls, { ranIn: root, credentials: [] })).toMatchObject({
    result: { status: 'FAIL', tests: { passed: 1, failed: 1 } },
    lineCoverage: [{ path: source, ran: [[1, 2]], missed: [[3, 3]] }],
  });
});

describe('line coverage', () => {
  const measured = config =>
    tested({ config })
      .write({ [source]: fourLines })
      .next({ junit: junit(passing()), coverage: lcov(1, 0, 0, 1) });
  const gap = `Changed lines that never ran in ${source}: 2-3.`;

  test('is in the gate, the approval and the brief, for these bytes alone', async () => {
    const repo = measured().write({ 'src/new.js': 'one;\n' });
    const { run_id, decision, unproven_scope } = await repo.verify();
    expect([decision, ...unproven_scope.slice(0, 2)]).toEqual([
      'allowed',
      gap,
      'No line coverage report holds src/new.js.',
    ]);
    const summary = await summariseApproval(await repo.exact(), { run: run_id, purpose: 'integrate' });
    expect(summary.unproven_scope).toContain(gap);
    expect(summary.evidence).toContain('Line coverage: 2 of 4 changed lines ran (50%).');
    expect(summary.not_proved).not.toContain('No test has run on this change.');
    expect([...summary.evidence, ...summary.not_proved].join('\n')).toMatch(
      /^Unit tests: PASS[^]*^Unit tests cannot prove/m,
    );
    const { files } = await readRun(await repo.exact(), { run: run_id, path: source });
    expect(files).toMatchObject([{ missed: [[2, 3]] }]);
    expect((await briefOf(await openTarget(await repo.exact(), {}))).parts[0].prompt).toContain(gap);
    expect((await repo.write({ 'src/new.js': 'two;\n' }).gate()).line_coverage).toBeNull();
  });

  test('reaches a reviewer of the same review', async () => {
    const repo = measured().scripts({
      reviewer: "fs.writeFileSync(outside + 'prompt', fs.readFileSync(0)); console.log('RESULT: PASS');",
    });
    await repo.sluice('review', '--reviewer-command', 'node reviewer.cjs');
    expect(readFileSync(`${repo.outside}/prompt`, 'utf8')).toContain(gap);
  });

  test.each([
    [{ min_percent: 50 }, {}, 'allowed'],
    [{ min_percent: 50.1 }, {}, 'needs_approval line_coverage_low'],
    [{ min_percent: 50 }, { 'src/new.js': 'one;\n' }, 'needs_approval line_coverage_low'],
    [{ min_percent: 50, exclude: ['src/new.js'] }, { 'src/new.js': 'one;\n' }, 'allowed'],
  ])('under %j with %j is %s', async (line_coverage, files, expected) => {
    const repo = measured({ line_coverage }).write(files);
    expect(await repo.outcome()).toBe('unchecked verify_not_run');
    expect(outcome(await repo.verify())).toBe(expected);
  });

  test('that nothing measures falls short of a threshold, and an approval answers that', async () => {
    const repo = changed({ config: { line_coverage: { min_percent: 1 } } });
    expect(await repo.outcome()).toBe('needs_approval line_coverage_low');
    await repo.approve();
    expect(await repo.outcome()).toBe('allowed');
  });
});

test('patterns with no command take one line of the verbose text, and stay in the JSON', async () => {
  const repo = tested();
  const [{ stdout }, { unproven_scope, test_advice }] = [
    await repo.sluice('gate', '--verbose'),
    await repo.json('gate'),
  ];
  expect(stdout.split('\n').filter(line => line.includes('TP-'))).toEqual([
    '  - No passing evidence for TP-11 Unit tests.',
    'Advice on what to test, with no command: TP-01, TP-23. See "sluice preview".',
  ]);
  expect(test_advice).toEqual({
    patterns: ['TP-01', 'TP-23'],
    unproven_scope: [expect.stringMatching(/TP-01 .*TP-23 /)],
  });
  expect(unproven_scope).toContain(test_advice.unproven_scope[0]);
});

test('what is stored of tests keeps its keys', async () => {
  const repo = tested()
    .write({ [source]: fourLines })
    .next({ code: 1, junit: junit(failing()), coverage: '?' });
  await repo.verify();
  await repo
    .write({ 'notes.md': 'More.\n' })
    .next({ junit: junit(passing()), coverage: lcov(1, 0, 0, 1) })
    .verify();
  const stored = {
    evidence: (await repo.events('evidence_recorded')).map(
      ({ result: { contract_hash, tests, unread_reports }, line_coverage }) => ({
        result: { contract_hash, tests, unread_reports },
        line_coverage,
      }),
    ),
    reports: (await repo.events('report_recorded')).map(({ origin, report, passed_tests }) => ({
      origin,
      report,
      passed_tests,
    })),
  };
  const fixture = new URL('../../fixtures/test-reports/events-1.json', import.meta.url);
  expect(stored).toEqual(JSON.parse(readFileSync(fixture, 'utf8')));
});
