import { appendFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRunStore } from '../../../server/src/adapters/run-store/disk-run-store';
import { temporaryFolder } from '../../support/temporary-folder';

const output = '\uFEFF出力\r\né😀';
const typesOf = run => run.events.map(({ event }) => event.type);
const refusal = code => expect.objectContaining({ code });
const append = (store, id, type) => store.transaction(transaction => transaction.append(id, [{ type }]));

/** A run of three events and an artifact. */
async function recorded() {
  const directory = temporaryFolder();
  const store = openRunStore(directory);
  const { id } = await store.transaction(transaction => transaction.create({ type: 'a' }));
  const path = file => join(directory, 'runs', id, file);
  const firstHead = readFileSync(path('head.json'), 'utf8');
  const digest = await store.transaction(async transaction => {
    await transaction.append(id, [{ type: 'b' }, { type: 'c' }]);
    return transaction.addArtifact(id, output);
  });
  const edit = (file, change) => writeFileSync(path(file), change(readFileSync(path(file), 'utf8')));
  const keepLines = (...lines) =>
    edit('events.jsonl', text => lines.map(line => `${text.split('\n')[line]}\n`).join(''));
  return {
    directory,
    store,
    id,
    digest,
    path,
    edit,
    keepLines,
    firstHead,
    artifact: `artifacts/${digest.slice(7)}`,
  };
}

describe('recording', () => {
  test('another store reads what was recorded', async () => {
    const { directory, id, digest } = await recorded();
    const store = openRunStore(directory);
    expect(typesOf(await store.read(id))).toEqual(['a', 'b', 'c']);
    expect(await store.readArtifact(id, digest)).toBe(output);
    expect(await store.audit(id)).toEqual([]);
  });

  test('reading creates nothing, and a path is not an id', async () => {
    const parent = temporaryFolder();
    const store = openRunStore(join(parent, 'sluice'));
    expect(await store.readAll()).toEqual([]);
    expect([await store.read('20261225-171453-a3f9c2'), await store.read('..')]).toEqual([
      undefined,
      undefined,
    ]);
    await expect(store.audit('..')).rejects.toEqual(refusal('unknown_run'));
    expect(readdirSync(parent)).toEqual([]);
  });

  test('runs started in one millisecond keep their order', async () => {
    const directory = temporaryFolder();
    const store = openRunStore(directory, () => new Date('2026-12-25T17:14:53.995Z'));
    const create = () =>
      store.transaction(transaction => transaction.create({ type: 'a', long: 'é'.repeat(5000) }));
    const runs = await Promise.all(Array.from({ length: 10 }, create));
    expect(runs[0].id).toMatch(/^20261225-171453-[0-9a-f]{6}$/);
    expect(await openRunStore(directory).readAll()).toEqual(runs);
  });

  test('a transaction sees its own writes, and leaves none behind when it throws', async () => {
    const { store, id } = await recorded();
    const failing = store.transaction(async transaction => {
      await transaction.create({ type: 'new' });
      await transaction.append(id, [{ type: 'd' }]);
      throw new Error((await transaction.readAll()).map(typesOf).join(' '));
    });
    await expect(failing).rejects.toThrow('a,b,c,d new');
    expect((await store.readAll()).map(typesOf)).toEqual([['a', 'b', 'c']]);
  });

  test('a write after the end of its transaction fails aloud', async () => {
    const { store, id } = await recorded();
    const ended = await store.transaction(async transaction => transaction);
    await expect(ended.append(id, [{ type: 'd' }])).rejects.toThrow('has ended');
  });

  test('a writer whose lock was taken over writes nothing', async () => {
    const { directory, store, id } = await recorded();
    const overtaken = store.transaction(async transaction => {
      await transaction.append(id, [{ type: 'late' }]);
      rmSync(join(directory, 'writer.lock'), { recursive: true });
      await append(openRunStore(directory), id, 'd');
    });
    await expect(overtaken).rejects.toEqual(refusal('store_busy'));
    expect(typesOf(await store.read(id))).toEqual(['a', 'b', 'c', 'd']);
  });

  test('a run is parsed again only when it changes', async () => {
    const { directory, store, id } = await recorded();
    expect((await store.readAll())[0]).toBe(await store.read(id));
    await append(openRunStore(directory), id, 'd');
    expect(typesOf(await store.read(id))).toEqual(['a', 'b', 'c', 'd']);
  });

  test('a torn tail is no damage, and the next append replaces it', async () => {
    const { store, id, path } = await recorded();
    appendFileSync(path('events.jsonl'), '{"version":1,"seq');
    expect(await store.audit(id)).toEqual([]);
    await append(store, id, 'd');
    expect([typesOf(await store.read(id)), await store.audit(id)]).toEqual([['a', 'b', 'c', 'd'], []]);
  });

  test('files saved again with a byte order mark and CRLF still work', async () => {
    const { store, id, edit } = await recorded();
    for (const file of ['events.jsonl', 'head.json'])
      edit(file, text => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
    await append(store, id, 'd');
    expect([typesOf(await store.read(id)), await store.audit(id)]).toEqual([['a', 'b', 'c', 'd'], []]);
  });

  test('a store that cannot be written is refused', async () => {
    const file = join(temporaryFolder(), 'sluice');
    writeFileSync(file, '');
    const creating = openRunStore(file).transaction(transaction => transaction.create({ type: 'a' }));
    await expect(creating).rejects.toEqual(refusal('store_unwritable'));
  });
});

describe('damage', () => {
  test.each([
    ['an edit', 'event-edited', 2, 1, run => run.edit('events.jsonl', text => text.replace('"b"', '"x"'))],
    ['a removal', 'event-misplaced', 2, 1, run => run.keepLines(0, 2)],
    ['a swap', 'event-misplaced', 1, 0, run => run.keepLines(1, 0, 2)],
    ['a lost last event', 'truncated', 3, 2, run => run.keepLines(0, 1)],
    ['a cut within a line', 'truncated', 3, 2, run => run.edit('events.jsonl', text => text.slice(0, -9))],
    ['lost events', 'truncated', 1, 0, run => rmSync(run.path('events.jsonl'))],
    ['a lost head', 'head-missing', undefined, 3, run => rmSync(run.path('head.json'))],
    ['an old head', 'head-rolled-back', undefined, 1, run => run.edit('head.json', () => run.firstHead)],
    [
      'an edited head',
      'head-mismatch',
      undefined,
      2,
      run => run.edit('head.json', text => text.replace(':3', ':2')),
    ],
    [
      'a newer format',
      'newer-version',
      undefined,
      0,
      run => run.edit('head.json', text => text.replace(':1', ':3')),
    ],
  ])('%s is found, and stops appends and exports', async (_, kind, line, intact, harm) => {
    const run = await recorded();
    const { store, id } = run;
    harm(run);
    expect((await store.audit(id)).map(damage => [damage.kind, damage.line])).toEqual([[kind, line]]);
    expect((await store.read(id)).events).toHaveLength(intact);
    const refused = refusal(kind === 'newer-version' ? 'newer_version' : 'damaged_run');
    await expect(append(store, id, 'd')).rejects.toEqual(refused);
    await expect(store.export(id)).rejects.toEqual(refused);
  });

  test.each([
    ['artifact-altered', run => run.edit(run.artifact, text => `${text}!`)],
    ['artifact-missing', run => rmSync(run.path(run.artifact))],
  ])('%s is found by audit and on reading', async (kind, harm) => {
    const run = await recorded();
    harm(run);
    expect(await run.store.audit(run.id)).toMatchObject([{ kind, file: run.artifact }]);
    await expect(run.store.readArtifact(run.id, run.digest)).rejects.toEqual(refusal('damaged_run'));
  });

  test('a run that is set aside is kept, even twice, and a removed one is gone', async () => {
    const { directory, store, id, keepLines } = await recorded();
    const bundle = await store.export(id);
    const kept = [];
    for (const line of [1, 2]) {
      keepLines(line);
      kept.push(await store.setAside(id));
      expect(await store.readAll()).toEqual([]);
      await store.import(bundle);
    }
    expect(
      kept.map(folder => JSON.parse(readFileSync(join(folder, 'events.jsonl'), 'utf8')).sequence),
    ).toEqual([2, 3]);
    await store.remove(async () => [id]);
    expect([await store.read(id), readdirSync(directory).sort()]).toEqual([undefined, ['runs', 'set-aside']]);
    await expect(store.remove(async () => [id])).rejects.toEqual(refusal('unknown_run'));
  });
});

describe('export and import', () => {
  test('a run travels whole, once, and can be brought up to date', async () => {
    const { store, id, digest } = await recorded();
    const other = openRunStore(temporaryFolder());
    const early = await store.export(id);
    await append(store, id, 'd');
    const late = await store.export(id);
    const outcomes = [];
    for (const bundle of [`\uFEFF${early.replaceAll('\n', '\r\n')}`, early, late, early])
      outcomes.push((await other.import(bundle)).outcome);
    expect(outcomes).toEqual(['created', 'unchanged', 'extended', 'unchanged']);
    expect([await other.export(id), await other.readArtifact(id, digest)]).toEqual([late, output]);
  });

  test('a run that went another way is refused', async () => {
    const { store, id } = await recorded();
    const other = openRunStore(temporaryFolder());
    await other.import(await store.export(id));
    await Promise.all([append(store, id, 'here'), append(other, id, 'there')]);
    await expect(other.import(await store.export(id))).rejects.toEqual(refusal('diverged_run'));
  });

  test.each([
    ['not a run id', bundle => (bundle.run_id = '../elsewhere')],
    ['belongs to another run', bundle => (bundle.run_id = '20200101-000000-000000')],
    ['was changed', bundle => (bundle.events[1].event.type = 'x')],
    ['ends after 2', bundle => bundle.events.pop()],
    ['missing or malformed', bundle => bundle.head.artifacts.push('sha256:../../elsewhere')],
    ['missing or altered', bundle => (bundle.artifacts[bundle.head.artifacts[0]] = 'other')],
    ['Update Sluice', bundle => (bundle.version = 2)],
    ['not an exported run', bundle => delete bundle.format],
  ])('a bundle is refused untouched: %s', async (reason, harm) => {
    const { store, id } = await recorded();
    const bundle = JSON.parse(await store.export(id));
    harm(bundle);
    const directory = temporaryFolder();
    await expect(openRunStore(directory).import(JSON.stringify(bundle))).rejects.toThrow(reason);
    expect(readdirSync(directory)).toEqual([]);
  });
});
