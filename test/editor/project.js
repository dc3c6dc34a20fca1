import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import { temporaryFolder } from './cleanup.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const cli = join(root, 'dist/sluice.js');
export const outputFolder = join(root, '.vscode-test');

// Git in tests, and in the editors that they start, sees neither the developer's settings nor a hook's repository.
for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) delete process.env[name];
Object.assign(process.env, {
  GIT_CONFIG_GLOBAL: process.platform === 'win32' ? 'NUL' : devNull,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Author',
  GIT_AUTHOR_EMAIL: 'author@example.test',
  GIT_COMMITTER_NAME: 'Author',
  GIT_COMMITTER_EMAIL: 'author@example.test',
});

/** Makes the repository of `sluice demo` in a temporary folder. */
export function createSample() {
  const parent = temporaryFolder();
  const path = join(parent.path, 'sample');
  execFileSync(process.execPath, [cli, 'demo', path], { stdio: 'pipe' });
  return { path, remove: parent.remove };
}

export async function packageExtension() {
  const { exitCode, stdout, stderr } = await x('npm', ['run', 'package'], { nodeOptions: { cwd: root } });
  if (exitCode !== 0) throw new Error(`The extension could not be packaged.\n${stdout}${stderr}`);
  return join(root, 'sluice.vsix');
}

const quietSettings = {
  'chat.disableAIFeatures': true,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  // A browser workbench saves by itself, which would hide every fault with unsaved text.
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'git.openRepositoryInParentFolders': 'always',
  'json.schemaDownload.enable': false,
  'security.workspace.trust.startupPrompt': 'always',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'window.dialogStyle': 'custom',
  // A view or an editor that takes the focus late would close the palette.
  'workbench.quickOpen.closeOnFocusLost': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
};

export function writeUserSettings(userData, settings = {}) {
  const own = Object.entries(settings).filter(([key]) => key.startsWith('sluice.'));
  // Sluice's settings are the machine's, which a browser workbench keeps apart from the user's.
  const files = { User: { ...quietSettings, ...settings }, Machine: Object.fromEntries(own) };
  for (const [folder, values] of Object.entries(files)) {
    mkdirSync(join(userData, folder), { recursive: true });
    writeFileSync(join(userData, folder, 'settings.json'), JSON.stringify(values));
  }
}
