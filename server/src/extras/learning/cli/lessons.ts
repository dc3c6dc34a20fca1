import { type Command, Option } from 'commander';
import { formatOption } from '../../../cli/options';
import { type Session, exitCodes } from '../../../cli/session';
import { type Style, plain } from '../../../cli/text/style';
import { section, table } from '../../../cli/text/table';
import { count } from '../../../core/base/wording';
import { type Layer, layers, lessonsPath } from '../../../core/formats/lessons/lessons-file';
import type { LessonsReport } from '../app/lessons';

interface EscapeOptions {
  readonly caughtBy: Layer;
  readonly shouldHave: Layer;
  readonly rule?: string;
  readonly run?: string;
  readonly action?: string;
}

export function addLessons(program: Command, session: Session): void {
  const lessons = program.command('lessons').description('list and share lessons, and record escaped bugs');
  const load = (): Promise<typeof import('../app/lessons')> => import('../app/lessons');

  lessons
    .command('list', { isDefault: true })
    .description('group the lessons, and propose what to promote or purge')
    .addOption(formatOption())
    .action(async () => {
      const report = await (await load()).listLessons(await session.workspace());
      session.present(report, lessonsText);
      if (report.unread.length > 0) session.exitCode = exitCodes.unchecked;
    });

  lessons
    .command('share')
    .description(`copy lessons from this clone's runs into ${lessonsPath}`)
    .argument('[ids...]', 'only these')
    .addOption(formatOption())
    .action(async (ids: string[]) => {
      const report = await (await load()).shareLessons(await session.workspace(), ids);
      session.present(report, ({ shared }) => [
        shared.length > 0
          ? `Added ${count(shared.length, 'lesson')} to ${lessonsPath}. Read it, then commit it.`
          : 'There is nothing new to share.',
      ]);
    });

  lessons
    .command('escape')
    .description('record a bug that got past the layer that should have caught it')
    .argument('<summary>', 'what the bug was')
    .addOption(new Option('--caught-by <layer>', 'what found it').choices(layers).makeOptionMandatory())
    .addOption(
      new Option('--should-have <layer>', 'what should have found it').choices(layers).makeOptionMandatory(),
    )
    .option('--rule <id>', 'the rule or test pattern that missed it')
    .option('--run <id>', 'the run that let it through')
    .option('--action <text>', 'what to do next time')
    .addOption(formatOption())
    .action(async (summary: string, options: EscapeOptions) => {
      const request = { ...options, summary, caught_by: options.caughtBy, should_have: options.shouldHave };
      const report = await (await load()).recordEscape(await session.workspace(), request);
      session.present(report, () => [`Recorded in ${lessonsPath}. Commit it to share it.`]);
    });
}

function lessonsText({ groups, proposals, unread }: LessonsReport, style: Style): string[] {
  const verbs = { promote: 'Promote', purge_rule: 'Purge the rule', purge_lesson: 'Purge the lessons of' };
  const listed = groups.flatMap(({ rule, times, lessons }) => [
    `${style.bold(plain(rule))} (${count(times, 'time')})`,
    ...table(
      lessons.map(({ id, date, origin, observed, action }) => [
        id,
        plain(date),
        origin,
        plain(`${observed} ${action}`),
      ]),
    ),
  ]);
  const proposed = proposals.flatMap(({ kind, rule, reason, text }) => [
    plain(`  ${verbs[kind]} ${rule}. ${reason}`),
    ...(text === null ? [] : [plain(`    For the constitution: ${text}`)]),
  ]);
  return [
    ...(listed.length > 0
      ? listed
      : ['No lessons yet. They come from failed checks, confirmed findings and "sluice lessons escape".']),
    ...section('Proposals, for a person to act on:', proposed),
    ...section(
      style.yellow('Could not be read:'),
      unread.map(line => `  ${plain(line)}`),
    ),
  ];
}
