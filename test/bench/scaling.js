import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { edit, git, monorepoPaths, perspectivePack, repository, sourceFiles, write } from './inputs.js';
import { cli, local, median, run, sideBySide, sluice, timed } from './measure.js';

/** The median time and peak memory of a command. `reset` undoes what it records. */
function cost(root, args, reset = () => undefined, program = cli) {
  const samples = Array.from({ length: 3 }, () => {
    reset();
    let result;
    const command = [process.execPath, '--require', local('peak-memory.cjs'), program, ...args];
    const time = timed(() => (result = run(root, [...command, '--format', 'json'], { allow: [0, 3] })));
    return { time, memory: Number(result.stderr.toString().split('\n').at(-1)) };
  });
  return {
    time: median(samples.map(({ time }) => time)),
    memory: median(samples.map(({ memory }) => memory)),
  };
}

const [lines, report] = [50, '.git/report.sarif'];

const callingFiles = paths =>
  Object.fromEntries(
    paths.map(path => [
      path,
      Array.from({ length: lines }, (_, line) => `call(${line}, "${path}");\n`).join(''),
    ]),
  );

/** Writes a scanner's report, with a warning for each call. */
function scan(root, paths) {
  const results = paths.flatMap(uri =>
    readFileSync(join(root, uri), 'utf8')
      .split('\n')
      .flatMap((text, index) => {
        const region = { startLine: index + 1 };
        const number = /^call\((\d+)/.exec(text)?.[1];
        if (number === undefined) return [];
        return {
          ruleId: `rule-${number}`,
          message: { text: 'This call is not checked.' },
          locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
        };
      }),
  );
  const log = { version: '2.1.0', runs: [{ tool: { driver: { name: 'lint' } }, results }] };
  write(root, { [report]: JSON.stringify(log) });
}

const importCost = (root, program) =>
  cost(
    root,
    ['findings', 'import', report],
    () => rmSync(join(root, '.git/sluice'), { recursive: true, force: true }),
    program,
  );

/** A branch with a scan of 2,000 warnings after each of its edits, and before it other branches with one each. */
function scannedBranch(folder, edits, others = 0) {
  const paths = Array.from({ length: 2000 / lines }, (_, index) => `src/file${index}.ts`);
  const root = repository(folder, callingFiles(paths));
  // A line at the top moves every warning of its file.
  const editAndScan = (path, number) => {
    write(root, { [path]: `edit(${number});\n${readFileSync(join(root, path), 'utf8')}` });
    scan(root, paths);
    sluice(root, ['findings', 'import', report]);
  };
  for (let other = 0; other < others; other++) {
    git(root, 'switch', '--quiet', '--create', `other-${other}`, 'main');
    editAndScan(paths[5 + (other % 35)], other);
    git(root, 'commit', '--quiet', '--all', '--message', 'Edit');
  }
  git(root, 'switch', '--quiet', '--create', 'work', 'main');
  for (let number = 0; number < edits; number++) editAndScan(paths[number % 5], number);
  return root;
}

function gateRows(scratch) {
  const gateIn = root => () => timed(() => sluice(root, ['gate']));
  const one = scannedBranch(join(scratch, 'one-run'), 1);
  return Object.entries({
    '20 runs of its branch': scannedBranch(join(scratch, 'own-runs'), 20),
    '100 runs of other branches': scannedBranch(join(scratch, 'other-runs'), 1, 100),
  }).map(([runs, root]) => ({
    work: `gate after ${runs}, 2,000 warnings each, against one run`,
    ...sideBySide(11, gateIn(root), gateIn(one)),
    unit: 'ms',
    atMost: 1.3,
  }));
}

/** Its time is compared with that of an earlier build, whose `dist/sluice.js` is at SLUICE_BASELINE. */
function importRows({ root, time, memory }) {
  const [work, earlier] = ['import of 50,000 findings', process.env.SLUICE_BASELINE];
  const rows = [
    { work: `${work}: memory, against the limit`, ours: memory, baseline: 300, unit: 'MB', atMost: 1 },
  ];
  if (!earlier) return rows;
  const baseline = importCost(root, earlier).time;
  return [
    { work: `${work}: time, against the earlier build`, ours: time, baseline, unit: 'ms', atMost: 0.333 },
    ...rows,
  ];
}

function changedRepository(root, files, changed, more = {}) {
  const paths = monorepoPaths(files);
  return { root: repository(root, { ...sourceFiles(paths), ...more }), changed: edit(root, paths, changed) };
}

const loads = {
  'changed files, to 10,000': (folder, factor) =>
    cost(changedRepository(folder, 2000 * factor, 1000 * factor).root, ['preview']),

  'rules, to 2,000': (folder, factor) =>
    cost(
      changedRepository(folder, 2000, 100, { '.sluice/perspectives.json': perspectivePack(200 * factor) })
        .root,
      ['preview'],
    ),

  'findings, to 50,000'(folder, factor) {
    const paths = monorepoPaths(100 * factor);
    const root = repository(folder, { 'README.md': '' });
    write(root, callingFiles(paths));
    scan(root, paths);
    return { root, ...importCost(root) };
  },

  async 'runs, to 5,000'(folder, factor, { Workspace, nodeHost, openTarget }) {
    const { root } = changedRepository(folder, 200, 5);
    const workspace = await Workspace.open(nodeHost(local('../../server/packs'), process.env), root);
    const { start } = await openTarget(workspace, {});
    await workspace.runs.store.transaction(async transaction => {
      for (let index = 0; index < 500 * factor; index++) {
        await transaction.create({ ...start, change_digest: `sha256:${String(index).padStart(64, '0')}` });
      }
    });
    return cost(root, ['gate']);
  },
};

export async function scaling(scratch, inside) {
  const rows = [];
  for (const [index, [name, load]] of Object.entries(loads).entries()) {
    const usual = await load(join(scratch, `usual-${index}`), 1, inside);
    const large = await load(join(scratch, `large-${index}`), 10, inside);
    rows.push(
      { work: `ten times the ${name}: time`, ours: large.time, baseline: usual.time, unit: 'ms', atMost: 12 },
      {
        work: `ten times the ${name}: memory`,
        ours: large.memory,
        baseline: usual.memory,
        unit: 'MB',
        atMost: 12,
      },
      ...(name.startsWith('findings') ? importRows(large) : []),
    );
  }
  return [...rows, ...gateRows(scratch)];
}
