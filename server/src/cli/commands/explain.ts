import type { Command } from 'commander';
import type { Explanation } from '../../app/criteria/explain';
import { hasErrors } from '../../core/documents/problems';
import {
  type RiverFilterOptions,
  type ScopeOptions,
  formatOption,
  scopeOf,
  withRiverFilter,
  withScope,
} from '../options';
import { type ExitCode, type Session, exitCodes } from '../session';

interface ExplainFlags extends ScopeOptions, RiverFilterOptions {}

export function addExplain(program: Command, session: Session): void {
  withRiverFilter(
    withScope(program.command('explain').description('show what a rule does, or which rules a file meets')),
  )
    .argument('<rule|path>', 'the id of a rule, test pattern or change class, or a file, existing or not')
    .addOption(formatOption())
    .action(async (subject: string, options: ExplainFlags) => {
      const [{ explain }, { explanationText }, workspace] = await Promise.all([
        import('../../app/criteria/explain'),
        import('../text/explain'),
        session.workspace(),
      ]);
      const explanation = await explain(workspace, {
        subject,
        absolute: session.resolve(subject),
        scope: scopeOf(options),
        phase: options.phase,
        contexts: options.context,
      });
      session.present(explanation, explanationText);
      session.exitCode = exitCodeOf(explanation);
    });
}

function exitCodeOf(explanation: Explanation): ExitCode {
  if (explanation.subject === 'path')
    return hasErrors(explanation.problems) ? exitCodes.errors : exitCodes.fine;
  const { definitions } = explanation;
  if (definitions.some(({ change }) => change.applies === null)) return exitCodes.unchecked;
  return definitions.some(({ problems }) => hasErrors(problems)) ? exitCodes.errors : exitCodes.fine;
}
