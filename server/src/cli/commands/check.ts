import { type Command, Option } from 'commander';
import type { ProblemReport } from '../../core/criteria/problem-report';
import { hasErrors } from '../../core/documents/problems';
import type { SkillProfile } from '../../core/model/criteria';
import type { Annotation } from '../../core/model/finding';
import { formatOption } from '../options';
import { type Session, exitCodes } from '../session';

interface CheckFlags {
  readonly profile?: SkillProfile;
  readonly fix?: true;
}

export function addCheck(program: Command, session: Session): void {
  program
    .command('check')
    .description('find mistakes in packs, skills and rules')
    .argument('[paths...]', 'files or folders (the whole repository by default)')
    .addOption(
      new Option('--profile <profile>', 'check every skill as this host would').choices([
        'river',
        'spec',
        'claude-code',
      ]),
    )
    .option('--fix', 'apply the fixes whose intent is clear')
    .addOption(formatOption('sarif', 'github', 'gitlab'))
    .action(async (paths: string[], options: CheckFlags) => {
      const { check } = await import('../../app/criteria/check');
      const { checkText } = await import('../text/problems');
      const report = await check(session.host, { ...options, directory: session.directory, paths });
      const annotations = (): Annotation[] => report.problems.map(annotationOf);
      if (!(await session.annotate(annotations, ['sluice']))) session.present(report, checkText);
      if (hasErrors(report.problems)) session.exitCode = exitCodes.errors;
    });
}

function annotationOf({ code, severity, message, file, ...region }: ProblemReport): Annotation {
  return { source: 'sluice', ruleId: code, level: severity, message, file, region };
}
