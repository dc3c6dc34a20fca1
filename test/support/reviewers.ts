import { briefOf } from '../../server/src/app/findings/brief';
import { review as runReview } from '../../server/src/app/review/review';
import { openTarget } from '../../server/src/app/workspace/review-target';

/** Reviews with a model that gives these replies in turn, and then the last one again. Null is no reply at all. */
export async function reviewWith(repo, replies, { maxInputTokens, now, as = {}, ...request } = {}) {
  const prompts = [];
  const workspace = await repo.exact();
  if (now) workspace.host.now = now;
  const reviewer = {
    name: 'second-reader',
    model: 'test-model',
    maxInputTokens,
    ...as,
    async complete(prompt) {
      const turn = replies[Math.min(prompts.push(prompt), replies.length) - 1];
      const reply = typeof turn === 'function' ? turn(prompt) : turn;
      if (reply === null) return { kind: 'failed', failure: 'unavailable', message: 'Nobody answered.' };
      return { kind: 'replied', text: typeof reply === 'string' ? reply : JSON.stringify(reply), usage: {} };
    },
  };
  const signal = new AbortController().signal;
  return {
    ...(await runReview(workspace, { signal, ...request, reviewer: replies.length ? reviewer : undefined })),
    prompts,
  };
}

export async function briefParts(repo, { scope, maxTokens, ...options } = {}) {
  return (await briefOf(await openTarget(await repo.exact(), { scope }), maxTokens, options)).parts;
}
