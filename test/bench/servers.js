import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { createProtocolConnection } from 'vscode-languageserver-protocol/node';
import { URI } from 'vscode-uri';
import {
  corpus,
  edit,
  git,
  largeRepository,
  monorepoPaths,
  perspectivePack,
  repository,
  skillsIn,
  sourceFiles,
} from './inputs.js';
import { cli, local, median, percentile, run, timed } from './measure.js';

const packPath = '.sluice/perspectives.json';
// Long enough for the refresh that follows a pause in typing.
const settleMs = 2500;
// Sluice gives unused memory back after 15 quiet seconds.
const restMs = 20_000;

/** Peers are bundled as Sluice is, so that neither side pays for loading many files. */
function peer(scratch, name) {
  const outfile = join(scratch, `${name}.cjs`);
  buildSync({
    entryPoints: [local(`peers/${name}.js`)],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    mainFields: ['module', 'main'],
  });
  return outfile;
}

async function start(args, root, env) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  const connection = createProtocolConnection(child.stdout, child.stdin);
  const waiting = new Map();
  const notifications = new EventEmitter();
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, version }) =>
    waiting.get(`${uri} ${version}`)?.(),
  );
  connection.onUnhandledNotification(({ method, params }) => notifications.emit(method, params));
  connection.onRequest(() => null);
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    workspaceFolders: [{ uri: URI.file(root).toString(), name: 'bench' }],
    initializationOptions: { views: true },
    capabilities: { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } },
  });
  await connection.sendNotification('initialized', {});

  return {
    connection,
    notifications,
    memory: () => Number(run(root, ['ps', '-o', 'rss=', '-p', String(child.pid)]).stdout) / 1024,
    stop() {
      connection.dispose();
      child.kill();
    },
    /** Opens a file, and gives a function that types over a number after `marker` and times the answer. */
    async open(path, marker) {
      const uri = URI.file(join(root, path)).toString();
      const text = readFileSync(join(root, path), 'utf8');
      const before = text.slice(0, text.indexOf(marker) + marker.length).split('\n');
      const at = { line: before.length - 1, character: before.at(-1).length };
      let version = 1;
      let typed = '';
      await connection.sendNotification('textDocument/didOpen', {
        textDocument: { uri, languageId: 'jsonc', version, text },
      });
      await setTimeout(settleMs);
      return async () => {
        const key = `${uri} ${++version}`;
        const answered = new Promise(resolve => waiting.set(key, resolve));
        // Each text is new, so that no cache of earlier texts can answer.
        const range = { start: at, end: { ...at, character: at.character + typed.length } };
        // Its length changes too, so that all the rest of the file moves.
        typed = String(version).padStart(5 + (version % 2), '0');
        const began = performance.now();
        await connection.sendNotification('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ range, text: typed }],
        });
        await answered;
        waiting.delete(key);
        return performance.now() - began;
      };
    },
  };
}

export async function keystrokes(scratch) {
  const paths = monorepoPaths(2000);
  const root = repository(join(scratch, 'pack'), { ...sourceFiles(paths), [packPath]: perspectivePack(200) });
  edit(root, paths, 20);
  const trace = join(scratch, 'git-trace');
  const servers = [
    await start([cli, 'lsp', '--stdio'], root, { GIT_TRACE: trace }),
    await start([peer(scratch, 'json-server'), local('../../schemas/perspective-pack.schema.json')], root),
  ];
  const typists = await Promise.all(servers.map(server => server.open(packPath, '**/file100')));
  // The first unsaved edit makes the base's criteria matter, and they are read once.
  for (const type of typists) await type();
  await setTimeout(settleMs);
  const gitRuns = () => (existsSync(trace) ? readFileSync(trace, 'utf8').split('\n').length : 0);
  const earlier = gitRuns();

  const samples = [[], []];
  for (let key = 0; key < 300; key++) {
    for (const [index, type] of typists.entries()) {
      samples[index].push(await type());
      // A fast typist, who pauses after each word. Neither server is timed while the other tidies up.
      await setTimeout(key % 6 === 5 ? 250 : 35);
    }
  }
  for (const server of servers) server.stop();
  if (earlier === 0 || gitRuns() !== earlier) throw new Error('Typing started git, or git was not traced.');
  const [ours, baseline] = samples.map(values => percentile(values, 0.95));
  return [
    { work: 'keystroke to diagnostics, p95, 200 perspectives', ours, baseline, unit: 'ms', atMost: 1.2 },
  ];
}

export async function memory(scratch) {
  const skills = skillsIn(corpus()).slice(0, 500);
  const files = Object.fromEntries(
    skills.map(path => [`vendor/${path.replaceAll('\\', '/')}`, readFileSync(corpus(path), 'utf8')]),
  );
  const root = repository(join(scratch, 'many-skills'), files);
  const [server, empty] = [
    await start([cli, 'lsp', '--stdio'], root),
    await start([peer(scratch, 'empty-server')], root),
  ];
  const [path] = Object.keys(files);
  await empty.open(path, '\nname: ');
  const type = await server.open(path, '\nname: ');
  const afterEdits = async amount => {
    for (let key = 0; key < amount; key++) await type();
    const busy = server.memory();
    await setTimeout(restMs);
    return { busy, resting: server.memory() };
  };
  const [loaded, warm, edited] = [await afterEdits(0), await afterEdits(2500), await afterEdits(2500)];
  const baseline = empty.memory();
  server.stop();
  empty.stop();
  const row = (work, ours, against = baseline, atMost = 2.5) => ({
    work,
    ours,
    baseline: against,
    unit: 'MB',
    atMost,
  });
  return [
    row(`server memory at rest, ${skills.length} skills`, loaded.resting),
    row('the same after 5,000 edits', edited.resting),
    row('the same, against after 2,500', edited.resting, warm.resting, 1.05),
    row('server memory at the last of those edits', edited.busy),
  ];
}

export async function save(scratch) {
  const { root, paths } = largeRepository(scratch);
  const path = join(root, edit(root, paths, 100)[0]);
  const textDocument = { uri: URI.file(path).toString() };
  const server = await start([cli, 'lsp', '--stdio'], root);
  const notify = (method, params) => server.connection.sendNotification(method, params);
  const next = async name => (await once(server.notifications, `sluice/didChange${name}`))[0];
  const nextDigest = async () => (await next('Repositories')).repositories[0].preview.value.change.digest;
  // Related tests come last, so nothing is timed while the server is still at work.
  let [digest] = await Promise.all([nextDigest(), next('RelatedTests')]);
  let text = readFileSync(path, 'utf8');
  await notify('textDocument/didOpen', {
    textDocument: { ...textDocument, languageId: 'typescript', version: 1, text },
  });

  const samples = [[], []];
  for (let version = 2; version < 14; version++) {
    text += `export const value${version} = true;\n`;
    await notify('textDocument/didChange', {
      textDocument: { ...textDocument, version },
      contentChanges: [{ text }],
    });
    await setTimeout(700);
    samples[1].push(timed(() => git(root, 'status', '-uall')));

    const [before, finished] = [digest, next('RelatedTests')];
    writeFileSync(path, text);
    const began = performance.now();
    void notify('textDocument/didSave', { textDocument });
    // An editor's file watcher reports the same save a little later.
    const watched = setTimeout(100).then(() =>
      notify('workspace/didChangeWatchedFiles', { changes: [{ ...textDocument, type: 2 }] }),
    );
    while (digest === before) digest = await nextDigest();
    samples[0].push(performance.now() - began);
    await Promise.all([watched, finished]);
  }
  server.stop();
  const [ours, baseline] = samples.map(values => median(values.slice(1)));
  return [{ work: 'save to updated preview, 100 of 100,000 files', ours, baseline, unit: 'ms', atMost: 1.5 }];
}
