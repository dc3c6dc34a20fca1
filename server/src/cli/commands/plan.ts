import type { Command } from 'commander';
import type { ReviewTarget } from '../../app/workspace/review-target';
import { limits } from '../../core/base/limits';
import { count } from '../../core/base/wording';
import { type ScopeOptions, formatOption, scopeOf, withScope } from '../options';
import { type Session, exitCodes } from '../session';
import { plain } from '../text/style';

async function targetOf(session: Session, options: ScopeOptions): Promise<ReviewTarget> {
  const { openTarget } = await import('../../app/workspace/review-target');
  return openTarget(await session.exactWorkspace(), { scope: scopeOf(options) });
}

export function addPlan(program: Command, session: Session): void {
  withScope(program.command('plan').description('show the plan of this change, or submit one'))
    .argument('[file]', 'a plan to submit, even before any code exists ("-" reads standard input)')
    .addOption(formatOption())
    .action(async (file: string | undefined, options: ScopeOptions) => {
      const [{ showPlan, submitPlan }, { describePlan }, { bulleted }, target] = await Promise.all([
        import('../../app/review/submit'),
        import('../../core/review/plan'),
        import('../text/gate'),
        targetOf(session, options),
      ]);
      const report =
        file === undefined
          ? await showPlan(target)
          : await submitPlan(target, await session.readInput(file, limits.criteriaFileBytes));
      session.present(report, ({ plan, waits_for, next_step }, style) => [
        ...describePlan(plan).map(plain),
        ...bulleted('Waiting for a person', waits_for, style),
        ...(next_step === null ? [] : [`    ${style.cyan(next_step)}`]),
      ]);
      if (report.waits_for.length > 0) session.exitCode = exitCodes.waiting;
    });
}

export function addTestDesign(program: Command, session: Session): void {
  withScope(program.command('test-design').description('submit a design for the selected test patterns'))
    .argument('<file>', 'the test designer contract ("-" reads standard input)')
    .addOption(formatOption())
    .action(async (file: string, options: ScopeOptions) => {
      const [{ submitTestDesign }, { bulleted }, target] = await Promise.all([
        import('../../app/review/submit'),
        import('../text/gate'),
        targetOf(session, options),
      ]);
      const report = await submitTestDesign(target, await session.readInput(file, limits.criteriaFileBytes));
      session.present(report, ({ run_id, tests, unproven_scope }, style) => [
        `Recorded a design of ${count(tests, 'test')} in run ${run_id}.`,
        ...bulleted('Not proved', unproven_scope, style),
      ]);
    });
}
