import { extname } from 'node:path';
import { type Command, Option } from 'commander';
import { type Session, exitCodes } from '../../../cli/session';
import { plain } from '../../../cli/text/style';
import { digestOfText } from '../../../core/base/digest';
import { limits } from '../../../core/base/limits';
import { Refusal } from '../../../core/base/refusal';
import type { Topic } from '../app/report';
import { sinceOption } from './stats';

interface ReportFlags {
  readonly trend?: true;
  readonly since?: string;
  readonly packs?: true;
  readonly output?: string;
  readonly check?: string;
  readonly format?: string;
}

const formatsByEnding: Readonly<Record<string, string>> = {
  '.html': 'html',
  '.htm': 'html',
  '.json': 'json',
  '.txt': 'text',
};
const formatOfFile = (path = ''): string => formatsByEnding[extname(path).toLowerCase()] ?? 'markdown';

export function addReport(program: Command, session: Session): void {
  program
    .command('report')
    .description('write up a run, the trend or the packs')
    .argument('[run]', "by default the present change's run, else the branch's latest")
    .option('--trend', 'the statistics, week by week')
    .addOption(sinceOption().implies({ trend: true }))
    .addOption(new Option('--packs', 'the packs in force').conflicts(['trend', 'since']))
    .option('--output <file>', 'write it to <file>')
    .addOption(
      new Option('--check <file>', 'with --packs, exit 1 if <file> is out of date').conflicts('output'),
    )
    .addOption(
      new Option('--format <format>', "by default the file's ending decides, else markdown").choices([
        'markdown',
        'html',
        'json',
        'text',
      ]),
    )
    .action(async (run: string | undefined, options: ReportFlags) => {
      const topic = topicOf(run, options);
      const { output, check, format } = options;
      const [{ report }, { renderReport }, workspace] = await Promise.all([
        import('../app/report'),
        import('./report-text'),
        topic.kind === 'run' ? session.exactWorkspace() : session.workspace(),
      ]);
      const made = await report(workspace, topic);
      if (check !== undefined) {
        // With --check, text and json say how to print the verdict.
        const saved = format === 'markdown' || format === 'html' ? format : formatOfFile(check);
        await checkFile(session, check, `${renderReport(made, saved)}\n`);
      } else if (output === undefined) session.print(renderReport(made, format ?? 'markdown', session.style));
      else {
        await session.host.disk.replace(
          session.resolve(output),
          `${renderReport(made, format ?? formatOfFile(output))}\n`,
        );
        session.tell(`Wrote ${plain(output)}.`);
      }
    });
}

function topicOf(run: string | undefined, { trend, since, packs, check }: ReportFlags): Topic {
  if (run !== undefined && (trend ?? packs))
    throw new Refusal('usage', 'A report is about a run, the trend or the packs. Name only one of them.');
  if (check !== undefined && !packs)
    throw new Refusal('usage', '--check is for the page of the packs. Add --packs.');
  return packs ? { kind: 'packs' } : trend ? { kind: 'trend', since } : { kind: 'run', run };
}

async function checkFile(session: Session, file: string, expected: string): Promise<void> {
  const { disk } = session.host;
  const path = session.resolve(file);
  const saved = (await disk.inspect(path)) && (await disk.readText(path, limits.reportBytes));
  const isFresh = saved !== undefined && digestOfText(saved) === digestOfText(expected);
  const name = plain(file);
  session.present({ file, up_to_date: isFresh }, () => [
    isFresh
      ? `${name} is up to date.`
      : `${name} ${saved === undefined ? 'does not exist' : 'is out of date'}. Run: sluice report --packs --output ${/\s/.test(name) ? `"${name}"` : name}`,
  ]);
  if (!isFresh) session.exitCode = exitCodes.errors;
}
