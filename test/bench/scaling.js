import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { edit, monorepoPaths, perspectivePack, repository, sourceFiles, write } from './inputs.js';
import { cli, local, median, run, timed } from './measure.js';

/** The median time and peak memory of a command. `reset` undoes what it records. */
function cost(root, args, reset = () => undefined) {
  const samples = Array.from({ length: 3 }, () => {
    reset();
    let result;
    const command = [
      process.execPath,
      '--require',
      local('peak-memory.cjs'),
      cli,
      ...args,
      '--format',
      'json',
    ];
    const time = timed(() => (result = run(root, command, { allow: [0, 3] })));
    return { time, memory: Number(result.stderr.toString().split('\n').at(-1)) };
  });
  return {
    time: median(samples.map(({ time }) => time)),
    memory: median(samples.map(({ memory }) => memory)),
  };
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
    const lines = 50;
    const paths = monorepoPaths(100 * factor);
    const root = repository(folder, { 'README.md': '' });
    write(
      root,
      Object.fromEntries(
        paths.map(path => [
          path,
          Array.from({ length: lines }, (_, line) => `call(${line}, "${path}");\n`).join(''),
        ]),
      ),
    );
    const results = paths.flatMap(uri =>
      Array.from({ length: lines }, (_, line) => ({
        ruleId: `rule-${line}`,
        message: { text: 'This call is not checked.' },
        locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line + 1 } } }],
      })),
    );
    write(root, {
      '.git/report.sarif': JSON.stringify({
        version: '2.1.0',
        runs: [{ tool: { driver: { name: 'lint' } }, results }],
      }),
    });
    return cost(root, ['findings', 'import', '.git/report.sarif'], () =>
      rmSync(join(root, '.git/sluice'), { recursive: true, force: true }),
    );
  },

  async 'runs, to 5,000'(folder, factor, { Workspace, nodeHost, openTarget }) {
    const { root } = changedRepository(folder, 200, 5);
    const workspace = await Workspace.open(nodeHost('', process.env), root);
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
    );
  }
  return rows;
}
