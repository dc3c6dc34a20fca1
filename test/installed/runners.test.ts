import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { beforeAll, expect, test } from 'vitest';
import { matchesLockfile } from '../../scripts/lockfile.js';
import { TestFolder, repository } from '../support/repository';

const packages = fileURLToPath(new URL('runners', import.meta.url));
/** Go compiles its own library on first use. */
const timeout = 400_000;

beforeAll(async () => {
  if (matchesLockfile(packages)) return;
  await x('npm', ['ci', '--prefix', packages, '--ignore-scripts', '--no-audit'], { throwOnError: true });
}, timeout);

const script = 'src/合計 total.js';
const javascript = (closing, exported = '') => ({
  source: script,
  before: `${exported}function total(a, b) {\n  return a + b;\n}\n${closing}`,
  after: sign =>
    `${exported}function total(a, b) {\n  if (a > 100) {\n    return 0;\n  }\n  return a ${sign} b;\n}\n${closing}`,
});

/** In each project an edit breaks a test in a file that it does not touch, and adds a branch that no test takes. */
const projects = {
  Vitest: {
    ...javascript('', 'export '),
    files: {
      'package.json': { type: 'module', devDependencies: { vitest: '*' } },
      'vitest.config.js': 'export default { test: { coverage: { thresholds: { lines: 100 } } } };\n',
      'test/total.test.js': `import { expect, test } from 'vitest';\nimport { total } from '../${script}';\n\ntest('adds', () => {\n  expect(total(1, 2)).toBe(3);\n});\n`,
    },
    failure: ['test/total.test.js', 5, /^adds failed: expected -1 to be 3/],
    missed: [[3, 3]],
  },
  Jest: {
    ...javascript('module.exports = { total };\n'),
    files: {
      'package.json': {
        devDependencies: { jest: '*' },
        jest: { coverageThreshold: { global: { lines: 100 } } },
      },
      'test/total.test.js': `const { total } = require('../${script}');\n\ntest('adds', () => {\n  expect(total(1, 2)).toBe(3);\n});\n`,
    },
    failure: ['test/total.test.js', 4, /^adds failed: [^]*Expected: 3\nReceived: -1$/],
    missed: [[3, 3]],
  },
  'node:test': {
    ...javascript('', 'export '),
    files: {
      'package.json': { type: 'module', scripts: { test: 'node --test' } },
      'test/total.test.js': `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { total } from '../${script}';\n\ntest('adds', () => {\n  assert.equal(total(1, 2), 3);\n});\n`,
    },
    failure: ['test/total.test.js', 6, /^adds failed: [^]*-1 !== 3/],
    missed: [[3, 4]],
  },
  pytest: {
    source: 'shop/total.py',
    before: 'def total(a, b):\n    return a + b\n',
    after: sign => `def total(a, b):\n    if a > 100:\n        return 0\n    return a ${sign} b\n`,
    files: {
      'conftest.py': '',
      'tests/test_total.py':
        'from shop.total import total\n\n\ndef test_adds():\n    assert total(1, 2) == 3\n',
    },
    failure: ['tests/test_total.py', 5, /^test_adds failed: assert -1 == 3/],
    missed: [[3, 3]],
  },
  'go test': {
    source: 'total.go',
    before: 'package shop\n\nfunc Total(a, b int) int {\n\treturn a + b\n}\n',
    after: sign =>
      `package shop\n\nfunc Total(a, b int) int {\n\tif a > 100 {\n\t\treturn 0\n\t}\n\treturn a ${sign} b\n}\n`,
    files: {
      'go.mod': 'module example.test/shop\n\ngo 1.21\n',
      // A namesake, which only the package tells apart.
      'tax/total_test.go': 'package tax\n',
      'total_test.go': `package shop\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) {\n\tt.Run("small", func(t *testing.T) {\n\t\tif got := Total(1, 2); got != 3 {\n\t\t\tt.Errorf("got %d", got)\n\t\t}\n\t})\n}\n`,
    },
    failure: ['total_test.go', 8, /^TestAdds\/small failed: got -1$/],
    missed: [[5, 6]],
  },
};

/** Each fails if it is run, and no edit reaches it. */
const unrelated = {
  'test/other.test.js': "throw new Error('unrelated');\n",
  'tests/test_other.py': 'assert False\n',
  'other/other_test.go': 'package other\n\nfunc init() { panic("unrelated") }\n',
};

/** A project with the command that init proposes, wrapped so that a copy of its line coverage report is kept. */
async function initialised({ files, source, before }) {
  const others = Object.entries(unrelated).filter(([path]) => extname(path) === extname(source));
  const repo = repository({
    ...Object.fromEntries(others),
    ...files,
    [source]: before,
    '.gitignore': 'node_modules\n__pycache__\n',
  });
  symlinkSync(join(packages, 'node_modules'), repo.path('node_modules'), 'junction');
  const [proposed] = (await repo.json('init')).test_commands;
  const outside = new TestFolder().write({
    'keep.cjs': `const [report, program, ...args] = process.argv.slice(2);
      process.exitCode = require('node:child_process').spawnSync(program, args, { stdio: 'inherit' }).status;
      require('node:fs').cpSync(report, __dirname + '/kept', { recursive: true });`,
  });
  const pack = '.sluice/test-patterns.json';
  const wrapped = repo
    .read(pack)
    .replace(/"command": "(\w+=\S+ )?/, `$&node ${outside.path('keep.cjs')} {coverage} `);
  repo.commit({ [pack]: wrapped });
  const kept = outside.path('kept');
  return {
    repo,
    proposed,
    report: () => readFileSync(statSync(kept).isFile() ? kept : join(kept, 'lcov.info'), 'utf8'),
  };
}

/** The figure by other means: git's own diff, and plain searches of the report. */
function figureOf(repo, source, report) {
  const changed = [...repo.git('diff', '-U0', '--', source).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].flatMap(
    ([, first, length = 1]) => Array.from({ length: Number(length) }, (_, index) => Number(first) + index),
  );
  const section = report.split(/^SF:|<class /m).find(part => part.split('\n')[0].includes(source)) ?? '';
  const spans = [
    ...[...section.matchAll(/(?:^DA:|<line number=")(\d+)\D+(\d+)/gm)].map(([, line, hits]) => [
      line,
      line,
      hits,
    ]),
    ...[...report.matchAll(/\/total\.go:(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)/g)].map(match => match.slice(1)),
  ].map(span => span.map(Number));
  const hits = changed
    .map(line => spans.filter(([first, last]) => first <= line && line <= last))
    .filter(found => found.length > 0)
    .map(found => found.some(span => span[2] > 0));
  return { ran: hits.filter(Boolean).length, missed: hits.filter(ran => !ran).length };
}

test.for(Object.entries(projects))(
  'with %s, an edit leads to the failing line and the line that never ran',
  { timeout },
  async ([runner, project]) => {
    const { source, after, failure, missed } = project;
    const { repo, proposed, report } = await initialised(project);
    expect(proposed).toMatchObject({ runner, missing: [], command: expect.stringContaining('{tests}') });

    const { related } = (await repo.write({ [source]: after('-') }).json('preview')).tests;
    expect(related).toEqual([{ file: failure[0], via: [source], cause: 'code' }]);

    const broken = await repo.json('verify');
    expect(
      broken.findings.map(({ file, line, message, blocking }) => [file, line, message, blocking]),
    ).toEqual([[failure[0], failure[1], expect.stringMatching(failure[2]), true]]);
    expect(broken).toMatchObject({
      decision: 'blocked',
      verifications: [{ result: { tests: { passed: 0, failed: 1, skipped: 0 } } }],
      line_coverage: {
        ...figureOf(repo, source, report()),
        files: [{ path: source, missed }],
        unmeasured: [],
      },
    });

    const fixed = await repo.write({ [source]: after('+') }).json('verify');
    expect(fixed).toMatchObject({
      decision: 'allowed',
      findings: [],
      line_coverage: figureOf(repo, source, report()),
    });
    expect(fixed.unproven_scope).toContain(
      `Changed lines that never ran in ${source}: ${[...new Set(missed[0])].join('-')}.`,
    );
    expect(
      repo.git('-c', 'core.quotePath=false', 'ls-files', '--modified', '--others', '--exclude-standard'),
    ).toBe(source);
  },
);

test.for([
  ['Vitest', "import { test } from 'vitest';\ntest.skip('adds', () => {});\n"],
  ['node:test', '// Nothing yet.\n'],
])('a run of %s in which no test executed is not a pass', { timeout }, async ([runner, text]) => {
  const { source, after } = projects[runner];
  const { repo } = await initialised(projects[runner]);
  expect(await repo.write({ [source]: after('+'), 'test/total.test.js': text }).json('verify')).toMatchObject(
    {
      exitCode: 2,
      verifications: [{ result: { status: 'BLOCK', blocked: { reason: 'no_tests_ran' } } }],
    },
  );
});
