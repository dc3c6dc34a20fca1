import type { Processes } from '../../app/ports/processes';
import type { Reviewer } from '../../app/ports/reviewer';
import type { ReviewerSettings } from '../../core/review/reviewer-settings';
import type { RequestOptions } from '../retry';
import { type CommandOptions, commandReviewer } from './command-reviewer';
import { httpReviewer } from './http-reviewer';

/** Starts nothing and loads no model library until the first prompt. */
export function openReviewer(
  settings: ReviewerSettings,
  processes: Processes,
  options: CommandOptions & RequestOptions = {},
): Reviewer {
  return settings.kind === 'command'
    ? commandReviewer(settings, processes, options)
    : httpReviewer(settings, options);
}
