import type { Processes } from '../../app/ports/processes';
import type { Reviewer } from '../../app/ports/reviewer';
import { lazy } from '../../core/base/collections';
import type { ReviewerSettings } from '../../core/review/reviewer-settings';
import type { RequestOptions } from '../retry';
import { type CommandOptions, commandReviewer } from './command-reviewer';

/** Starts nothing and loads no model library until the first prompt. */
export function openReviewer(
  settings: ReviewerSettings,
  processes: Processes,
  options: CommandOptions & RequestOptions = {},
): Reviewer {
  if (settings.kind === 'command') return commandReviewer(settings, processes, options);
  const { provider, model, maxInputTokens } = settings;
  const load = lazy(async () => (await import('./http-completion')).httpCompletion(settings, options));
  return {
    // Only its own source can end a blocker, and stored runs know Ollama by this name.
    name: provider === 'ollama' ? 'openai-compatible' : provider,
    model,
    maxInputTokens,
    complete: async (...request) => (await load())(...request),
  };
}
