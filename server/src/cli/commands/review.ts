import type { Command } from 'commander';
import type { ReviewReport, ReviewRequest } from '../../app/review/review';
import type { Workspace } from '../../app/workspace/workspace';
import { limits } from '../../core/base/limits';
import type { ReviewerFlags } from '../../core/review/reviewer-settings';
import { requireTerminal } from '../confirm';
import { type HeadOptions, formatOption, targetRequestOf, withHead } from '../options';
import { reportProgress } from '../progress';
import { reviewerOf, withReviewer } from '../reviewer-options';
import { type RunDetailOptions, runDetailsOf, withRunDetails } from '../run-details';
import { type ExitCode, type Session, exitCodes } from '../session';
import { plain } from '../text/style';
import { decisionExitCodes } from './gate';

interface ReviewFlags extends HeadOptions {
  readonly draft?: true;
  readonly verbose?: true;
}

const verboseOption = ['--verbose', 'list every step and check, and all that was not proved'] as const;

function withTarget(command: Command): Command {
  return withHead(command).option('--draft', "use the change's own rules, in a run that cannot be approved");
}

export function addReview(program: Command, session: Session): void {
  withReviewer(
    withRunDetails(
      withTarget(
        program.command('review').description('take a change from plan to findings, evidence and the gate'),
      ),
    ),
  )
    .option('--full', 'also send the files that the reviewer has covered before')
    .option('--skip-commands', 'run no scanner or test, as a job that holds secrets must not')
    .option('--plan <file>', 'submit this plan first')
    .option('--repair <step>', 'redo one step, and those that depend on it')
    .option(...verboseOption)
    .addOption(formatOption())
    .action(
      async (
        options: ReviewFlags &
          ReviewerFlags &
          RunDetailOptions & { full?: true; skipCommands?: true; plan?: string; repair?: string },
      ) => {
        const workspace = await session.exactWorkspace();
        const report = await run(session, workspace, options, {
          ...(await runDetailsOf(session, options)),
          reviewer: await reviewerOf(session, options, workspace.root),
          plan:
            options.plan === undefined
              ? undefined
              : await session.readInput(options.plan, limits.criteriaFileBytes),
          repair: options.repair,
          full: options.full,
          skipCommands: options.skipCommands,
        });
        const { reviewText } = await import('../text/review');
        const { reviewAnswer } = await import('../text/review-answer');
        session.present(report, options.verbose ? reviewText : reviewAnswer);
        // A draft can never be allowed, so only its steps have anything to say.
        const decided = report.draft ? exitCodes.fine : decisionExitCodes[report.decision];
        session.exitCode = decided === exitCodes.errors ? decided : (exitCodeOfSteps(report) ?? decided);
      },
    );
}

export function addVerify(program: Command, session: Session): void {
  withTarget(
    program.command('verify').description("run the change's commands and cases, and record the evidence"),
  )
    .argument('[ids...]', 'only these, even if they have passed')
    .option('--rerun', 'run failures again; needs a person at a terminal')
    .option(...verboseOption)
    .addOption(formatOption())
    .action(async (ids: string[], options: ReviewFlags & { rerun?: true }) => {
      if (options.rerun) requireTerminal('have a failure run again');
      const [{ currentPerson }, workspace] = await Promise.all([
        import('../../app/runs/person'),
        session.exactWorkspace(),
      ]);
      const report = await run(session, workspace, options, {
        reviewer: undefined,
        verifyOnly: true,
        only: ids.length > 0 ? ids : undefined,
        rerunBy: options.rerun && (await currentPerson(workspace.repository)),
      });
      const { reviewText } = await import('../text/review');
      const { verifyAnswer } = await import('../text/review-answer');
      session.present(report, options.verbose ? reviewText : verifyAnswer);
      session.exitCode = exitCodeOfSteps(report) ?? exitCodes.fine;
    });
}

async function run(
  session: Session,
  workspace: Workspace,
  options: ReviewFlags,
  request: Omit<ReviewRequest, 'signal'>,
): Promise<ReviewReport> {
  const { review } = await import('../../app/review/review');
  const progress = reportProgress(line => session.tell(plain(line)));
  return session
    .cancellable(signal =>
      review(workspace, { ...request, signal, ...targetRequestOf(options), ...progress.listeners }),
    )
    .finally(progress.stop);
}

function exitCodeOfSteps({ steps, stale }: ReviewReport): ExitCode | undefined {
  const has = (status: string): boolean => steps.some(step => step.status === status);
  if (has('failed')) return exitCodes.errors;
  if (has('waiting')) return exitCodes.waiting;
  return stale || has('unchecked') ? exitCodes.unchecked : undefined;
}
