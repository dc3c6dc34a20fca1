// What ten times as much of each input costs the real command. `scaling.js` does the same for a repository.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { monorepoPaths, repository, write } from './inputs.js';
import { cli, local } from './measure.js';

const json = JSON.stringify;
const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const keys = amount => Object.fromEntries(times(amount, index => [`key${index}`, index]));
const code = amount =>
  times(amount, index => `export function f${index}(a: number) { return a + ${index}; }\n`).join('');
const pack = more => json({ pack_id: 'a', version: '1.0.0', extends: 'builtin', ...more });
const rpc = (id, method, params) => json({ jsonrpc: '2.0', id, method, params });
const framed = body => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;

const review = findings => ({
  reviewer: { name: 'reader' },
  findings: times(findings, index => ({
    perspective_id: 'P-01',
    priority: 'P2',
    file: 'a.ts',
    line: (index % 100) + 1,
    message: `Finding ${index}. ${'This sum is not checked. '.repeat(30)}`,
  })),
  unproven_scope: [],
  overclaim_findings: [],
  worker_claimed_evidence_level: null,
});

const base = {
  '.sluice/test-patterns.json': pack({
    patterns: [{ id: 'TP-11', command: 'node copy.cjs {junit} {coverage}' }],
  }),
  'copy.cjs':
    "for (const [index, name] of ['junit', 'lcov'].entries())\n" +
    '  require("fs").copyFileSync(`${process.env.REPORTS}/${name}`, process.argv[2 + index]);\n',
};

const testReports = (tests, sources) => ({
  files: {
    '.git/junit': `<testsuite>${times(tests, index => `<testcase classname="a" name="t${index}"/>\n`).join('')}</testsuite>`,
    '.git/lcov': ['a.ts', ...monorepoPaths(sources)]
      .map(path => `SF:${path}\n${times(100, line => `DA:${line + 1},1\n`).join('')}end_of_record\n`)
      .join(''),
  },
  args: ['verify', 'TP-11'],
  shows: '100 of 100 changed lines',
});

/** Each gives a command, and words of its output that show that it did the work. */
const loads = {
  'paths on standard input, to 100,000': factor => ({
    args: ['preview', '--files-from', '-'],
    input: monorepoPaths(10_000 * factor).join('\n'),
    shows: `${10_000 * factor}`,
  }),
  "text of a model's reply, to 3 MB": factor => ({
    args: ['findings', 'import', '-'],
    input: `${'It calls f({ a: [1] }) and "g".\n'.repeat(6000 * factor)}${json(review(100 * factor))}\nThat is all.`,
    shows: `${100 * factor} findings`,
  }),
  'findings in an MCP message, to 4 MB': factor => ({
    args: ['mcp'],
    input: `${rpc(1, 'tools/call', { name: 'submit_findings', arguments: { report: review(450 * factor) } })}\n`,
    shows: 'run_id',
  }),
  'text in a language server message, to 50 MB': factor => ({
    args: ['lsp'],
    input: [
      rpc(1, 'initialize', { capabilities: {} }),
      rpc(undefined, 'textDocument/didOpen', {
        textDocument: {
          uri: 'untitled:a',
          languageId: 'log',
          version: 1,
          text: 'line\n'.repeat(1e6 * factor),
        },
      }),
      rpc(2, 'shutdown'),
    ]
      .map(framed)
      .join(''),
    shows: '"id":2,"result"',
  }),
  async 'events in a run, to 20,000'(factor, root, { Workspace, nodeHost, openTarget }) {
    const workspace = await Workspace.open(nodeHost(local('../../server/packs'), process.env), root);
    const { start } = await openTarget(workspace, {});
    const triage = index => ({
      type: 'triaged',
      fingerprint: `sha256:${String(index).padStart(64, '0')}`,
      state: 'accepted',
      by: 'bench@example.test',
      reason: '',
    });
    await workspace.runs.store.transaction(async transaction =>
      transaction.append((await transaction.create(start)).id, times(2000 * factor, triage)),
    );
    return { args: ['gate', '--format', 'json'], shows: '"allowed"' };
  },
  'source to parse, to 250 KB': factor => ({
    files: { 'a.ts': code(450 * factor) },
    args: ['preview', '--format', 'json'],
    shows: '"f0"',
  }),
  'tests in a JUnit report, to 100,000': factor => testReports(10_000 * factor, 0),
  'lines in a coverage report, to 1,000,000': factor => testReports(1, 1000 * factor),
  'nesting of a glob, to 250': factor => ({
    files: {
      '.sluice/perspectives.json': pack({
        perspectives: [
          ['@(', ')'],
          ['!(', ')'],
          ['{a,', '}'],
        ].map(([open, close], index) => ({
          id: `G${index}`,
          name: 'A',
          trigger_paths: [`${open.repeat(25 * factor)}a.ts${close.repeat(25 * factor)}`],
        })),
      }),
    },
    args: ['brief', '--draft'],
    shows: 'G2',
  }),
  'keys of an object in a pack, to 90,000': factor => ({
    files: { '.sluice/perspectives.json': pack(keys(9000 * factor)) },
    args: ['check'],
    shows: `${9000 * factor} `,
  }),
  'keys of an object in a report, to 90,000': factor => ({
    args: ['findings', 'import', '-'],
    input: json({
      version: '2.1.0',
      runs: [{ tool: { driver: { name: 'lint' } }, results: [], properties: keys(9000 * factor) }],
    }),
    shows: '0 findings',
  }),
};

async function cost(root, { files = {}, args, input = '', shows }) {
  write(root, files);
  const start = performance.now();
  const child = spawn(process.execPath, ['--require', local('peak-memory.cjs'), cli, ...args], {
    cwd: root,
    env: { ...process.env, REPORTS: join(root, '.git') },
  });
  // The language server exits as soon as its input ends.
  if (args[0] === 'lsp') child.stdin.write(input);
  else child.stdin.end(input);
  let output = '';
  child.stdout.on('data', chunk => {
    output += chunk;
    if (args[0] === 'lsp' && output.includes(shows)) child.stdin.end();
  });
  const [said] = await Promise.all([text(child.stderr), once(child, 'close')]);
  const time = performance.now() - start;
  // A command that refuses its input looks fast.
  if (!output.includes(shows))
    throw new Error(`${args.join(' ')} did not show ${shows}: ${said}${output}`.slice(0, 2000));
  return { time, memory: Number(said.split('\n').at(-1)) };
}

export async function sizes(scratch, inside) {
  const template = repository(join(scratch, 'sizes'), base);
  write(template, { 'a.ts': code(100) });
  const rows = [];
  for (const [index, [name, load]] of Object.entries(loads).entries()) {
    const measure = async factor => {
      const root = join(scratch, `sizes-${index}-${factor}`);
      cpSync(template, root, { recursive: true });
      return cost(root, await load(factor, root, inside));
    };
    const [usual, large] = [await measure(1), await measure(10)];
    for (const [what, unit] of [
      ['time', 'ms'],
      ['memory', 'MB'],
    ])
      rows.push({
        work: `ten times the ${name}: ${what}`,
        ours: large[what],
        baseline: usual[what],
        unit,
        atMost: 12,
      });
  }
  return rows;
}
