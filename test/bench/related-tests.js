import { execSync } from 'node:child_process';
import { appendFileSync, existsSync, realpathSync, rmSync } from 'node:fs';
import { basename, delimiter, join, posix, relative } from 'node:path';
import { matchesLockfile } from '../../scripts/lockfile.js';
import { git, repository } from './inputs.js';
import { local, median, run, sluice, timed } from './measure.js';

const lastLine = ({ stdout }) => stdout.toString().trim().split('\n').at(-1);
const byVitest = (root, files) =>
  JSON.parse(lastLine(run(root, [process.execPath, local('peers/vitest-related.js'), ...files])));
const bySluice = (root, ...args) =>
  JSON.parse(
    sluice(root, ['preview', '--related', '--format', 'json', ...args], { allow: [0, 1] }).stdout,
  ).tests.related.map(({ file }) => file);

/** 100 features of 100 modules. Each imports three before it, and every tenth has a test. */
function modules() {
  const body = name =>
    Array.from(
      { length: 12 },
      (_, index) =>
        `/** Step ${index}. */\nexport function ${name}_${index}(items) {\n  return items.filter(item => item.kind !== '${name}').map(item => item.size * ${index});\n}\n`,
    ).join('\n');
  const files = { 'package.json': '{ "name": "bench", "private": true }\n', '.gitignore': 'node_modules\n' };
  for (let feature = 0; feature < 100; feature++)
    for (let index = 0; index < 100; index++) {
      const earlier = [1, 2, 7].filter(step => step <= index).map(step => `./m${index - step}.js`);
      const imports = index === 0 && feature % 10 > 0 ? [`../f${feature - 1}/m9.js`] : earlier;
      const head = imports.map((path, each) => `export * as used${each} from '${path}';\n`).join('');
      files[`src/f${feature}/m${index}.js`] = head + body(`f${feature}m${index}`);
      if (index % 10 === 9)
        files[`src/f${feature}/m${index}.test.js`] =
          `import * as all from './m${index}.js';\ntest('loads', () => expect(all).toBeTruthy());\n`;
    }
  return files;
}

export function related(scratch) {
  const runners = local('../installed/runners');
  if (!matchesLockfile(runners)) execSync('npm ci --ignore-scripts --no-audit', { cwd: runners });
  const jest = join(runners, 'node_modules/jest/bin/jest.js');
  const root = repository(join(scratch, 'related'), modules());
  const changed = 'src/f5/m3.js';
  appendFileSync(join(root, changed), 'export const edited = true;\n');
  const jestCache = join(scratch, 'jest-cache');
  const jestArgs = [
    '--no-watchman',
    `--cacheDirectory=${jestCache}`,
    '--listTests',
    '--findRelatedTests',
    changed,
  ];
  const time = (list, cache) => {
    if (cache) rmSync(cache, { recursive: true, force: true });
    return timed(() => {
      if (list().length !== 50) throw new Error('The tools disagree on the related tests.');
    });
  };
  const ours = () => bySluice(root);
  const byJest = () =>
    run(root, [process.execPath, jest, ...jestArgs])
      .stdout.toString()
      .trim()
      .split('\n');
  const rounds = Array.from({ length: 5 }, () => [
    time(ours, join(root, '.git/sluice-cache')),
    time(byJest, jestCache),
    time(ours),
    time(byJest),
  ]);
  const [cold, jestCold, warm, jestWarm] = [0, 1, 2, 3].map(index =>
    median(rounds.map(round => round[index])),
  );
  // Vitest keeps nothing between runs, and takes far longer, so once is enough.
  const vitest = time(() => byVitest(root, [changed])[0]);
  const work = `related tests of 10,000 files (Vitest: ${vitest.toFixed(0)} ms)`;
  return [
    { work: `cold ${work}`, ours: cold, baseline: Math.min(jestCold, vitest), unit: 'ms', atMost: 1 },
    { work: `warm ${work}`, ours: warm, baseline: Math.min(jestWarm, vitest), unit: 'ms', atMost: 0.2 },
  ];
}

/** For each file, the folders of the packages whose tests are built from it. */
function byGo(root, files) {
  const format = '{{.ImportPath}}\t{{.Dir}}\t{{join .Deps ","}}';
  const rows = run(root, ['go', 'list', '-e', '-test', '-deps', '-f', format, './...'])
    .stdout.toString()
    .split('\n')
    .map(line => line.split('\t'))
    .map(([name, folder = '', deps = '']) => ({
      name,
      folder: relative(root, folder).replaceAll('\\', '/') || '.',
      deps: deps.split(','),
    }));
  const folders = new Map(rows.map(({ name, folder }) => [name, folder]));
  const tests = rows.filter(({ name }) => name.endsWith('.test'));
  return files.map(file =>
    tests
      .filter(({ deps }) => deps.some(name => folders.get(name) === posix.dirname(file)))
      .map(({ folder }) => folder),
  );
}

/** Compares Sluice's answer with the ecosystem's own, for 40 files spread over each clone. */
export function agreement() {
  const clones = process.env.SLUICE_PROJECTS?.split(delimiter).map(path => realpathSync(path));
  if (!clones)
    throw new Error(
      'Set SLUICE_PROJECTS to a list of clones, as in PATH, of projects that use Vitest or Go.',
    );
  console.log(
    '| Project | Changes | Its own tool names | Of those, Sluice names | Sluice names in all |\n| --- | --- | --- | --- | --- |',
  );
  for (const root of clones) {
    const isGo = existsSync(join(root, 'go.mod'));
    const sources = git(root, 'ls-files', ...(isGo ? ['*.go'] : ['*src/*.ts', '*src/*.tsx']))
      .stdout.toString()
      .split('\n')
      .filter(path => path !== '' && !/[._](?:test|d)\.\w+$/.test(path));
    const files = Array.from(
      { length: 40 },
      (_, index) => sources[Math.floor(((index + 0.5) * sources.length) / 40)],
    );
    const theirs = (isGo ? byGo : byVitest)(root, files);
    const total = { theirs: 0, both: 0, ours: 0 };
    for (const [index, file] of files.entries()) {
      const tests = bySluice(root, '--files', file);
      const ours = new Set(isGo ? tests.filter(test => test.endsWith('.go')).map(posix.dirname) : tests);
      const missed = theirs[index].filter(test => !ours.has(test));
      if (missed.length > 0) console.error(`${file}: missed ${missed.join(', ')}`);
      total.theirs += theirs[index].length;
      total.both += theirs[index].length - missed.length;
      total.ours += ours.size;
    }
    const share = amount => `${amount} (${((100 * amount) / total.theirs).toFixed(1)}%)`;
    console.log(
      `| ${basename(root)} | ${files.length} | ${total.theirs} | ${share(total.both)} | ${share(total.ours)} |`,
    );
  }
}
