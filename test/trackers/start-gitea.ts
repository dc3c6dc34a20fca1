import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

const nobody = 65534;

function findGitea() {
  const tools = process.env.SLUICE_TOOLS ?? join(homedir(), '.cache', 'sluice-tools');
  const folders = [...process.env.PATH.split(delimiter), join(tools, 'bin')];
  const found = folders.map(folder => join(folder, 'gitea')).find(existsSync);
  if (!found) throw new Error(`These tests need gitea on the PATH, or run: .ci/install-tools ${tools}`);
  return found;
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

// Five items a page, so that a short list already needs paging. Actions are off until a repository asks.
const settings = (home, port) => `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = ${home}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 5
[indexer]
ISSUE_INDEXER_TYPE = db
[repository]
DEFAULT_REPO_UNITS = repo.code,repo.issues,repo.pulls,repo.wiki
[cron.update_checker]
ENABLED = false
[log]
logger.router.MODE =
`;

/** Vitest's global set-up: one real Gitea on loopback for the whole project, with two accounts. */
export default async function startGitea(project) {
  const home = mkdtempSync(join(tmpdir(), 'sluice-gitea-'));
  const [program, config, port] = [join(home, 'gitea'), join(home, 'app.ini'), await freePort()];
  // Gitea will not run as root, and another user cannot reach a program in root's home.
  const user = process.getuid?.() === 0 ? { uid: nobody, gid: nobody } : {};
  copyFileSync(findGitea(), program);
  writeFileSync(config, settings(home, port));
  if (user.uid) for (const path of [home, config]) chownSync(path, nobody, nobody);

  const options = { ...user, cwd: home, env: { PATH: process.env.PATH, HOME: home, USER: 'gitea' } };
  const place = ['--work-path', home, '--config', config];
  const gitea = (...args) => execFileSync(program, [...place, ...args], { ...options, encoding: 'utf8' });
  const account = name => {
    const details = ['--username', name, '--email', `${name}@example.test`, '--random-password'];
    const said = gitea(
      'admin',
      'user',
      'create',
      ...details,
      '--must-change-password=false',
      '--access-token',
    );
    return /\b[\da-f]{40}\b/.exec(said)[0];
  };
  gitea('migrate');
  const tokens = { maintainer: account('maintainer'), contributor: account('contributor') };

  const server = spawn(program, [...place, 'web'], { ...options, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  let log = '';
  await new Promise((resolve, reject) => {
    server.stdout.on('data', chunk => (log += chunk).includes('Starting new Web server') && resolve());
    exited.then(() => reject(new Error(`Gitea stopped.\n${log}`)));
  });
  server.stdout.removeAllListeners('data').resume();
  project.provide('gitea', { url: `http://127.0.0.1:${port}`, tokens });

  return async () => {
    server.kill('SIGKILL');
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
}
