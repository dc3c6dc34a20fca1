import { once } from 'node:events';
import type { CancellationToken, Connection } from 'vscode-languageserver/node';
import type { ModelReply, Reviewer } from '../app/ports/reviewer';
import type { Workspace } from '../app/workspace/workspace';
import { limits, megabytes } from '../core/base/limits';
import { reviewerSettings } from '../core/review/reviewer-settings';
import { type ReviewerChoice, completeRequest } from './messages/reviewing';

/** `token` is that of the review, so that cancelling it also cancels a question to the editor's model. */
export async function chosenReviewer(
  choice: ReviewerChoice,
  { host, root }: Workspace,
  connection: Connection,
  token: CancellationToken,
): Promise<Reviewer | undefined> {
  const { maxInputTokens } = choice;
  if (choice.kind === 'none') return undefined;
  if (choice.kind === 'editor') {
    const { model } = choice;
    return {
      name: 'editor',
      model,
      maxInputTokens,
      async complete(prompt, signal) {
        signal.throwIfAborted();
        // The client may never answer once it has cancelled, as when its consent dialog is open.
        const abandoned = once(signal, 'abort').then(() => Promise.reject(signal.reason as Error));
        const params = { model, prompt, maxLength: limits.replyBytes };
        const answer = connection.sendRequest(completeRequest, params, token).then(bounded, unavailable);
        return Promise.race([answer, abandoned]);
      },
    };
  }
  const { url, bypass = [] } = (choice.kind === 'http' ? choice.proxy : undefined) ?? {};
  const settings = reviewerSettings(
    choice.kind === 'http'
      ? { model: choice.model, baseUrl: choice.baseUrl }
      : { reviewerCommand: choice.command },
    {
      ...host.env,
      ...(url && { http_proxy: url, https_proxy: url }),
      ...(bypass.length > 0 && { no_proxy: bypass.join() }),
      // The command line's variables belong to the command line's reviewer, which may be another.
      SLUICE_BASE_URL: undefined,
      SLUICE_API_KEY: choice.kind === 'http' ? choice.key : undefined,
      SLUICE_MAX_INPUT_TOKENS: maxInputTokens?.toString(),
    },
    'Run "Sluice: Choose Reviewer…" to give the address and the key.',
  );
  return settings && host.reviewer(settings, root);
}

function bounded(reply: ModelReply): ModelReply {
  if (reply.kind === 'failed' || reply.text.length <= limits.replyBytes) return reply;
  const message = `The editor's model sent more than the ${megabytes(limits.replyBytes)} that a reply may hold. Review again, or choose another reviewer.`;
  return { kind: 'failed', failure: 'truncated', message };
}

function unavailable(error: unknown): ModelReply {
  const message = `The editor could not ask its model. Review again, or choose another reviewer. ${String(error)}`;
  return { kind: 'failed', failure: 'unavailable', message };
}
