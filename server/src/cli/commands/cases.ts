import type { Command } from 'commander';
import { type ScopeOptions, formatOption, scopeOf, wholeNumber, withScope } from '../options';
import { type Session, exitCodes } from '../session';
import { plain } from '../text/style';

export function addCases(program: Command, session: Session): Command {
  const cases = program.command('cases').description('list, run, generate and confirm case contracts');

  cases
    .command('list')
    .description('list the cases that load')
    .addOption(formatOption())
    .action(async () => {
      const [{ table }, criteria] = await Promise.all([
        import('../text/table'),
        (await session.workspace()).criteria(),
      ]);
      const listed = criteria.cases.map(({ id, title, file, hash, kind, draft }) => ({
        case_id: id,
        title,
        file,
        contract_hash: hash,
        kind,
        draft,
      }));
      session.present({ cases: listed }, () =>
        listed.length > 0
          ? table(
              listed.map(({ case_id, kind, draft, title }) => [
                plain(case_id),
                draft ? 'draft' : kind,
                plain(title),
              ]),
              '',
            )
          : ['No case loads. Add one in .sluice/cases/, or run "sluice check".'],
      );
    });

  withScope(cases.command('run').description('run cases; their commands go to a shell'))
    .argument('[ids...]', 'the cases to run (all by default)')
    .option('--timeout <seconds>', 'for each command (or QUALITY_PILOT_RUN_TIMEOUT_SEC)', wholeNumber)
    .addOption(formatOption())
    .action(async (ids: string[], options: ScopeOptions & { timeout?: number }) => {
      const [{ runCases }, { casesText }, workspace] = await Promise.all([
        import('../../app/verify/run-cases'),
        import('../text/review'),
        session.exactWorkspace(),
      ]);
      const inherited = Number.parseInt(session.host.env.QUALITY_PILOT_RUN_TIMEOUT_SEC ?? '', 10);
      const timeoutSeconds =
        options.timeout ?? (Number.isNaN(inherited) ? undefined : Math.min(Math.max(inherited, 1), 3600));
      const person = process.stdin.isTTY ? await workspace.repository.setting('user.email') : undefined;
      const onStart = (id: string): void => session.tell(plain(`Running ${id}`));
      const report = await session.cancellable(signal =>
        runCases(workspace, { ids, scope: scopeOf(options), signal, timeoutSeconds, person, onStart }),
      );
      session.present(report, casesText);

      const has = (status: string): boolean => report.results.some(result => result.status === status);
      if (has('FAIL') || report.problems.length > 0) session.exitCode = exitCodes.errors;
      else if (has('BLOCK') || report.results.some(({ stale }) => stale))
        session.exitCode = exitCodes.unchecked;
    });

  return cases;
}
