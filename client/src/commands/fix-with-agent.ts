import * as vscode from 'vscode';
import { type FixPromptParams, fixPromptRequest } from '../../../server/src/protocol';
import type { FindingList } from '../finding-list';
import { type Sluice, tell } from '../sluice';
import { headlineOf, withoutIcons } from '../views/finding-wording';

const { t } = vscode.l10n;
const openChat = 'workbench.action.chat.open';

/** Gives the server's prompt to the user, who reads it and sends it. */
export async function fixWithAgent({ server }: Sluice, params: FixPromptParams): Promise<void> {
  const prompt = await server.request(fixPromptRequest, params);
  if (await usesChat()) {
    await vscode.commands.executeCommand(openChat, { query: prompt, isPartialQuery: true, mode: 'agent' });
    // A notification would cover the chat's input.
    vscode.window.setStatusBarMessage(t('The prompt is in Chat. Read it, then send it.'), 10_000);
  } else {
    await vscode.env.clipboard.writeText(prompt);
    tell(t('Copied the prompt. Paste it into your coding agent.'));
  }
}

async function usesChat(): Promise<boolean> {
  const settings = vscode.workspace.getConfiguration();
  // The command stays when the chat is turned off, and then does nothing.
  if (settings.get('sluice.fixPrompt') === 'clipboard' || settings.get('chat.disableAIFeatures'))
    return false;
  return (await vscode.commands.getCommands(true)).includes(openChat);
}

/** A quick fix on the squiggle of each finding. */
export function registerFixActions(findings: FindingList): vscode.Disposable {
  const kind = vscode.CodeActionKind.QuickFix;
  const provideCodeActions = (
    { uri }: vscode.TextDocument,
    selection: vscode.Range,
    { diagnostics }: vscode.CodeActionContext,
  ): vscode.CodeAction[] =>
    findings.all.flatMap(finding => {
      const { root, id, source, message, dismissed, range = new vscode.Range(0, 0, 0, 0) } = finding;
      const own = diagnostics.filter(each => each.source === source && each.message.includes(message));
      if (own.length === 0 || dismissed || finding.uri?.toString() !== uri.toString()) return [];
      if (!range.intersection(selection)) return [];
      const title = t('Fix with Agent: {0}', withoutIcons(headlineOf(finding)));
      const command = { title, command: 'sluice.fixWithAgent', arguments: [{ root, subject: id }] };
      return Object.assign(new vscode.CodeAction(title, kind), { diagnostics: own, command });
    });
  return vscode.languages.registerCodeActionsProvider(
    { scheme: 'file' },
    { provideCodeActions },
    { providedCodeActionKinds: [kind] },
  );
}
