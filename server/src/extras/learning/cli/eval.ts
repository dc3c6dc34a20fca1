import { type Command, Option } from 'commander';
import { type HeadOptions, formatOption, targetRequestOf, wholeNumber, withHead } from '../../../cli/options';
import { reviewerOf, withReviewer } from '../../../cli/reviewer-options';
import { type Session, exitCodes } from '../../../cli/session';
import { type Style, plain } from '../../../cli/text/style';
import { table } from '../../../cli/text/table';
import { Refusal } from '../../../core/base/refusal';
import { count } from '../../../core/base/wording';
import type { ReviewerFlags } from '../../../core/review/reviewer-settings';
import type { EvalReport } from '../app/run-evals';

interface EvalFlags extends HeadOptions, ReviewerFlags {
  readonly repeat: number;
  readonly exportPromptfoo?: true;
}

export function addEval(program: Command, session: Session): void {
  withReviewer(
    withHead(program.command('eval').description('test the reviewer and the proposed rules on golden diffs')),
  )
    .argument('[cases...]', 'only these, by file name or path')
    .option('--repeat <n>', 'ask about each case this many times, to expose flaky ones', wholeNumber, 1)
    .addOption(
      new Option('--export-promptfoo', 'print a promptfoo config as JSON, and ask no model').conflicts(
        'repeat',
      ),
    )
    .addOption(formatOption())
    .action(async (names: string[], options: EvalFlags) => {
      const [{ exportPromptfoo }, { runEvals }, { openTarget }, workspace] = await Promise.all([
        import('../app/eval-briefs'),
        import('../app/run-evals'),
        import('../../../app/workspace/review-target'),
        session.exactWorkspace(),
      ]);
      const target = await openTarget(workspace, targetRequestOf(options));
      if (options.exportPromptfoo) {
        session.print(JSON.stringify(await exportPromptfoo(target, names), undefined, 2));
        return;
      }
      const reviewer = await reviewerOf(session, options, workspace.root);
      if (!reviewer)
        throw new Refusal(
          'no_reviewer',
          'Evals test a reviewer, and none is chosen. Pass --model or --reviewer-command.',
        );
      const onSend = (message: string): void => session.tell(plain(message));
      const report = await session.cancellable(signal =>
        runEvals(target, { reviewer, signal, onSend, names, repeat: options.repeat }),
      );
      session.present(report, evalText);
      const statuses = report.cases.map(({ status }) => status);
      if (statuses.some(status => status === 'failed' || status === 'flaky'))
        session.exitCode = exitCodes.errors;
      else if (statuses.some(status => status !== 'passed')) session.exitCode = exitCodes.unchecked;
    });
}

function evalText({ cases, run_id }: EvalReport, style: Style): string[] {
  const colours = {
    passed: style.green,
    failed: style.red,
    flaky: style.red,
    not_run: style.dim,
    could_not_run: style.yellow,
  };
  const rows = cases.map(({ status, passes, attempts, detail, ...each }) => [
    colours[status](status.replaceAll('_', ' ')),
    `${passes}/${attempts}`,
    plain(each.case),
    plain(detail),
  ]);
  const passed = cases.filter(({ status }) => status === 'passed').length;
  const recorded =
    run_id === null
      ? 'Nothing was recorded for the gate. For committed rules, add --base REF.'
      : `Recorded on run ${run_id}.`;
  return [...table(rows, ''), '', `${passed} of ${count(cases.length, 'case')} passed. ${recorded}`];
}
