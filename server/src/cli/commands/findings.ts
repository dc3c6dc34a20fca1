import { Argument, type Command } from 'commander';
import { type TriageState, triageStates } from '../../core/base/levels';
import { limits } from '../../core/base/limits';
import { count } from '../../core/base/wording';
import { type HeadOptions, commaList, formatOption, targetRequestOf, withHead } from '../options';
import { type Session, exitCodes } from '../session';
import { plain } from '../text/style';

type ImportOptions = HeadOptions & { readonly source?: string; readonly brief?: string[] };

export function addFindings(program: Command, session: Session): void {
  const findings = program
    .command('findings')
    .description('import, list and triage what reviewers and scanners found');

  withHead(findings.command('import').description('add a report to the run of this change'))
    .argument(
      '<file>',
      'the report of a reviewer or a scanner, or the output of a compiler ("-" reads standard input)',
    )
    .option('--source <name>', 'who wrote a report that does not say')
    .option('--brief <ids>', 'the parts of the brief that it answers, if it does not say', commaList)
    .addOption(formatOption())
    .action((file: string, options: ImportOptions) => importReport(session, file, options));

  withHead(findings.command('list').description('show the findings that stand, where the code is now'))
    .option('--verbose', 'show the whole message and reasoning of each')
    .addOption(formatOption('sarif', 'github', 'gitlab'))
    .action((options: HeadOptions & { verbose?: true }) => list(session, options));

  withHead(findings.command('triage').description('record a verdict on findings'))
    .argument('<ids>', 'ids of findings, separated by commas', commaList)
    .addArgument(new Argument('<state>', 'the verdict').choices(triageStates))
    .requiredOption('--reason <text>', 'why')
    .addOption(formatOption())
    .action(async (ids: string[], state: TriageState, options: HeadOptions & { reason: string }) => {
      const { triage } = await import('../../app/findings/triage');
      const { findingLines } = await import('../text/findings');
      const report = await triage(await session.exactWorkspace(), {
        ids,
        state,
        reason: options.reason,
        ...targetRequestOf(options),
      });
      session.present(report, (result, style) => findingLines(result.findings, style));
    });
}

async function importReport(session: Session, file: string, options: ImportOptions): Promise<void> {
  const { importFile } = await import('../../app/findings/import-findings');
  const { findingsText } = await import('../text/findings');
  // By default the heap may grow to four times what is live, which a large report makes hundreds of megabytes.
  (await import('node:v8')).setFlagsFromString('--heap-growing-percent=20');
  const request = {
    path: file === '-' ? undefined : session.resolve(file),
    source: options.source,
    briefIds: options.brief,
    ranIn: session.directory,
    ...targetRequestOf(options),
  };
  const report = await importFile(await session.exactWorkspace(), request, () =>
    session.readInput(file, limits.reportBytes),
  );
  session.present(report, ({ imported, ...listed }, style) => [
    imported.added
      ? `Imported ${count(imported.findings, 'finding')} (${imported.format}).`
      : 'This run already has that report.',
    ...(imported.other_commit === null
      ? []
      : [style.yellow(`The report is about another commit, ${plain(imported.other_commit)}.`)]),
    ...(imported.covers_nothing === null
      ? []
      : [style.yellow(`It counts as a review of no file. ${plain(imported.covers_nothing)}`)]),
    '',
    ...findingsText(listed, style),
  ]);
  if (report.imported.unfinished !== null) session.exitCode = exitCodes.unchecked;
}

async function list(session: Session, options: HeadOptions & { verbose?: true }): Promise<void> {
  const { takeInInbox } = await import('../../app/findings/inbox');
  const { listFindings } = await import('../../app/findings/list-findings');
  const { annotationOf } = await import('../../core/findings/finding-report');
  const { findingsText } = await import('../text/findings');
  const workspace = await session.exactWorkspace();
  const request = targetRequestOf(options);
  await takeInInbox(workspace, request);
  const { report, target } = await listFindings(workspace, request);
  const sources = report.sources.length > 0 ? report.sources : ['sluice'];
  const changed = target.change.files.find(({ status }) => status !== 'deleted')?.path;
  if (await session.annotate(() => report.findings.map(annotationOf), sources, changed)) {
    for (const line of report.unread) session.tell(plain(line));
  } else {
    session.present(report, (result, style) => findingsText(result, style, options.verbose));
  }
  if (report.unread.length > 0) session.exitCode = exitCodes.unchecked;
}
