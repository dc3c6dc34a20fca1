import { describe, expect, test } from 'vitest';
import { check } from '../../../server/src/app/criteria/check';
import { diagnose } from '../../../server/src/app/criteria/diagnose';
import { init } from '../../../server/src/app/setup/init';
import { expectFix, expectProblems, unmark } from '../../support/marked';
import { TestFolder, repository, testHost } from '../../support/repository';

const path = '.sluice/perspectives.json';
const pack = (body, version = '1.0.0') => `{ "pack_id": "team", "version": "${version}", ${body} }`;
const triggering = glob => `"perspectives": [{ "id": "A", "name": "A", "trigger_paths": ["${glob}"] }]`;
const checkIn = (folder, request = {}) =>
  check(testHost(), { directory: folder.root, paths: [], ...request });

async function expectInRepository(repo, marked, fixed?) {
  const workspace = await repo.write({ [path]: unmark(marked).text }).workspace();
  const criteria = await workspace.criteria();
  const problems = await diagnose(workspace, criteria, criteria.files);
  if (fixed === undefined) expectProblems(() => ({ problems }), marked);
  else expectFix(() => ({ problems }), marked, fixed);
}

describe("against the repository's files", () => {
  const files = { 'src/app/[id]/page.ts': '' };

  test.each([
    ['«glob-matches-nothing:src»', 'src/**'],
    ['«glob-matches-nothing:*.ts»', '**/*.ts'],
    ['«glob-bracket-folder:src/app/[id]/**»', 'src/app/[[]id]/**'],
  ])('%s becomes %s', async (marked, fixed) => {
    await expectInRepository(repository(files), pack(triggering(marked)), pack(triggering(fixed)));
    await expectInRepository(repository(files), pack(triggering(fixed)));
  });

  test('a risk rule that a higher one always beats', () =>
    expectInRepository(
      repository({ 'db/a.sql': '' }),
      pack(`"perspectives": [], "risk_rules": [{ "paths": ["db/**"], "level": "Cliff" },
        { "paths": ["«risk-rule-shadowed:db/*.sql»"], "level": "Plain" }]`),
    ));

  test('a full copy of the built-in packs raises nothing', async () => {
    const repo = repository({ 'src/a.ts': '', 'README.md': '' });
    await init(await repo.workspace(), { full: true });
    expect(await checkIn(repo)).toMatchObject({ files: 3, problems: [] });
  });
});

describe('against the committed pack', () => {
  const committed = (version?) => repository({ [path]: pack(triggering('**'), version), a: '' });

  test.each([
    ['1.0.9', '1.0.10'],
    ['2.0.0-rc.1', '2.0.1'],
  ])('an edit that keeps version %s is offered %s', (version, next) =>
    expectInRepository(
      committed(version),
      pack(triggering('a'), `«version-not-raised:${version}»`),
      pack(triggering('a'), next),
    ),
  );

  test('a comment needs no new version', () =>
    expectInRepository(committed(), `// Why.\n${pack(triggering('**'))}`));

  test('one raised version serves a whole branch', async () => {
    const repo = committed();
    repo.commit({ '.sluice/config.json': { base: 'main' } });
    repo.git('switch', '--create', 'topic');
    repo.commit({ [path]: pack(triggering('*'), '1.0.1') });
    await expectInRepository(repo, pack(triggering('a'), '1.0.1'));
  });

  test('a deleted perspective is offered retirement', () =>
    expectInRepository(
      committed(),
      pack('«perspective-deleted:"perspectives"»: []', '1.0.1'),
      pack('"perspectives": [{ "id": "A", "name": "A", "retired": true }]', '1.0.1'),
    ));
});

describe('check', () => {
  test('fixes a file, keeping its byte order mark, line ends and comments', async () => {
    const saved = glob => `\uFEFF// 日本語\r\n${pack(triggering(glob))}\r\n`;
    const repo = repository({ 'src/a.ts': '' }).write({ [path]: saved('./src/') });
    expect(await checkIn(repo, { fix: true })).toMatchObject({ problems: [], fixed: [{ file: path }] });
    expect(repo.read(path)).toBe(saved('src/**'));
  });

  test('reads a folder or a named pack outside any repository', async () => {
    const folder = new TestFolder().write({ [path]: '{', 'odd-name.json': pack(triggering('!a')) });
    expect((await checkIn(folder)).problems).toMatchObject([{ file: path, code: 'json-syntax' }]);
    const { problems } = await checkIn(folder, { paths: ['odd-name.json'] });
    expect(problems).toMatchObject([{ file: 'odd-name.json', code: 'glob-negated' }]);
  });

  test('names the cause when a pack is UTF-16', async () => {
    const { problems } = await checkIn(repository({ [path]: Buffer.from('\uFEFF{}', 'utf16le') }));
    expect(problems).toMatchObject([{ code: 'unreadable-file', message: expect.stringContaining('UTF-8') }]);
  });
});

describe('init', () => {
  test('writes files that pass the check, and sets the base', async () => {
    const repo = repository({});
    expect((await init(await repo.workspace(), {})).created).toHaveLength(3);
    expect(await checkIn(repo)).toMatchObject({ files: 3, problems: [] });
    expect(await (await repo.workspace()).defaultScope()).toEqual({ kind: 'base', ref: 'main' });
  });

  test('never overwrites, even a file that is broken or ignored', async () => {
    const mine = {
      '.sluice/config.json': 'broken',
      [path]: 'ignored',
      'test-pattern-pack.json': 'elsewhere',
    };
    const repo = repository({ '.gitignore': `${path}\n`, ...mine });
    expect(await init(await repo.workspace(), { full: true })).toMatchObject({
      created: [],
      kept: Object.keys(mine),
    });
    for (const [file, text] of Object.entries(mine)) expect(repo.read(file)).toBe(text);
  });
});
