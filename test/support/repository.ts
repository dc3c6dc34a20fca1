import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { onTestFinished } from 'vitest';
import { Workspace } from '../../server/src/app/workspace/workspace';
import { nodeHost } from '../../server/src/tables/host';

export const cli = fileURLToPath(new URL('../../dist/sluice.js', import.meta.url));
export const testHost = (env = {}) =>
  nodeHost(fileURLToPath(new URL('../../server/packs', import.meta.url)), { ...process.env, ...env });

/** File times advance in ticks of a few milliseconds. */
export const nextTick = () => sleep(20);

/** A folder that is removed when the test ends. */
export function temporaryFolder() {
  const path = realpathSync.native(mkdtempSync(join(tmpdir(), 'sluice-test-')));
  onTestFinished(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 }));
  return path;
}

/** A real folder, with git and the built command line to run in it. */
export class TestFolder {
  root;
  /** The build to run. */
  cli = cli;

  constructor(root = temporaryFolder()) {
    this.root = root;
  }

  path(relative) {
    return join(this.root, relative);
  }

  /** Writes text or bytes, an object as JSON, and removes a file for null. */
  write(files) {
    for (const [relative, content] of Object.entries(files)) {
      const path = this.path(relative);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path, { recursive: true });
      else if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(path, content);
      else writeFileSync(path, `${JSON.stringify(content, undefined, 2)}\n`);
    }
    return this;
  }

  read(relative) {
    return readFileSync(this.path(relative), 'utf8');
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe' }).trimEnd();
  }

  /** Writes these files, commits everything, and gives the commit's id. */
  commit(files = {}, message = 'Change') {
    this.write(files).git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Runs the command line. A last argument that is an object may give `env` and `input`. */
  async sluice(...args) {
    const { env, input = '' } = typeof args.at(-1) === 'object' ? args.pop() : {};
    const { exitCode, stdout, stderr } = await x(process.execPath, [this.cli, ...args], {
      stdin: input,
      nodePath: false,
      nodeOptions: { cwd: this.root, env: { NO_COLOR: '1', ...env } },
    });
    return { exitCode, stdout, stderr };
  }

  /** The same with `--format json`, parsed, and with the exit code beside the result's own keys. */
  async json(...args) {
    const options = typeof args.at(-1) === 'object' ? [args.pop()] : [];
    const { exitCode, stdout, stderr } = await this.sluice(...args, '--format', 'json', ...options);
    if (stdout === '') throw new Error(`sluice ${args.join(' ')} printed nothing. ${stderr}`);
    return { ...JSON.parse(stdout), exitCode };
  }

  /** A fresh workspace, to call use cases without starting a process. */
  workspace(env = {}) {
    return Workspace.open(testHost(env), this.root);
  }
}

/** A real repository on `main`. With `files`, they are its first commit. */
export function repository(files?, root?) {
  const folder = new TestFolder(root);
  folder.git('init', '--quiet', '--initial-branch=main');
  folder.git('config', 'user.name', 'Author');
  folder.git('config', 'user.email', 'author@example.test');
  if (files) folder.commit(files, 'Start');
  return folder;
}
