import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { keyOf, markerIn, sourceTag } from '../../../../server/src/extras/publishing/core/finding-marker';
import { inlinePlace, replacementFor } from '../../../../server/src/extras/publishing/core/inline-place';
import { summaryText } from '../../../../server/src/extras/publishing/core/summary-posts';
import { planThreads, threadsAmong } from '../../../../server/src/extras/publishing/core/threads';
import { Writer } from '../../../../server/src/extras/publishing/core/writer';
import { finding, material, source, text } from './material';

const blocker = (message, rest) =>
  finding(message, { priority: 'P0', blocking: true, effect: 'blocks', ...rest });
const wrong = blocker('Wrong.');
const key = keyOf(wrong.fingerprint);
const edited = { sources: new Map([['a.ts', { ...source, text: text.replace('line(3)', 'mended(3)') }]]) };
const seenBy = kind => ({
  seen: new Map([[sourceTag({ name: 'lint', kind }), { isTool: kind === 'tool', paths: new Set(['a.ts']) }]]),
});
const seen = seenBy('reviewer');

/** The inline comments after one more job. */
function job(comments, { cap = 10, ended = new Map(), dismissed = new Set(), seen = new Map(), ...changes }) {
  const commenting = {
    material: material(changes),
    writer: new Writer('github'),
    suggestionInfo: () => 'suggestion',
  };
  const { updates, fresh } = planThreads(
    threadsAmong(comments, 'me'),
    { ended, dismissed, seen },
    cap,
    commenting,
  );
  return [
    ...comments.map(comment => {
      const { body, resolved = comment.resolved } = updates.find(each => each.comment === comment) ?? comment;
      return { ...comment, body, resolved };
    }),
    ...fresh.map(({ comment }) => ({ ...comment, author: 'me', resolved: false })),
  ];
}
const told = comments =>
  comments.map(({ body, resolved }) => `${markerIn(body).state}${resolved ? ', resolved' : ''}`);

describe('a comment whose finding', () => {
  const posted = job([], { findings: [wrong] });
  const refuted = {
    ...wrong,
    effect: 'advisory',
    effect_reason: 'Wrong.',
    check: { reason: 'It is guarded.' },
  };

  it.each([
    ['is unknown, with no review since', {}, 'open'],
    ['is unknown, on lines that changed', edited, 'outdated'],
    ['is not repeated, on the same lines', seen, 'unreported'],
    ['is not repeated, on lines that changed', { ...edited, ...seen }, 'fixed, resolved'],
    ['is not repeated by a tool of the same name', { ...edited, ...seenBy('tool') }, 'outdated'],
    [
      'shares its fingerprint with a tool',
      { findings: [wrong, { ...wrong, source_kind: 'tool', dismissed: true }] },
      'open',
    ],
    ['has ended by a fix elsewhere', { ended: new Map([[key, true]]) }, 'fixed, resolved'],
    ['is advice that was not repeated', { ended: new Map([[key, false]]) }, 'unreported, resolved'],
    [
      'is known only to a signed approval',
      { ...edited, ...seen, dismissed: new Set([key]) },
      'dismissed, resolved',
    ],
    ['was in a file that left the change', { sources: new Map() }, 'removed, resolved'],
    ['is in a renamed file', { sources: new Map([['b.ts', { ...source, oldPath: 'a.ts' }]]) }, 'open'],
    ['a check refuted', { findings: [refuted] }, 'refuted, resolved'],
    [
      'comes again with one more line',
      { ...seen, findings: [blocker('Still wrong.', { end_line: 4 })] },
      'open',
    ],
    [
      'comes again on the changed lines',
      { ...edited, ...seen, findings: [blocker('Again.')] },
      'replaced, resolved',
      'open',
    ],
  ])('%s', (_, changes, ...states) => {
    const after = job(posted, { findings: [], ...changes });
    expect(told(after)).toEqual(states);
    expect(job(after, { findings: [], ...changes })).toEqual(after);
  });

  it.each([refuted, { ...wrong, dismissed: true }])('was set aside never becomes fixed (%#)', aside => {
    const first = job(posted, { findings: [aside] });
    const outdated = job(first, {
      ...edited,
      findings: [{ ...wrong, placement: 'outdated', effect: 'outdated' }],
    });
    expect(job(outdated, { ...edited, ...seen, findings: [], ended: new Map([[key, true]]) })).toEqual(first);
    expect(job(first, { findings: [wrong] })).toEqual(posted);
  });

  it("is marked in another account's post counts for nothing", () => {
    expect(job([{ ...posted[0], author: 'visitor' }], { findings: [wrong] })).toHaveLength(2);
  });

  it('has a marker of version 1 is still known', () => {
    const body = `Reworded since.\r\n\r\n<!-- sluice:finding v1 2d53bcdab8c605e263c2650c open f733a08c 7852b855 3+1 8e03e1e1 -->\r\n`;
    const comments = [{ ...posted[0], body }];
    expect(job(comments, { findings: [wrong] })).toEqual(posted);
    expect(told(job(comments, { ...seen, findings: [] }))).toEqual(['unreported']);
  });
});

it('gives blockers the places under the cap, and posts nothing more on a rerun', () => {
  const some = fc
    .uniqueArray(fc.nat(11), { maxLength: 8 })
    .map(numbers => numbers.map(n => (n % 3 === 0 ? blocker : finding)(`${n}`, { rule_id: `r${n}` })));
  fc.assert(
    fc.property(fc.array(some, { maxLength: 4 }), fc.nat(4), (pushes, cap) => {
      let comments = [];
      for (const findings of pushes) {
        const before = comments.length;
        comments = job(comments, { findings, cap, ...seen });
        const keys = comments.map(({ body }) => markerIn(body).key);
        const blockers = findings.filter(({ blocking }) => blocking);
        const shown = blockers.filter(({ fingerprint }) => keys.includes(keyOf(fingerprint)));
        expect(shown.length).toBeGreaterThanOrEqual(Math.min(cap, blockers.length));
        expect(comments.length - before).toBeLessThanOrEqual(cap);
        expect(new Set(keys).size).toBe(keys.length);
        expect(job(comments, { findings, cap, ...seen })).toEqual(comments);
      }
    }),
  );
});

describe('a replacement', () => {
  const replace = (from, to, { file = 'a.ts', saved = text } = {}) => {
    const place = inlinePlace({ file, line: 3, end_line: 4 }, new Map([[file, { ...source, text: saved }]]));
    const start = saved.indexOf(from);
    return replacementFor(place, [{ span: { start, end: start + from.length }, text: to }]);
  };

  it('is of whole lines, however the file is saved', () => {
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`])
      expect(replace('(3)', '("三")', { saved })).toBe('line("三");\nline(4);');
    expect(replace('line(3);\nline(4);\n', '')).toBe('');
    expect(replace('line(3);', 'Use a loop here.', { file: 'a.md' })).toBe('Use a loop here.\nline(4);');
  });

  it.each([
    ['reaches another line', 'line(4);\nline(5);', 'both();'],
    ['joins the next line', 'line(4);\n', 'line(4); '],
    ['changes nothing', 'line(3);', 'line(3);'],
    ['is advice', 'line(3);', 'Use `Promise.all` here instead.'],
    ['is fenced', 'line(3);', '```ts\nline(30);\n```'],
    ['holds a quick action', 'line(4);', '/merge'],
    ['hides its order', '(3)', '(\u202E3)'],
  ])('is left out if it %s', (_, from, to) => expect(replace(from, to)).toBeUndefined());

  it.each([
    ['', '```suggestion\n```'],
    ['a\n````\n', '`````suggestion\na\n````\n\n`````'],
  ])('is fenced as it is (%#)', (code, block) => {
    const [{ body }] = job([], { findings: [wrong], replacements: new Map([[wrong.fingerprint, code]]) });
    expect(body).toContain(`\n\n${block}\n\n`);
  });
});

it('lets no outside text start a line, mention anyone or make a tag', () => {
  const pieces = [
    '\n',
    '\r',
    '`',
    '``',
    ' ',
    '(',
    ')',
    '.',
    '|',
    '\\',
    '@all',
    '#1',
    '/close',
    '<img>',
    '![a](b)',
    'a',
  ];
  const outside = fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 })
    .map(parts => `${parts.join('')}z`);
  const posts = said => {
    const changes = {
      findings: [blocker(said, { source: said, rule_id: said, file: said, evidence: said })],
      sources: new Map([[said, source]]),
      fired: [{ name: said, path: said, cause: said, files: 1 }],
      unproven: [said],
    };
    return `${job([], changes)[0].body}\n${summaryText(material(changes), new Writer('gitlab'))}`;
  };
  fc.assert(
    fc.property(outside, said => {
      expect(posts(said).split(/[\r\n]/)).toHaveLength(posts('a').split('\n').length);
      // What is left once escapes and code spans are read, from left to right.
      const markup = posts(said).replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, ' ');
      expect(markup).not.toMatch(/[@`]|#1|<img|!\[|^(\* )?\//m);
    }),
  );
});

it.each([
  ['blocked', 'blocking_finding', /1 finding blocks[^]*Fix what blocks[^]*sluice run pull/],
  ['needs_approval', 'cliff', /Said by the gate[^]*Pull CI's Review[^]*pushes the signed file/],
  ['unchecked', 'review_not_run', /The review has not run[^]*fork[^]*pushes them to a branch/],
])('tells the reader of a pull request that is %s what to do', (decision, code, said) => {
  const changes = {
    verdict: { decision, reasons: [{ decision, code, message: 'Said by the gate.' }] },
    checks: [{ name: 'The review', status: 'not_run' }],
    lineCoverage: {
      files: [
        {
          path: 'a.ts',
          missed: [
            [3, 4],
            [9, 9],
          ],
        },
      ],
      unmeasured: [],
    },
    hasSigners: true,
  };
  const summary = summaryText(material(changes), new Writer('github'));
  expect(summary).toMatch(said);
  expect(summary).toContain('**Changed lines that no test ran**\n\n* `a.ts`: 3-4, 9');
});
