import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { preview } from '../../../server/src/app/criteria/preview';
import { repository } from '../../support/repository';

const packPath = '.sluice/perspectives.json';
const testsPath = '.sluice/test-patterns.json';
const rule = (id, glob = 'src/**') => ({ id, name: id, trigger_paths: [glob] });
const pack = fields => ({ pack_id: 'team', version: '1.0.0', ...fields });
const previewOf = async (repo, request = {}) => preview(await repo.workspace(), request);
const trying = (files, ...paths) => previewOf(repository(files), { files: paths });
const idsOf = list => list.map(({ id }) => id);
const changesOf = report => report.criteria_changes.map(({ change, id }) => `${change} ${id}`);

test('files in format version 1 keep their meaning', async () => {
  const fixture = name => readFileSync(new URL(`../../fixtures/v1/${name}.json`, import.meta.url));
  const repo = repository({
    '.sluice/config.json': fixture('config'),
    [packPath]: fixture('perspectives'),
    'quality/tests.json': fixture('test-patterns'),
    'vendor/review-perspective-pack.json': 'excluded',
    'skills/a/SKILL.md': '---\nname: a\ndescription: Does a.\nallowed-tools: [Read]\n---\nBody\n',
  });
  const report = await previewOf(repo.write({ 'billing/charge.ts': '' }));
  expect(report).toMatchObject({ change: { scope: { ref: 'main' } }, risk_level: 'Cliff', problems: [] });
  expect(report.rules.find(({ id }) => id === 'TEAM-01')).toMatchObject({ name: '金額の扱い', fires: true });
  expect(report.rules.find(({ id }) => id === 'P-15')).toMatchObject({
    fires: false,
    reasons: ['It is retired.'],
  });
  expect(idsOf(report.tests.selected)).toEqual(['TEAM-T1', 'TP-11', 'TP-20']);
});

describe('the packs in force', () => {
  test('a pack replaces the built-in one, risk rules included', async () => {
    const report = await trying({ [packPath]: pack({ perspectives: [rule('A')] }) }, 'main.tf');
    expect(report).toMatchObject({ risk_level: 'Hill', rules: [{ id: 'A', fires: false }] });
  });

  test('an override keeps the fields that it does not set', async () => {
    const perspectives = [{ id: 'P-01', trigger_paths: ['only/**'] }, rule('A')];
    const [plain, { rules }] = await Promise.all([
      trying({}, 'src/a.ts'),
      trying({ [packPath]: pack({ extends: 'builtin', perspectives }) }, 'src/a.ts'),
    ]);
    const { name, focus } = plain.rules[0]!;
    expect(idsOf(rules)).toEqual([...idsOf(plain.rules), 'A']);
    expect(rules[0]).toMatchObject({ name, focus, file: packPath, fires: false });
  });

  test("a pack's own classes come first, and what they push out is reported", async () => {
    const change_classes = [{ id: 'own', trigger_paths: ['src/**'], min_required: ['TP-20', 'TP-19'] }];
    const own = pack({ extends: 'builtin', selection: { max: 2 }, change_classes });
    const { tests } = await trying({ [testsPath]: own }, 'src/a.ts');
    expect(idsOf(tests.selected)).toEqual(['TP-20', 'TP-19']);
    expect(tests.dropped_min_required).toMatchObject([{ id: 'TP-11', change_class: 'source' }]);
  });

  test('several packs add up, and an id in two of them is an error', async () => {
    const other = 'web/review-perspective-pack.json';
    const { rules, problems } = await trying({
      [packPath]: pack({ perspectives: [rule('A')] }),
      [other]: pack({ pack_id: 'web', perspectives: [rule('A'), rule('B')] }),
    });
    expect(idsOf(rules)).toEqual(['A', 'B']);
    expect(problems).toMatchObject([{ file: other, code: 'duplicate-id', severity: 'error' }]);
  });

  test.each([
    ['1.9.0', '1.10.0'],
    ['2.0.0-rc.1', '2.0.0'],
  ])('of versions %s and %s of one pack, the higher is used', async (older, newer) => {
    const { rules, problems } = await trying({
      [packPath]: pack({ version: older, perspectives: [rule('OLD')] }),
      'review-perspective-pack.json': pack({ version: newer, perspectives: [rule('NEW')] }),
    });
    expect(idsOf(rules)).toEqual(['NEW']);
    expect(problems).toMatchObject([{ file: packPath, code: 'pack-superseded' }]);
  });

  test('a broken pack hides no other, and does not bring the built-in one back', async () => {
    const files = { [packPath]: '{', 'review-perspective-pack.json': pack({ perspectives: [rule('A')] }) };
    expect(await trying(files, 'src/a.ts')).toMatchObject({ unloaded: [packPath], rules: [{ id: 'A' }] });
  });
});

describe('risk', () => {
  test('the highest level wins, and criteria are always Cliff', async () => {
    const risk_rules = [
      { paths: ['**'], level: 'Plain' },
      { paths: ['src/**'], level: 'Hill' },
    ];
    const { risks } = await trying(
      { [packPath]: pack({ perspectives: [], risk_rules }) },
      'a',
      'src/a',
      packPath,
    );
    expect(risks.map(({ file, level }) => `${level} ${file}`)).toEqual([
      `Cliff ${packPath}`,
      'Hill src/a',
      'Plain a',
    ]);
  });

  test('excluding a pack shows as a change to the criteria', async () => {
    const path = 'team/review-perspective-pack.json';
    const repo = repository({ [path]: pack({ perspectives: [rule('A')] }) });
    repo.write({ '.sluice/config.json': { exclude: ['team/**'] } });
    expect(changesOf(await previewOf(repo))).toContain('removed A');
  });
});

describe('criteria changes', () => {
  const start = () =>
    repository({
      [packPath]: pack({ perspectives: ['A', 'B', 'C'].map(id => rule(id)) }),
      'src/a.ts': 'a',
    }).write({
      'src/a.ts': 'b',
    });

  test('there are none when only code changes', async () => {
    expect(changesOf(await previewOf(start()))).toEqual([]);
  });

  test('a rule that is added, removed, edited or no longer fires is listed', async () => {
    const perspectives = [rule('A', 'lib/**'), { ...rule('B'), llm_focus: ['Why?'] }, rule('D')];
    const report = await previewOf(start().write({ [packPath]: pack({ perspectives }) }));
    expect(changesOf(report)).toEqual(['no_longer_fires A', 'edited B', 'removed C', 'added D']);
  });

  test('so are a lowered risk and a lost test', async () => {
    const repo = repository({}).write({
      'main.tf': '',
      [packPath]: pack({ perspectives: [] }),
      [testsPath]: pack({ extends: 'builtin', change_classes: [{ id: 'infrastructure', min_required: [] }] }),
    });
    expect(changesOf(await previewOf(repo))).toEqual(
      expect.arrayContaining(['risk_changed main.tf', 'test_removed TP-03']),
    );
  });

  test('unsaved text counts at once', async () => {
    const repo = start();
    const workspace = await repo.workspace();
    workspace.setBuffer(packPath, repo.read(packPath).replace('src/**', 'lib/**'));
    const report = await preview(workspace, {});
    expect(changesOf(report)).toEqual(['no_longer_fires A']);
    expect(report.change.files[0]).toMatchObject({ path: packPath, unsaved: true });
  });

  test('an old fork is told of the rules that its base has gained', async () => {
    const repo = repository({ [packPath]: pack({ perspectives: [] }) });
    repo.git('branch', 'old');
    repo.commit({ [packPath]: pack({ perspectives: [rule('NEW')] }) });
    repo.git('switch', 'old');
    const report = await previewOf(repo.write({ 'src/a.ts': '' }), { scope: { kind: 'base', ref: 'main' } });
    expect(changesOf(report)).toEqual(['removed NEW']);
  });

  test('a pack that is half typed has not lost its rules', async () => {
    const report = await previewOf(start().write({ [packPath]: '{ "pack_id": ' }));
    expect(report.unloaded).toEqual([packPath]);
    expect(changesOf(report)).toEqual([`file_changed ${packPath}`]);
  });

  test('a pack that git ignores is not in force', async () => {
    const repo = repository({ '.gitignore': '.sluice\n' }).write({ [packPath]: pack({ perspectives: [] }) });
    expect((await previewOf(repo)).rules).toHaveLength(20);
  });
});
