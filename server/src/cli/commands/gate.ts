import { type Command, Option } from 'commander';
import type { GateReport } from '../../app/gate/gate';
import type { Decision } from '../../core/gate/reasons';
import { type HeadOptions, formatOption, scopeOf, withHead } from '../options';
import { type ExitCode, type Session, exitCodes } from '../session';

interface GateFlags extends HeadOptions {
  readonly hook?: true;
  readonly ci?: true;
  readonly allowEmpty?: true;
  readonly requireReview?: true;
  readonly jobFailed?: string;
  readonly verbose?: true;
}

export const decisionExitCodes: Readonly<Record<Decision, ExitCode>> = {
  allowed: exitCodes.fine,
  blocked: exitCodes.errors,
  unchecked: exitCodes.unchecked,
  needs_approval: exitCodes.waiting,
};

export function addGate(program: Command, session: Session): void {
  withHead(program.command('gate').description('decide whether this change may merge'))
    .addOption(
      new Option('--hook', 'for pre-commit: the staged change, and only what is fast').conflicts([
        'working',
        'base',
        'ci',
      ]),
    )
    .option(
      '--ci',
      'only report a verdict until the base has signers, since no approval can reach CI before then',
    )
    .option('--require-review', 'for CI that has a model: a change that it has not reviewed is unchecked')
    .option(
      '--job-failed <what>',
      'for CI: a result did not arrive, so the change is unchecked, with this as the reason',
    )
    .option('--allow-empty', 'allow a change with nothing in it under --base')
    .option('--verbose', 'give every reason its next step, and list all that was not proved')
    .addOption(formatOption())
    .action(async (options: GateFlags) => {
      const { gate } = await import('../../app/gate/gate');
      const { commitDecision } = await import('../../core/gate/reasons');
      const { gateText } = await import('../text/gate');
      const { gateAnswer, hookAnswer } = await import('../text/answer');
      const scope = options.hook ? ({ kind: 'staged' } as const) : scopeOf(options);
      const report = await gate(await session.exactWorkspace(), {
        scope,
        head: options.head,
        allowEmpty: options.allowEmpty,
        requireReview: options.requireReview,
        jobFailure: options.jobFailed,
      });
      if (options.hook) session.present(report, (_, style) => hookAnswer(report, style, options.verbose));
      else session.present(report, options.verbose ? gateText : gateAnswer);

      const decision = options.hook ? commitDecision(report.reasons) : report.decision;
      if (options.ci && isOnlyReported(report))
        session.tell(
          'The base has no signers yet, so this is only a report. "sluice init --signer" enrols one.',
        );
      else session.exitCode = decisionExitCodes[decision];
    });
}

/** What was not checked is never green. */
function isOnlyReported({ decision, reasons, signing_required }: GateReport): boolean {
  return (
    !signing_required && decision !== 'allowed' && reasons.every(reason => reason.decision !== 'unchecked')
  );
}
