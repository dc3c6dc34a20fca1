import type { Command } from 'commander';
import type { Reviewer } from '../app/ports/reviewer';
import type { ReviewerFlags } from '../core/review/reviewer-settings';
import type { Session } from './session';

export function withReviewer(command: Command): Command {
  return command
    .option('--model <provider/name>', 'the model that reviews (or SLUICE_MODEL)')
    .option('--base-url <url>', "the model's endpoint (or SLUICE_BASE_URL)")
    .option(
      '--reviewer-command <command>',
      'a command that reads the brief and prints a report (or SLUICE_REVIEWER_COMMAND)',
    );
}

/** The reviewer is the user's choice, from flags or the environment. No file in a repository has a say in it. */
export async function reviewerOf(
  { host }: Session,
  flags: ReviewerFlags,
  cwd: string,
): Promise<Reviewer | undefined> {
  const { reviewerSettings } = await import('../core/review/reviewer-settings');
  const settings = reviewerSettings(flags, host.env);
  return settings && host.reviewer(settings, cwd);
}
