import * as vscode from 'vscode';
import type { CompleteParams, ModelReply } from '../../server/src/protocol';

const { t } = vscode.l10n;

export const nameOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** Exactly the model that was chosen. A near one would be a silent switch. */
export async function findModel(name: string): Promise<vscode.LanguageModelChat | undefined> {
  const [vendor] = name.split('/');
  return (await vscode.lm.selectChatModels({ vendor })).find(model => nameOf(model) === name);
}

/** Answers the server's question with one of the editor's own models. */
export async function complete(
  { model: name, prompt, maxLength }: CompleteParams,
  token: vscode.CancellationToken,
): Promise<ModelReply> {
  const request = new vscode.CancellationTokenSource();
  const link = token.onCancellationRequested(() => request.cancel());
  try {
    const model = await findModel(name);
    if (!model) throw vscode.LanguageModelError.NotFound();
    const justification = t(
      'Sluice sends your change and its review rules, with secrets masked, for review.',
    );
    const messages = [vscode.LanguageModelChatMessage.User(prompt)];
    // No temperature is set, since VS Code does not say which of its models reason.
    const response = await model.sendRequest(messages, { justification }, request.token);
    let text = '';
    for await (const fragment of response.text) {
      text += fragment;
      if (text.length > maxLength) break;
    }
    // A provider may end a cancelled stream as though it were complete.
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    return { kind: 'replied', text, usage: {} };
  } catch (error) {
    return { kind: 'failed', ...failureOf(name, error) };
  } finally {
    // This stops a model that is still writing.
    request.cancel();
    link.dispose();
  }
}

type Failed = Extract<ModelReply, { kind: 'failed' }>;

function failureOf(name: string, error: unknown): Pick<Failed, 'failure' | 'message'> {
  switch (error instanceof vscode.LanguageModelError && error.code) {
    case 'NoPermissions':
      return {
        failure: 'unauthorized',
        message: t(
          'Sluice may not use {0}. Allow it in the Accounts menu, or choose another reviewer.',
          name,
        ),
      };
    case 'NotFound':
      return {
        failure: 'unavailable',
        message: t('{0} is not available. Sign in to its provider, or choose another reviewer.', name),
      };
    case 'Blocked':
      return {
        failure: 'rate-limited',
        message: t('{0} refused, as when a quota is used up. Try later, or choose another reviewer.', name),
      };
    default:
      return {
        failure: 'unavailable',
        message: t('{0} failed. Review again, or choose another reviewer. {1}', name, String(error)),
      };
  }
}
