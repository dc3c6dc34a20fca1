import * as vscode from 'vscode';
import {
  type RepositoryParams,
  type Scope,
  scopeChoicesRequest,
  setScopeRequest,
} from '../../../server/src/protocol';
import { type Sluice, command } from '../sluice';
import { withoutIcons } from '../views/finding-wording';
import { scopeLabel } from '../views/wording';

const { t } = vscode.l10n;
export const isSameScope = (left: Scope, right: Scope): boolean =>
  JSON.stringify(left) === JSON.stringify(right);

export function registerScopeCommand(sluice: Sluice): vscode.Disposable {
  const { server, repositories } = sluice;
  return command('sluice.chooseScope', async (given?: Partial<RepositoryParams>) => {
    const { root, scope: current } = await repositories.choose(given);
    const { configured, branches } = await server.request(scopeChoicesRequest, { root });

    const item = (scope: Scope, detail?: string): vscode.QuickPickItem & { scope?: Scope } => ({
      scope,
      label: withoutIcons(scopeLabel(scope)),
      description: [
        isSameScope(scope, current) && t('current'),
        isSameScope(scope, configured) && t('default'),
      ]
        .filter(Boolean)
        .join(', '),
      detail,
    });
    const refs = new Set([...(configured.kind === 'base' ? [configured.ref] : []), ...branches]);
    const picked = await vscode.window.showQuickPick(
      [
        item({ kind: 'working' }, t('Everything since the last commit, untracked files included')),
        item({ kind: 'staged' }, t('What the next commit will hold')),
        { label: t('As a pull request'), kind: vscode.QuickPickItemKind.Separator },
        ...[...refs].map(ref => item({ kind: 'base', ref })),
        { label: t('Changes since a tag or commit…') },
      ],
      { title: t('Which change should Sluice look at?') },
    );
    const chosen = picked && (picked.scope ?? (await askForRef()));
    if (chosen) await setScope(sluice, root, chosen);
  });
}

export async function setScope({ server }: Sluice, root: string, chosen: Scope): Promise<void> {
  const { configured } = await server.request(scopeChoicesRequest, { root });
  // Choosing the default forgets the choice, so that a later edit to the config applies.
  const scope = isSameScope(chosen, configured) ? undefined : chosen;
  await server.rememberScope(root, scope);
  await server.request(setScopeRequest, { root, scope });
}

async function askForRef(): Promise<Scope | undefined> {
  const ref = (
    await vscode.window.showInputBox({ prompt: t('A tag, a commit, or an expression such as HEAD~3') })
  )?.trim();
  return ref ? { kind: 'base', ref } : undefined;
}
