import { describe, expect, test } from 'vitest';
import { listFindings } from '../../../server/src/app/findings/list-findings';
import { gate } from '../../../server/src/app/gate/gate';
import { password, randomText } from '../../core/secrets/samples';
import { repository } from '../../support/repository';

const [fake, real] = ['fake', 'real'].map(seed => `ghp_${randomText(36, seed)}`);
const filler = 'one\ntwo\nthree\nfour\nfive\nsix\n'.repeat(5);
const fixtures = { '.gitleaks.toml': "[allowlist]\npaths = ['^fixtures/']\n" };
const marked = value => `use("${value}") # gitleaks:allow\n`;

/** The decision, then each finding as "file:line effect". */
async function judged(repo) {
  const workspace = await repo.workspace();
  const { decision } = await gate(workspace, {});
  const { findings } = (await listFindings(workspace, {})).report;
  return [decision, ...findings.map(({ file, line, effect }) => `${file}:${line} ${effect}`)];
}

const after = (base, change) => judged(repository({ 'a.txt': '', ...base }).write(change));

test('a connection string and a notebook block on their lines, and are masked in the brief', async () => {
  const repo = repository({ 'a.txt': '' }).write({
    'Db.cs': `\nvar db = "Server=db;Uid=app;Password=${password}";\n`,
    'a.ipynb': { cells: [{ source: `Log in with\n${real}` }] },
  });
  expect(await judged(repo)).toEqual(['blocked', 'Db.cs:2 blocks', 'a.ipynb:4 blocks']);
  const { stdout } = await repo.sluice('brief');
  expect(stdout).toMatch(/Password=\[REDACTED\][^]*with\\n\[REDACTED\]/);
  expect(stdout).not.toMatch(new RegExp(`${password}|${real}`));
});

describe('a marker', () => {
  test('of the base covers its value when the line is edited or the file renamed', async () => {
    const change = { 'a.py': null, 'b.py': `if x:\n  ${marked(fake)}${filler}` };
    const repo = repository({ 'a.py': marked(fake) + filler }).write(change);
    repo.git('add', '--all');
    expect(await judged(repo)).toEqual(['allowed', 'b.py:2 advisory']);
  });

  test('that the change adds asks a person', async () => {
    expect(await after({}, { 'a.py': marked(real) })).toEqual(['needs_approval', 'a.py:1 needs_approval']);
  });
});

describe('an allowed path', () => {
  test.each([
    ['.gitleaks.toml', fixtures],
    ['.sluice/config.json', { '.sluice/config.json': { secrets: { allow_paths: ['fixtures/**'] } } }],
  ])('counts from the base’s %s, and asks a person when the change adds it', async (file, config) => {
    const repo = repository({ 'a.txt': '' }).write({ ...config, 'fixtures/a.txt': fake });
    expect(await judged(repo)).toEqual(['needs_approval', 'fixtures/a.txt:1 needs_approval']);

    repo.commit({ 'fixtures/a.txt': null });
    repo.write({ 'fixtures/a.txt': fake, 'src/a.txt': real });
    expect(await judged(repo)).toEqual(['blocked', 'src/a.txt:1 blocks', 'fixtures/a.txt:1 advisory']);

    const workspace = await repo.write({ 'src/a.txt': null }).workspace();
    expect(await gate(workspace, {})).toMatchObject({
      decision: 'allowed',
      unproven_scope: expect.arrayContaining([expect.stringMatching(/excuses .* fixtures\/a.txt:1/)]),
    });
    expect((await listFindings(workspace, {})).report.findings).toMatchObject([
      { suppression: `The base's ${file} allows it.` },
    ]);
    expect((await repo.sluice('brief')).stdout).toContain('+[REDACTED]');
  });

  test('does not follow a file that leaves it', async () => {
    const repo = repository({ ...fixtures, 'fixtures/a.txt': `${fake}\n` });
    repo.git('mv', 'fixtures/a.txt', 'a.txt');
    expect(await judged(repo)).toEqual(['blocked', 'a.txt:1 blocks']);
  });

  test('excuses nothing from a file that does not load', async () => {
    const broken = { '.gitleaks.toml': `${fixtures['.gitleaks.toml']}[` };
    expect(await after(broken, { 'fixtures/a.txt': fake })).toEqual(['blocked', 'fixtures/a.txt:1 blocks']);
  });
});

describe('a fingerprint', () => {
  const base = { '.gitleaksignore': 'a.txt:github-pat:1\nb.txt:github-pat:1\n', 'a.txt': `sent ${fake}\n` };

  test('of the base follows its value, and no other takes its line', async () => {
    const change = { 'a.txt': `sent ${real}\ngot ${fake}\n`, 'b.txt': real };
    expect(await after(base, change)).toEqual([
      'blocked',
      'a.txt:1 blocks',
      'b.txt:1 blocks',
      'a.txt:2 advisory',
    ]);
  });

  test('that the change adds asks a person, and lends nothing to those beside it', async () => {
    const change = {
      '.gitleaksignore': `${base['.gitleaksignore']}c.txt:github-pat:1\n`,
      'b.txt': real,
      'c.txt': real,
    };
    expect(await after(base, change)).toEqual(['blocked', 'b.txt:1 blocks', 'c.txt:1 needs_approval']);
  });

  test('counts the lines of its commit, and does not let a removed leak back in', async () => {
    const repo = repository({ 'a.txt': `${fake}\n${real}\n` });
    const entries = [1, 2].map(line => `${repo.git('rev-parse', 'HEAD')}:a.txt:github-pat:${line}\n`);
    repo.commit({ '.gitleaksignore': entries.join(''), 'a.txt': `\n\n${fake}\n` });
    repo.write({ 'a.txt': `\n${real}\nsent ${fake}\n` });
    expect(await judged(repo)).toEqual(['blocked', 'a.txt:2 blocks', 'a.txt:3 advisory']);
  });
});

test.each(['.gitleaks.toml', '.gitleaksignore'])('editing %s is a change of criteria', async file => {
  const report = await gate(
    await repository({ [file]: '' })
      .write({ [file]: '# A note.\n' })
      .workspace(),
    {},
  );
  expect(report).toMatchObject({ decision: 'needs_approval', risk_level: 'Cliff' });
});
