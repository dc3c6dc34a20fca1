// code-server is VS Code's own workbench and extension host, shown in a browser.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { atExit, temporaryFolder } from './cleanup.js';
import { writeUserSettings } from './project.js';

/** Start-up takes seconds on an idle machine and many times that on a busy one. */
export const startTimeout = 180_000;

function findChromium() {
  const path = process.env.PATH.split(delimiter)
    .flatMap(folder => ['chromium', 'chromium-browser', 'google-chrome'].map(name => join(folder, name)))
    .find(existsSync);
  if (!path) throw new Error('Chromium is not on PATH. Install it to use code-server.');
  return path;
}

function findCodeServer() {
  const prefix = process.env.SLUICE_CODE_SERVER;
  const entry = prefix && resolve(prefix, 'share/code-server/out/node/entry.js');
  if (!entry || !existsSync(entry)) {
    throw new Error('Set SLUICE_CODE_SERVER to the code-server folder that .ci/install-tools makes.');
  }
  // The launcher in bin/ joins its arguments into one, and runs whichever Node is on PATH.
  return {
    node: resolve(prefix, 'bin/node'),
    entry,
    builtIn: resolve(prefix, 'share/code-server/lib/vscode/extensions'),
  };
}

// These start in every window, have nothing to do with Sluice, and take much of its start-up time.
// Some also register code lenses, which turns every lens into inert text for a moment.
const unneeded =
  /^(typescript-language-features|emmet|github$|npm$|debug-|merge-conflict|ms-vscode\.|terminal-suggest|grunt|gulp|jake)/;

function linkNeededExtensions(builtIn, folder) {
  mkdirSync(folder);
  for (const name of readdirSync(builtIn))
    if (!unneeded.test(name)) symlinkSync(join(builtIn, name), join(folder, name), 'junction');
  return folder;
}

function originOf(child) {
  return new Promise((resolve, reject) => {
    let output = '';
    const fail = reason => reject(new Error(`code-server ${reason}.\n${output}`));
    setTimeout(fail, startTimeout, 'did not start in time').unref();
    child.on('error', reject).on('close', code => fail(`ended with code ${code}`));
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', chunk => {
        const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec((output += chunk))?.[1];
        if (origin) resolve(origin);
      });
    }
  });
}

function killGroup(child) {
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Starts a code-server and a browser that share no port or folder with any other. */
export async function startCodeServer({ vsix, trusted = true } = {}) {
  const { node, entry, builtIn } = findCodeServer();
  const executablePath = findChromium();
  const home = temporaryFolder();
  const userData = join(home.path, 'user');
  const args = [
    entry,
    `--config=${join(home.path, 'config.yaml')}`,
    `--user-data-dir=${userData}`,
    `--extensions-dir=${join(home.path, 'extensions')}`,
  ];
  // VSCODE_CLI keeps this PATH, where a login shell would otherwise be asked for one.
  const env = { ...process.env, EXTENSIONS_GALLERY: '{}', VSCODE_CLI: '1', XDG_DATA_HOME: home.path };
  if (vsix) execFileSync(node, [...args, '--install-extension', resolve(vsix)], { env, stdio: 'pipe' });

  const child = spawn(
    node,
    [
      ...args,
      `--builtin-extensions-dir=${linkNeededExtensions(builtIn, join(home.path, 'built-in'))}`,
      '--bind-addr=127.0.0.1:0',
      '--auth=none',
      '--disable-telemetry',
      '--disable-update-check',
      '--disable-proxy',
      // By default the extension host of a closed window waits three hours for it to come back.
      '--reconnection-grace-time=10',
      ...(trusted ? ['--disable-workspace-trust'] : []),
    ],
    { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] },
  );
  const kill = atExit(() => killGroup(child));
  // One profile for all pages, so that the workbench's code is fetched and compiled once.
  const launching = chromium.launchPersistentContext(join(home.path, 'browser'), {
    executablePath,
    viewport: { width: 1440, height: 900 },
    locale: 'en-US',
    permissions: ['clipboard-read', 'clipboard-write'],
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    timeout: startTimeout,
  });

  async function close() {
    kill();
    await launching.then(browser => browser.close()).finally(home.remove);
  }

  const [origin, browser] = await Promise.all([originOf(child), launching]).catch(async error => {
    await close();
    throw error;
  });

  /** A page with no memory of earlier ones. Settings belong to the server, so use one page at a time. */
  async function newPage(settings) {
    writeUserSettings(userData, settings);
    const page = await browser.newPage();
    const devTools = await browser.newCDPSession(page);
    await devTools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'indexeddb,local_storage' });
    page.setDefaultTimeout(60_000);
    page.setDefaultNavigationTimeout(startTimeout);
    return page;
  }

  return { origin, userData, newPage, close };
}
