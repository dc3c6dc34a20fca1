import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, join, sep } from 'node:path';
import * as vscode from 'vscode';
import writeAtomically from 'write-file-atomic';
import {
  type HealthCheck,
  type RepositoryParams,
  doctorRequest,
  installHookRequest,
} from '../../../server/src/protocol';
import { cmdShim, shShim } from '../shims';
import { type Sluice, command, tell, unlinked } from '../sluice';

const onPathKey = 'onPath';

export function registerCommandLine(sluice: Sluice): vscode.Disposable {
  const { context, server, repositories } = sluice;
  const { globalState, environmentVariableCollection: terminals } = context;
  const folder = join(context.globalStorageUri.fsPath, 'bin');
  const addToPath = (): void => {
    terminals.description = vscode.l10n.t('Adds the `sluice` command.');
    // Last, so that a Sluice which the user installed comes first.
    terminals.append('PATH', delimiter + folder);
  };

  // The editor keeps the PATH for each workspace, and the choice is for all of them.
  if (globalState.get(onPathKey) === true) addToPath();
  else terminals.delete('PATH');
  if (existsSync(folder))
    writeShims(context, folder).catch((error: unknown) => server.log.error(String(error)));

  return vscode.Disposable.from(
    command('sluice.addToPath', async () => {
      await writeShims(context, folder);
      await globalState.update(onPathKey, true);
      addToPath();
      tell(vscode.l10n.t('New terminals have the "sluice" command.'));
    }),
    // The shims stay, since hooks may use them.
    command('sluice.removeFromPath', async () => {
      await globalState.update(onPathKey, undefined);
      terminals.delete('PATH');
      tell(vscode.l10n.t('Sluice no longer adds its command to new terminals.'));
    }),
    command('sluice.installHook', async (given?: Partial<RepositoryParams>) => {
      const { root } = await repositories.choose(given);
      const shim = vscode.Uri.file(await writeShims(context, folder)).toString();
      const { file, changed, notes } = await server.request(installHookRequest, { root, shim });
      const outcome = changed
        ? vscode.l10n.t('Added the gate to {0}.', file)
        : vscode.l10n.t('The gate is already in {0}.', file);
      tell([outcome, ...notes].join(' '));
    }),
    command('sluice.doctor', (given?: Partial<RepositoryParams>) => showHealth(sluice, given)),
  );
}

/** Points the shims at this version of the extension and the editor, and gives the path of the one for sh. */
async function writeShims(context: vscode.ExtensionContext, folder: string): Promise<string> {
  const shim = join(folder, 'sluice');
  const slashed = (path: string): string => path.replaceAll(sep, '/');
  const [node, script] = [process.execPath, context.asAbsolutePath('dist/sluice.js')];
  const files = [
    [shim, shShim({ node: slashed(node), script: slashed(script), shim: slashed(shim) })],
    [`${shim}.cmd`, cmdShim({ node, script })],
  ] as const;
  await mkdir(folder, { recursive: true });
  for (const [path, text] of files) {
    // Another window or a commit may be reading it.
    if ((await readFile(path, 'utf8').catch(() => '')) !== text)
      await writeAtomically(path, text, { mode: 0o755 });
  }
  return shim;
}

const icons: Readonly<Record<HealthCheck['status'], string>> = {
  ok: 'pass',
  not_set_up: 'circle-large-outline',
  warning: 'warning',
  failed: 'error',
};

async function showHealth(
  { server, repositories }: Sluice,
  given?: Partial<RepositoryParams>,
): Promise<void> {
  const folder =
    repositories.all.length > 0
      ? (await repositories.choose(given)).root
      : (vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir())).toString();
  const { health_status, checks } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: vscode.l10n.t('Checking the set-up') },
    () => server.request(doctorRequest, { folder }),
  );
  const titles = {
    HEALTHY: vscode.l10n.t('Sluice is healthy'),
    DEGRADED: vscode.l10n.t('Sluice works, with warnings'),
    UNHEALTHY: vscode.l10n.t('Sluice needs repair'),
  };
  const items = checks.map(check => ({
    check,
    label: `$(${icons[check.status]}) ${check.name}`,
    description: check.message,
    detail: check.fix ?? undefined,
  }));
  const options = {
    title: titles[health_status],
    placeHolder: vscode.l10n.t('Choose a row to read it in full'),
  };
  void vscode.window.showQuickPick(items, options).then(picked => picked && explain(picked.check, folder));
}

async function explain({ name, status, message, fix }: HealthCheck, root: string): Promise<void> {
  const actions = name === 'hook' && status !== 'ok' ? [vscode.l10n.t('Install Hook')] : [];
  const chosen = await vscode.window.showInformationMessage(unlinked(`${message} ${fix ?? ''}`), ...actions);
  if (chosen !== undefined) await vscode.commands.executeCommand('sluice.installHook', { root });
}
