import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyIn } from '../../../../server/src/extras/publishing/core/marker';
import { findLeaks } from '../../../../server/src/extras/publishing/core/privacy';
import { githubToken } from '../../../core/secrets/samples';
import { build, caseIn, finding, issue, machine } from './material';

const only = (part, changes) => build({ pull_request: 2, parts: [part] }, changes).writes[0];
const leaksIn = async (message, changes) =>
  (await findLeaks([only('review', { findings: [finding(message)], ...changes })], machine)).map(
    ({ kind }) => kind,
  );

describe('a review', () => {
  it('comments on the lines that the diff shows, and lists the rest', () => {
    const findings = [
      finding('Spans out of the diff.', { line: 4, end_line: 12 }),
      finding('Just after it.', { line: 8, end_line: 8 }),
      finding('Beside a removal.', { line: 20, end_line: 20 }),
      finding('Nowhere.', { file: null, line: null }),
      finding('Waved off.', { dismissed: true }),
      finding('A made-up key.', { suppression: 'The base allows it.' }),
      finding('Old.', { effect: 'pre_existing' }),
    ];
    const { comments, body } = only('review', { findings });
    expect(comments).toEqual([
      {
        path: 'a.ts',
        start_line: 4,
        line: 7,
        body: expect.stringMatching(/^\*\*P2\*\* Spans out of the diff\.\n\nFrom lint\./),
      },
      { path: 'a.ts', line: 20, body: expect.stringContaining('Beside a removal.') },
    ]);
    expect(body).toMatch(/Just after[^]*Nowhere[^]*Not listed: 2 dismissed, 1 in code/);
  });

  it('stays within the limits, and says what it left out', () => {
    const findings = Array.from({ length: 300 }, () => finding('誤り'.repeat(600)));
    const { writes, notes } = build(
      { pull_request: 2 },
      { findings, unproven: findings.map(f => f.message) },
    );
    expect(writes[0].comments).toHaveLength(50);
    expect(writes[0].body).toMatch(/at most 50 inline[^]*cut at 1000 characters[^]*245 more not shown/);
    for (const { body = '' } of writes) expect(Buffer.byteLength(body)).toBeLessThan(65_000);
    expect(notes).toHaveLength(5);
  });
});

it.each([
  ['allowed', 'success', 'pending'],
  ['blocked', 'failure', 'pending'],
  ['needs_approval', 'pending', 'pending'],
  ['unchecked', 'error', 'error'],
])('gives %s the status %s, and %s on a draft', (decision, ...states) => {
  const verdict = {
    decision,
    reasons: Array.from({ length: 30 }, (_, index) => ({ code: `reason_${index}` })),
  };
  const statuses = [false, true].map(isDraftPullRequest => only('status', { verdict, isDraftPullRequest }));
  expect(statuses.map(({ state }) => state)).toEqual(states);
  expect(statuses[0].description).toHaveLength(140);
});

it('closes an issue only when its cases pass, and never by its title', () => {
  const fix = status =>
    build(
      { fix: 1 },
      {
        casesByIssue: new Map([[1, [caseIn('fresh', status), caseIn('draft')]]]),
        openIssues: [{ ...issue, title: 'Closes #7, GH-8\n@all' }],
      },
    ).writes[0];
  expect(fix('PASS')).toMatchObject({
    title: 'Fix: Closes ＃7, GH－8 ＠all',
    body: expect.stringMatching(/^Fixes #1\./),
  });
  for (const status of ['FAIL', 'HOLD']) expect(fix(status).body).toMatch(/^For #1, which stays open/);
});

it('lets no outside text pass for a marker or start a line, in any tracker', () => {
  const key = `summary-${'0'.repeat(24)}`;
  const pieces = [
    `<!-- sluice:${key} -->`,
    `(sluice:${key})`,
    '\n',
    '\r',
    '`',
    '@name',
    '\uD800',
    '<pre>',
    ' ',
    'a',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map(parts => parts.join(''));
  fc.assert(
    fc.property(text, fc.constantFrom('gitea', 'redmine'), (title, tracker) => {
      const [plain, page] = ['a', title].map(
        each => build({ wiki: true }, { tracker, openIssues: [{ ...issue, title: each }] }).writes[0],
      );
      expect(keyIn(page.body)).toBe(page.key);
      expect(page.body.split(/[\r\n]/)).toHaveLength(plain.body.split('\n').length);
      expect(page.body.split('\n').flatMap(line => keyIn(line) ?? [])).toEqual([page.key]);
      if (tracker === 'redmine') expect(page.body).not.toMatch(/[@<`]/);
    }),
  );
});

it('takes no quotation of a post for the post', () => {
  expect(keyIn(only('summary').body.replace(/^/gm, '> '))).toBeUndefined();
  expect(keyIn(`${only('summary').body.replaceAll('\n', '\r\n')}\r\n`)).toBe(only('summary').key);
});

describe('what must not leave', () => {
  it.each([
    [`It logs ${githubToken}.`, 'secret'],
    ['Mail first_last@shop.test about it.', 'personal_data'],
    ['It logs customer_id=1234567.', 'personal_data'],
    ['See /home/dev/notes.txt.', 'local_path'],
    ['See C:\\Users\\dev\\notes.txt.', 'local_path'],
    ['See /data/ci/cache.', 'local_path'],
  ])('is found through the escaping of %#', async (message, kind) => {
    for (const tracker of ['gitea', 'redmine']) expect(await leaksIn(message, { tracker })).toEqual([kind]);
  });

  it('is not seen in ordinary text, or in a path into the repository', async () => {
    const text =
      'Use lodash@4.17.21, logo@2x.png, user@example.com, src/home/page/a.ts and /srv/build/shop/src/a.ts.';
    expect(await leaksIn(text)).toEqual([]);
    expect(only('review', { findings: [finding(text)] }).comments[0].body).toContain(' and src/a.ts.');
  });

  it("is kept out of Sluice's own sentences", async () => {
    const unproven = [
      'A passed when approver@example.test ran it.',
      'B when Night Shift ran /tmp/sluice-worktree-1/b.',
    ];
    const summary = only('summary', { unproven, machine: { ...machine, people: ['Night Shift'] } });
    expect(summary.body).toMatch(/when \(an address\) ran it[^]*when a person ran \(a local path\)/);
    expect(await findLeaks([summary], machine)).toEqual([]);
  });
});
