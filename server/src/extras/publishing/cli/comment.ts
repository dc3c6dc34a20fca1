import type { Command } from 'commander';
import { type HeadOptions, formatOption, scopeOf, wholeNumber } from '../../../cli/options';
import { type Session, exitCodes } from '../../../cli/session';
import { withTracker } from '../../../cli/tracker-options';
import type { TrackerFlags } from '../../../core/model/tracker';

interface CommentFlags extends HeadOptions, TrackerFlags {
  readonly pr: number;
  readonly jobSummary?: string;
  readonly requireReview?: true;
  readonly jobFailed?: string;
  readonly dryRun?: true;
}

export function addComment(program: Command, session: Session): void {
  const command = program
    .command('comment')
    .description("show the findings and the gate's decision on a pull request")
    .requiredOption('--pr <number>', 'the pull request', wholeNumber)
    .option('--base <ref>', 'the branch that it would merge into (by default, "base" in the config)')
    .option('--head <ref>', 'judge this commit against the base, leaving the checkout alone');
  withTracker(command)
    .option('--job-summary <file>', 'add the summary to this file (by default, GITHUB_STEP_SUMMARY)')
    .option('--require-review', 'decide as "gate --require-review" does')
    .option('--job-failed <what>', 'decide as "gate --job-failed" does')
    .option('--dry-run', 'show the summary and the writes that are due, and post nothing')
    .addOption(formatOption())
    .action(async (options: CommentFlags) => {
      const { comment } = await import('../app/comment');
      const { isExpected } = await import('../core/obstacles');
      const { commentText } = await import('./publish-text');
      const { env } = session.host;
      const { pr, head, requireReview, dryRun, jobSummary = env.GITHUB_STEP_SUMMARY } = options;
      const settings = (await session.host.trackers()).settings(options, env);
      const workspace = await session.exactWorkspace();
      const report = await session.cancellable(signal =>
        comment(workspace, {
          ...{ pullRequest: pr, scope: scopeOf(options), head, requireReview, settings, dryRun, signal },
          jobFailure: options.jobFailed,
          jobSummary: jobSummary ? session.resolve(jobSummary) : undefined,
        }),
      );
      session.present(report, commentText);
      if (!report.reasons.every(isExpected)) session.exitCode = exitCodes.unchecked;
    });
}
