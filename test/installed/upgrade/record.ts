// Builds the commit that SLUICE_RELEASE names, and records what it takes, answers and stores, as a new fixture.
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { TestFolder, temporaryFolder } from '../../support/repository';
import { answersOf } from './answers';
import { declared } from './declared';
import { read, restore, save, work } from './kept';
import { tidied } from './shapes';

const checkout = new TestFolder(fileURLToPath(new URL('../../..', import.meta.url)));

function built(commit) {
  const build = temporaryFolder();
  const input = execFileSync('git', ['archive', commit], { cwd: checkout.root, maxBuffer: 2 ** 30 });
  execFileSync('tar', ['-x'], { cwd: build, input });
  execSync('node scripts/setup.js', { cwd: build });
  return build;
}

test('records a release', { timeout: 1_800_000 }, async () => {
  const commit = checkout.git('rev-parse', '--short=7', `${process.env.SLUICE_RELEASE}^{commit}`);
  const destination = checkout.path(`test/fixtures/releases/${commit}`);
  expect(existsSync(destination), 'A release is recorded once.').toBe(false);
  const build = built(commit);
  const fixture = new TestFolder();

  const promised = {};
  for (const [kind, list] of Object.entries(declared)) promised[kind] = tidied(await list(build));
  const answers = Object.entries(await answersOf(build)).map(([name, lines]) => [name, tidied(lines)]);
  fixture.write({ 'declared.json': promised, 'answers.json': Object.fromEntries(answers) });

  for (const [name, hasPacks] of Object.entries({ 'own-packs': true, 'built-in-packs': false })) {
    const { repo, runs } = await work(build, { hasPacks });
    mkdirSync(fixture.path(name));
    const checkedOut = save(repo, fixture.path(name));
    const answers = await read(restore(build, fixture.path(name), checkedOut), runs);
    fixture.write({ [`${name}/state.json`]: { ...checkedOut, runs, answers } });
  }

  for (const entry of readdirSync(fixture.root, { recursive: true, withFileTypes: true }).filter(each =>
    each.isFile(),
  )) {
    const text = readFileSync(join(entry.parentPath, entry.name), 'utf8');
    const places = [realpathSync(tmpdir()), homedir(), checkout.root];
    expect(
      places.filter(place => text.includes(place)),
      `${entry.name} names this machine.`,
    ).toEqual([]);
  }
  cpSync(fixture.root, destination, { recursive: true });
});
