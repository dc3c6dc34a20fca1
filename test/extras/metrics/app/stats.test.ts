import { expect, test } from 'vitest';
import { report } from '../../../../server/src/extras/metrics/app/report';
import { stats } from '../../../../server/src/extras/metrics/app/stats';
import { articleMarkdown } from '../../../../server/src/extras/metrics/core/article-markdown';
import { firstDay } from '../../../../server/src/extras/metrics/core/period';
import { approved, asked, damageRun, recordRun, reported, triaged } from '../../../support/recorded-runs';
import { repository } from '../../../support/repository';

const reader = { name: 'reader', kind: 'reviewer', model: 'large' };
const lint = { name: 'lint', kind: 'tool' };
const lessons = `version: 1
escapes:
  - { date: 2026-03-03, summary: One, should_have: reviewer, caught_by: production }
  - { date: 2026-03-17, summary: Two, should_have: reviewer, caught_by: tests }
  - { date: 2026-03-18, summary: Three, should_have: tests, caught_by: production }
`;

/**
 * 2 and 16 March 2026 are Mondays.
 *
 * finding  source  perspectives  reported in  verdicts, in time order             counts as
 * a        reader  auth          1, 2         false (run 2), accepted (run 1)     real
 * b        reader  auth          1            fixed (run 2); false in the draft   real
 * c        reader  auth          1            false                               false
 * d        reader  money         1            waived                              waived
 * e        reader  money         3            accepted, open                      open
 * f        lint    auth, style   3            false                               false
 * g        lint    none          3            none                                open
 */
async function fixture() {
  const repo = repository({ '.sluice/lessons.yaml': lessons });
  await recordRun(
    repo,
    '2026-03-02T09:00',
    { branch: 'login', risk_level: 'Cliff', dropped_tests: ['TP-1', 'TP-2', 'TP-1'] },
    [
      '2026-03-02T09:01',
      reported(reader, { a: ['auth'], b: ['auth'], c: ['auth'], d: ['money'] }),
      asked('large', { input: 1000, output: 100 }),
    ],
    ['2026-03-02T09:30', triaged('c', 'false_positive'), triaged('d', 'waived'), approved('plan')],
    ['2026-03-02T14:00', triaged('a', 'accepted')],
  );
  await recordRun(
    repo,
    '2026-03-02T10:00',
    { branch: 'login', dropped_tests: ['TP-1'] },
    ['2026-03-02T10:01', reported(reader, { a: ['auth'] }), asked('large', { input: 500, output: 20 })],
    ['2026-03-02T10:30', triaged('a', 'false_positive'), triaged('b', 'fixed')],
    ['2026-03-02T11:00', approved()],
  );
  await recordRun(
    repo,
    '2026-03-16T09:00',
    { branch: 'login' },
    [
      '2026-03-16T09:01',
      reported(reader, { e: ['money'] }),
      reported(lint, { f: ['auth', 'style'], g: [] }),
      asked('large', {}),
      asked('local'),
    ],
    ['2026-03-16T09:10', triaged('e', 'accepted'), triaged('f', 'false_positive'), triaged('e', 'open')],
    ['2026-03-16T09:30', approved()],
  );
  const revoked = { type: 'revoked', by: 'lead@example.test', reason: 'No.' };
  await recordRun(repo, '2026-03-17T09:00', { branch: 'docs', risk_level: 'Plain' }, [
    '2026-03-17T09:05',
    approved(),
    revoked,
  ]);

  const noise = [
    reported(reader, { x: ['auth'] }),
    triaged('b', 'false_positive'),
    asked('large', { input: 7 }),
  ];
  await recordRun(repo, '2026-03-18T09:00', { draft: true, dropped_tests: ['TP-9'] }, [
    '2026-03-18T09:01',
    ...noise,
  ]);
  damageRun(
    repo,
    await recordRun(repo, '2026-03-19T09:00', {}, ['2026-03-19T09:01', ...noise, approved(), asked('large')]),
  );
  return repo.workspace();
}

const rates = (sample_size, precision, false_positive_rate) => ({
  sample_size,
  precision,
  false_positive_rate,
});

test('equals the values worked out from the fixture', async () => {
  const workspace = await fixture();
  expect(await stats(workspace, undefined)).toMatchObject({
    runs: { counted: 4, drafts: 1, damaged: 1 },
    // a and b are real; c and f are false.
    overall: {
      findings: 7,
      accepted: 1,
      fixed: 1,
      false_positive: 2,
      waived: 1,
      open: 2,
      ...rates(4, 0.5, 0.5),
    },
    perspectives: [
      { id: 'auth', findings: 4, ...rates(4, 0.5, 0.5) }, // a, b against c, f
      { id: 'style', findings: 1, ...rates(1, 0, 1) }, // f
      { id: 'money', waived: 1, open: 1, ...rates(0, null, null) }, // d, e
      { id: null, open: 1, ...rates(0, null, null) }, // g
    ],
    reviewers: [
      { name: 'reader', model: 'large', findings: 5, ...rates(3, 2 / 3, 1 / 3) }, // a, b against c
      { name: 'lint', model: null, findings: 2, ...rates(1, 0, 1) }, // f
    ],
    dropped_tests: [
      { id: 'TP-1', run_count: 2 },
      { id: 'TP-2', run_count: 1 },
    ],
    escapes: {
      total: 3,
      layers: [
        { layer: 'reviewer', missed: 2, caught: 0 },
        { layer: 'tests', missed: 1, caught: 1 },
        { layer: 'production', missed: 0, caught: 2 },
      ],
    },
    // 09:00 to 11:00 is 7200 s, and 09:00 to 09:30 is 1800 s. The plan's and the revoked approval do not count.
    time_to_approval: { sample_size: 2, median_seconds: 4500, shortest_seconds: 1800, longest_seconds: 7200 },
    tokens: [
      { model: 'large', calls: 3, sample_size: 2, input: 1500, output: 120 }, // 1000 + 500, 100 + 20
      { model: 'local', calls: 1, sample_size: 0, input: null, output: null },
    ],
    weeks: [
      { week: '2026-03-02', runs: { Cliff: 1, Hill: 1, Plain: 0 }, findings: 4, ...rates(3, 2 / 3, 1 / 3) },
      { week: '2026-03-09', runs: { Cliff: 0, Hill: 0, Plain: 0 }, findings: 0, ...rates(0, null, null) },
      { week: '2026-03-16', runs: { Cliff: 0, Hill: 1, Plain: 1 }, findings: 3, ...rates(1, 0, 1) },
    ],
  });

  // Runs 3 and 4 are left, with e, f and g, one approval and two escapes.
  expect(await stats(workspace, '2026-03-16')).toMatchObject({
    runs: { counted: 2, drafts: 1, damaged: 1 },
    overall: { findings: 3, ...rates(1, 0, 1) },
    dropped_tests: [],
    escapes: { total: 2 },
    time_to_approval: { sample_size: 1, median_seconds: 1800 },
  });

  const markdown = articleMarkdown((await report(workspace, { kind: 'trend' })).article);
  expect(markdown).toContain('| **reader** large | 67% | 33% | 3 | 1 | 1 |');
  expect(markdown).toContain('| **money** | no data | no data | 0 | 1 | 1 |');
  expect(markdown).toContain('**75 min** (median of 2 approvals, from 30 min to 2 h)');
  expect(markdown).toContain('Left out: 1 damaged run.');
});

test('with nothing judged it gives no rate, and it owns up to lessons that it cannot read', async () => {
  const workspace = await repository({ '.sluice/lessons.yaml': 'version: 1\nescapes: [\n' }).workspace();
  const { data, article } = await report(workspace, { kind: 'trend' });
  expect(data).toMatchObject({
    overall: rates(0, null, null),
    time_to_approval: { median_seconds: null },
    weeks: [],
  });
  expect(articleMarkdown(article)).toContain('Precision: **no data**');
  expect(articleMarkdown(article)).toContain('Escapes may be missing. .sluice/lessons.yaml:');
  expect(articleMarkdown(article)).not.toContain('%');
});

test('a period starts on a real day, or days or weeks ago', () => {
  const now = new Date('2026-03-16T23:59Z');
  expect(['2024-02-29', '16d', ' 2w '].map(since => firstDay(since, now))).toEqual([
    '2024-02-29',
    '2026-02-28',
    '2026-03-02',
  ]);
  for (const since of ['2026-02-30', 'yesterday', '30', '', '-1d', '2026-3-1'])
    expect(() => firstDay(since, now)).toThrow('Give a date such as');
});
