import { symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { preview } from '../../../server/src/app/criteria/preview';
import { briefOf } from '../../../server/src/app/findings/brief';
import { openTarget } from '../../../server/src/app/workspace/review-target';
import { decodePath, encodePath } from '../../../server/src/core/base/path-bytes';
import { scannersFor } from '../../../server/src/core/review/scanners';
import { indexOfChange } from '../../../server/src/core/selection/change';
import { outcome, project, scopes } from '../../support/approvals';
import { leak } from '../../support/committing';

const code = Array.from({ length: 30 }, (_, index) => `const value${index} = ${index};\n`).join('');
const hasPosix = process.platform !== 'win32';

/** What every scope makes of the working changes, as they are staged and then committed. They must all agree. */
async function everywhere(repo) {
  const view = async request => {
    const { scope, head } = request;
    const { change } = await openTarget(await repo.exact(), request);
    return { digest: change.digest, files: change.files, outcome: outcome(await repo.gate(scope, { head })) };
  };
  const first = await view({ scope: scopes.working });
  repo.switch('-c', 'feature').git('add', '--all');
  expect(await view({ scope: scopes.working })).toEqual(first);
  expect(await view({ scope: scopes.staged })).toEqual(first);
  repo.commit();
  expect(await view({ scope: scopes.main })).toEqual(first);
  expect(await view({ scope: scopes.main, head: 'feature' })).toEqual(first);
  return first;
}

describe('a submodule', () => {
  const bump = [{ path: 'ops/infra', status: 'modified', kind: 'submodule' }] as const;
  const globs = (...patterns) => patterns.map(pattern => ({ pattern, text: pattern }));
  const isSelected = (trigger, ...excludes) =>
    indexOfChange(bump).select({ triggers: globs(trigger), excludes: globs(...excludes) }).length > 0;
  const pack = (...risk_rules) => ({
    '.sluice/perspectives.json': {
      pack_id: 'p',
      version: '1.0.0',
      extends: 'builtin',
      perspectives: [],
      risk_rules,
    },
  });
  const point = (repo, digit) => {
    repo.git('update-index', '--add', '--replace', '--cacheinfo', `160000,${digit.repeat(40)},deploy-kit`);
    return repo;
  };

  test.each(['ops/infra/**', 'ops/infra/prod/*.tf', '**/infra/**/*.tf', 'ops/**/*.tf', '*/{a,infra}/x'])(
    'matches %s',
    glob => expect(isSelected(glob)).toBe(true),
  );
  test.each(['**/*.tf', 'ops/infra2/**', 'ops/*.tf', 'infra/**'])('does not match %s', glob =>
    expect(isSelected(glob)).toBe(false),
  );

  test('is excluded only as a whole', () => {
    expect(isSelected('ops/**', 'ops/infra/docs/**')).toBe(true);
    expect(isSelected('ops/**', 'ops/infra/**')).toBe(false);
  });

  test('triggers a gate', () => {
    const gates = [{ id: 'plan', command: 'plan {files}', trigger_paths: ['ops/infra/*.tf'] }];
    expect(scannersFor({ gates }, bump, null)).toMatchObject([{ files: ['ops/infra'] }]);
  });

  test('has the risk of what is under it when added, moved on, replaced or removed', async () => {
    const repo = project(pack({ paths: ['deploy-kit/live/**'], level: 'Cliff', reason: 'It is live.' }));
    const steps = [
      () => point(repo, '1'),
      () => point(repo, '2'),
      () => {
        repo.git('update-index', '--force-remove', 'deploy-kit');
        repo.write({ 'deploy-kit': 'A file.\n' }).git('add', 'deploy-kit');
      },
      () => point(repo, '3'),
      () => repo.git('update-index', '--force-remove', 'deploy-kit'),
    ];
    for (const step of steps) {
      step();
      expect(await repo.outcome(scopes.staged)).toBe('needs_approval cliff');
      expect((await preview(await repo.workspace(), { scope: scopes.staged })).risk_level).toBe('Cliff');
      repo.git('commit', '--quiet', '--message', 'Step');
    }
  });

  test('is not made Plain by a rule for a part of it', async () => {
    const repo = project(pack({ paths: ['deploy-kit/notes/**'], level: 'Plain', reason: 'Prose.' }));
    expect((await point(repo, '1').gate(scopes.staged)).risk_level).toBe('Hill');
  });

  test.runIf(hasPosix)('and a link in the place of a folder match alike', async () => {
    const repo = project(pack({ paths: ['live/**'], level: 'Cliff', reason: 'It is live.' }));
    symlinkSync('elsewhere', repo.path('live'));
    expect((await everywhere(repo)).outcome).toBe('needs_approval cliff');
  });
});

describe('names that are not UTF-8', () => {
  const write = (repo, name, text) => writeFileSync(Buffer.from(repo.path(name), 'latin1'), text);

  test('have a spelling that leads back to their bytes', () => {
    const bytes = fc.array(
      fc.constantFrom(0x61, 0x80, 0xa0, 0xbe, 0xbd, 0xbf, 0xc3, 0xe0, 0xed, 0xee, 0xef, 0xf0),
    );
    fc.assert(
      fc.property(bytes, each =>
        encodePath(decodePath(Buffer.from(each).toString('latin1'))).equals(Buffer.from(each)),
      ),
      { numRuns: 2000 },
    );
    expect(decodePath(Buffer.from('é/日本/😀').toString('latin1'))).toBe('é/日本/😀');
  });

  test.runIf(process.platform === 'linux')('are told apart, scanned and briefed in every scope', async () => {
    const repo = project();
    write(repo, 'caf\xE8.js', leak);
    write(repo, 'caf\xE9.js', 'const harmless = 1;\n');
    const { parts } = await briefOf(await openTarget(await repo.exact(), {}), undefined);
    expect(JSON.stringify(parts)).toMatch(/const token[^]*const harmless/);
    const seen = await everywhere(repo);
    expect([seen.files.length, seen.outcome]).toEqual([2, 'blocked blocking_finding']);
  });
});

describe('a rename', () => {
  test('with an edit keeps the lines that it had', async () => {
    const repo = project({ 'a.js': code + leak }).write({ 'a.js': null, 'b.js': `${code}${leak}more();\n` });
    const objects = repo.git('count-objects');
    await preview(await repo.workspace(), {});
    expect(repo.git('count-objects')).toBe(objects);
    expect(await everywhere(repo)).toMatchObject({
      files: [{ path: 'b.js', status: 'renamed', old_path: 'a.js' }],
      outcome: 'allowed',
    });
  });

  test('of equal files pairs them alike everywhere', async () => {
    const repo = project({ 'x/a.js': code, 'x/b.js': code }).write({
      x: null,
      'y/a.js': code,
      'y/b.js': code,
    });
    expect((await everywhere(repo)).files.map(({ old_path }) => old_path)).toEqual(['x/a.js', 'x/b.js']);
  });
});

describe('the scan reads what git would store', () => {
  test.runIf(hasPosix).each([
    ['takes a token out', 'sed /token/d', code + leak, 'allowed'],
    ['puts one in', 'sed s/HIDDEN/ghp_/', leak.replace('ghp_', 'HIDDEN'), 'blocked blocking_finding'],
    [
      'makes a huge file small',
      'sed /padding/d',
      leak + `${'padding'.repeat(100)}\n`.repeat(8000),
      'blocked blocking_finding',
    ],
  ])('after a clean filter that %s', async (_, command, text, expected) => {
    const repo = project({ '.gitattributes': '*.js filter=own\n' });
    repo.git('config', 'filter.own.clean', command);
    expect((await everywhere(repo.write({ 'a.js': text }))).outcome).toBe(expected);
  });

  test.each([
    ['working-tree-encoding=UTF-16LE', Buffer.from('日本語\n', 'utf16le'), '日本語\n'],
    ['text eol=crlf', 'one\r\n', 'one\n'],
    ['ident', '$Id: local $\n', '$Id$\n'],
  ])('under %s', async (attribute, saved, text) => {
    const repo = project({ '.gitattributes': `*.js ${attribute}\n` }).write({ 'a.js': saved });
    const { after } = await openTarget(await repo.exact(), {});
    expect((await after.read(['a.js'], 100)).get('a.js')).toMatchObject({ text });
  });

  test.each([
    ['Latin-1', Buffer.from(`// caf\xE9\n${leak}`, 'latin1')],
    ['UTF-16', Buffer.from(`\uFEFF${leak}`, 'utf16le')],
    ['text with a NUL', `// \0\n${leak}`],
  ])('in %s', async (_, content) => {
    const repo = project().write({ 'a.js': content });
    expect(await repo.findings()).toMatchObject([{ blocking: true, placement: 'placed' }]);
    expect((await everywhere(repo)).outcome).toBe('blocked blocking_finding');
  });

  test.runIf(hasPosix)('when text takes the place of a link to the same text', async () => {
    const repo = project({ 'sample.js': leak });
    symlinkSync('sample.js', repo.path('a.js'));
    repo.commit();
    repo.write({ 'a.js': null }).write({ 'a.js': leak });
    expect((await everywhere(repo)).outcome).toBe('blocked blocking_finding');
  });
});
