import { expect, test } from 'vitest';
import { readLessonsFile } from '../../../../server/src/core/formats/lessons/lessons-file';
import { estimateTokens } from '../../../../server/src/core/review/brief/size';
import { listLessons, shareLessons } from '../../../../server/src/extras/learning/app/lessons';
import { withEntries } from '../../../../server/src/extras/learning/core/add-entries';
import { known, lessonLines } from '../../../../server/src/extras/learning/core/lessons';
import { project } from '../../../support/approvals';
import { reviewerReply } from '../../../support/model-server';
import { blocker, code, promptOf } from './support';

const lesson = (rule, day = 1, observed = 'It broke.') => ({
  date: `2026-01-0${day}`,
  run: '',
  rule,
  observed,
  action: 'Mind: it.',
  promoteToStatic: false,
});

test('a confirmed finding teaches the next change, and its team once it is merged', async () => {
  const repo = project().write(code);
  await repo.import(reviewerReply([{ ...blocker, perspective_id: 'general' }]));
  const before = await promptOf(repo);
  await repo.triage((await repo.findings())[0].id, 'accepted');
  expect(await promptOf(repo)).toBe(before);
  const taught = '- [general] Input is run as code. Input is never run.';
  expect(await promptOf(repo.write({ 'src/run.js': 'run();\n' }))).toContain(taught);

  expect((await shareLessons(await repo.exact(), [])).shared).toHaveLength(1);
  expect((await shareLessons(await repo.exact(), [])).shared).toHaveLength(0);
  const proposed = { '.sluice/lessons.yaml': repo.read('.sluice/lessons.yaml') };
  expect(await promptOf(repo.clone().write({ ...code, ...proposed }))).not.toContain(taught);
  repo.commit();
  expect(await promptOf(repo.clone().write(code))).toContain(taught);
});

test("groups repeats, reads River's memory and proposes, but changes nothing", async () => {
  const entries = [
    { id: 'a', type: 'pattern', content: 'Dates are UTC.', metadata: { relatedFiles: ['src/time.js'] } },
    { id: 'b', type: 'pattern', content: 'Expired.', expiresAt: '2001-01-01T00:00:00Z' },
  ];
  const repo = project({
    '.sluice/lessons.yaml': withEntries('', 'lessons', [
      ...[1, 2, 3].map(day => lesson('P-02', day)),
      lesson('GONE-1'),
    ]),
    '.river/memory/index.json': { entries },
    '.github/instructions/ruby.instructions.md': '---\napplyTo: "**/*.rb"\n---\nBe tidy.\n',
  });
  const { groups, proposals } = await listLessons(await repo.exact());
  expect(groups.map(({ rule, times }) => `${rule} ${times}`)).toEqual(['P-02 3', 'GONE-1 1', 'general 1']);
  expect(proposals.map(({ kind, rule }) => `${kind} ${rule}`)).toEqual([
    'promote P-02',
    'purge_rule ruby',
    'purge_lesson GONE-1',
  ]);
  expect(repo.git('status', '--short')).toBe('');
  expect(await promptOf(repo.write(code))).not.toContain('Dates are UTC.');
  expect(await promptOf(repo.write({ 'src/time.js': 'now();\n' }))).toContain('Dates are UTC.');
});

test('records an escape, and refuses layers in the wrong order', async () => {
  const repo = project();
  const escape = (caught, should) =>
    repo.json('lessons', 'escape', 'Lost: a refund', '--caught-by', caught, '--should-have', should);
  expect(await escape('tests', 'production')).toMatchObject({ exitCode: 2, error: { code: 'usage' } });
  await escape('production', 'tests');
  expect(readLessonsFile(repo.read('.sluice/lessons.yaml')).escapes).toMatchObject([
    { summary: 'Lost: a refund', should_have: 'tests' },
  ]);
  expect((await repo.sluice('lessons')).stdout).toContain('Lost: a refund');
});

test('keeps to the budget, with rules that fire first', () => {
  const all = Array.from({ length: 200 }, (_, index) =>
    known('shared', lesson(`R-${index}`, 1, '長い'.repeat(40))),
  );
  const lines = lessonLines(all, { fired: new Set(['R-77']), silent: new Set(), paths: new Set() });
  expect(lines[0]).toMatch(/^\[R-77\]/);
  expect(lines.at(-1)).toBe(`(${201 - lines.length} more are left out for size.)`);
  expect(estimateTokens(lines.slice(0, -1).join('\n'))).toBeLessThanOrEqual(1000);
});

test.each([
  '# Ours.\n',
  '# Ours.\nversion: 1',
  'version: 1\nlessons: # Ours.\nescapes: []\n',
  'version: 1\nlessons: [] # Ours.\n',
  '\uFEFFversion: 1\r\nlessons:\r\n- date: 2026-01-01\r\n  rule: A\r\n  observed: B\r\n  action: |\r\n    C\r\n# Ours.\r\nescapes:\r\n',
])('adds to %j and keeps its comments and line ends', text => {
  const result = withEntries(text, 'lessons', [lesson('P-02')]);
  expect(readLessonsFile(result).lessons).toEqual([...readLessonsFile(text).lessons, lesson('P-02')]);
  expect(result).toContain('# Ours.');
  expect(/(?<!\r)\n/.test(result)).toBe(!text.includes('\r'));
});

test('leaves a broken file alone', () => {
  expect(() => withEntries('version: 2\n', 'lessons', [lesson('P-02')])).toThrow('left as it is');
});
