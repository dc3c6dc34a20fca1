import { appendFileSync, cpSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { auditRuns, pruneRuns } from '../../../server/src/app/runs/keep-runs';
import { parseBundle } from '../../../server/src/core/runs/bundle';
import { verifyChain } from '../../../server/src/core/runs/chain';
import { blockers, project } from '../../support/approvals';
import { sarifLog, sarifResult } from '../../support/findings';

const [files, lines] = [['b.ts', 'c.ts', 'd.ts'], 70];
const textOf = file => Array.from({ length: lines }, (_, line) => `call(${line}, '${file}');\n`).join('');
const warnings = files.flatMap(file =>
  Array.from({ length: lines }, (_, line) =>
    sarifResult({ startLine: line + 1 }, { level: 'warning' }, file),
  ),
);
const error = sarifResult({ startLine: 1 });
const changed = () =>
  project(Object.fromEntries(files.map(file => [file, textOf(file)]))).write({ 'a.ts': 'run(input);\n' });
const folderOf = id => `.git/sluice/runs/${id}`;
const storeOf = async repo => (await repo.workspace()).runs.store;
const audited = async repo => (await auditRuns((await repo.workspace()).runs, undefined)).runs;

function piecesOf(repo, id) {
  const [, line] = repo.read(`${folderOf(id)}/events.jsonl`).split('\n');
  return JSON.parse(line).pieces.map(digest => repo.path(`${folderOf(id)}/artifacts/${digest.slice(7)}`));
}

/** Two runs of one branch, whose scanner says the same in another order. */
async function twice() {
  const repo = changed();
  const first = (await repo.import(sarifLog(warnings))).run_id;
  const size = await (await storeOf(repo)).size();
  const turned = [...warnings.slice(lines), ...warnings.slice(0, lines)];
  const second = (await repo.write({ 'a.ts': 'safe(input);\n' }).import(sarifLog(turned))).run_id;
  return { repo, first, second, size };
}

test('repeated findings are stored once and listed once, and outlive the run that first had them', async () => {
  const { repo, first, second, size } = await twice();
  expect(await (await storeOf(repo)).size()).toBeLessThan(size * 1.1);
  const listed = await repo.findings();
  expect(listed.map(({ run_id }) => run_id)).toEqual(warnings.map(() => second));
  await (await storeOf(repo)).setAside(first);
  rmSync(repo.path('.git/sluice/set-aside'), { recursive: true });
  expect([await repo.findings(), await audited(repo)]).toMatchObject([listed, [{ intact: true }]]);
});

test('an altered piece damages each run that has it, and is not passed on to the next', async () => {
  const { repo, first, second } = await twice();
  appendFileSync(piecesOf(repo, first)[0], ' ');
  expect(await repo.outcome()).toBe('unchecked damaged_run damaged_run');
  expect((await pruneRuns(await repo.workspace(), { olderThanDays: 0, apply: true })).runs).toEqual([]);
  await (await storeOf(repo)).setAside(second);
  await repo.import(sarifLog(warnings));
  expect(await audited(repo)).toMatchObject([{ intact: false }, { intact: true }]);
});

const edit = (repo, id, file, from, to) =>
  repo.write({ [`${folderOf(id)}/${file}`]: repo.read(`${folderOf(id)}/${file}`).replace(from, to) });

test.each([
  ['a lost piece', (repo, id) => rmSync(piecesOf(repo, id)[0])],
  [
    'a piece struck from its line',
    (repo, id) => edit(repo, id, 'events.jsonl', /(?<="pieces":\[)"[^"]+",/, ''),
  ],
  ['a lost head', (repo, id) => rmSync(repo.path(`${folderOf(id)}/head.json`))],
  [
    'the lost outline of mere advice',
    (repo, id) => {
      const [digest] = JSON.parse(repo.read(`${folderOf(id)}/head.json`)).artifacts;
      rmSync(repo.path(`${folderOf(id)}/artifacts/${digest.slice(7)}`));
    },
  ],
])('%s shuts the gate, with or without the index', async (_, spoil) => {
  const repo = changed();
  const { run_id } = await repo.import(sarifLog(warnings));
  expect(await repo.write({ 'a.ts': 'safe(input);\n' }).outcome()).toBe('allowed');
  spoil(repo, run_id);
  expect(await repo.outcome()).toBe('unchecked damaged_run');
  rmSync(repo.path('.git/sluice/index'));
  expect(await repo.outcome()).toBe('unchecked damaged_run');
});

test('a server sees a piece go, and come back', async () => {
  const repo = changed();
  const { run_id } = await repo.import(sarifLog(warnings));
  const store = await storeOf(repo);
  const [piece] = piecesOf(repo, run_id);
  const damage = async () => (await store.read(run_id)).damage.map(({ kind }) => kind);
  expect(await damage()).toEqual([]);
  cpSync(piece, repo.path('.git/piece'));
  rmSync(piece);
  expect(await damage()).toEqual(['artifact-missing']);
  cpSync(repo.path('.git/piece'), piece);
  expect(await damage()).toEqual([]);
});

test('an error amid the advice blocks, and is not ended by being reported as a warning', async () => {
  const repo = changed();
  await repo.import(sarifLog([...warnings, error]));
  expect(await repo.outcome()).toBe('blocked blocking_finding');
  await repo
    .write({ 'a.ts': 'run(input);\nmore();\n' })
    .import(sarifLog([...warnings, { ...error, level: 'warning' }]));
  expect(await repo.outcome()).toBe('blocked blocking_finding');
  await repo.write({ 'a.ts': 'safe(input);\n' }).import(sarifLog(warnings));
  expect(await repo.outcome()).toBe('allowed');
});

test('an export is whole and of version 1, and is split again where it is imported', async () => {
  const repo = changed();
  const { run_id } = await repo.import(sarifLog([...warnings, error]));
  const input = (await repo.sluice('run', 'export')).stdout;
  const { head, events } = parseBundle(input);
  expect([head.version, events[1].event.report.findings.length]).toEqual([1, warnings.length + 1]);
  const clone = repo.clone().write({ 'a.ts': 'run(input);\n' });
  await (await storeOf(clone)).import(input);
  expect(piecesOf(clone, run_id)).toHaveLength(piecesOf(repo, run_id).length);
  expect(parseBundle(await (await storeOf(clone)).export(run_id))).toEqual(parseBundle(input));
  expect(await clone.outcome()).toBe('blocked blocking_finding');
});

describe('the stored run of version 2', () => {
  // Sluice wrote it, and every later version must read it. Never make it again.
  const fixture = new URL('../../fixtures/findings/split-store/', import.meta.url);

  test('opens whole', async () => {
    const repo = changed();
    cpSync(fixture, repo.path('.git/sluice'), { recursive: true });
    expect(await audited(repo)).toMatchObject([{ intact: true }]);
    expect(await repo.findings()).toHaveLength(warnings.length + 1);
    expect(await repo.outcome()).toBe('blocked blocking_finding');
  });

  test('gives a reader of version 1 no event, so that it holds every change', () => {
    const [id] = readdirSync(new URL('runs', fixture));
    const read = file => readFileSync(new URL(`runs/${id}/${file}`, fixture), 'utf8');
    expect(verifyChain(id, read('head.json'), read('events.jsonl'))).toMatchObject({
      events: [],
      damage: [{ kind: 'newer-version' }],
    });
  });
});

describe('the index', () => {
  /** A run of other work, which the index knows, and then a change to another file. */
  async function elsewhere() {
    const repo = changed().switch('-c', 'other');
    const { run_id } = await repo.import(sarifLog(warnings));
    repo.commit();
    repo.switch('main').commit({ 'e.ts': 'start();\n' });
    repo.write({ 'e.ts': 'run(input);\n' });
    expect(await repo.outcome()).toBe('allowed');
    return { repo, run_id };
  }

  test('spares the gate the runs of other work, and without it their loss holds every change', async () => {
    const { repo, run_id } = await elsewhere();
    rmSync(piecesOf(repo, run_id)[0]);
    expect(await repo.outcome()).toBe('allowed');
    expect(await audited(repo)).toMatchObject([{ intact: false }, { intact: true }]);
    rmSync(repo.path('.git/sluice/index'));
    expect(await repo.outcome()).toBe('unchecked damaged_run');
  });

  test.each([
    ['stale', ({ before }) => before],
    ['cut short', ({ after }) => after.slice(0, -9)],
    ['edited', ({ after }) => after.replaceAll('README', 'OTHERS')],
    ['deleted', () => null],
  ])('hides no blocker when it is %s', async (_, spoil) => {
    const repo = project().switch('-c', 'other').write({ 'a.ts': 'run(input);\n' });
    const path = '.git/sluice/index';
    await repo.gate();
    await repo.gate();
    const before = repo.read(path);
    await repo.import(blockers({ file: 'README.md' }));
    await repo.gate();
    repo.commit();
    repo.switch('main').commit({ 'README.md': null });
    repo.write({ 'README.md': 'A project.\n' });
    expect(await repo.write({ [path]: spoil({ before, after: repo.read(path) }) }).outcome()).toBe(
      'blocked blocking_finding',
    );
  });
});
