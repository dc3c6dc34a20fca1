import { type Style, plain } from '../../../cli/text/style';
import { section, table } from '../../../cli/text/table';
import { count } from '../../../core/base/wording';
import type { CaseContract } from '../../../core/model/case';
import type { ConfirmReport } from '../app/confirm-case';
import type { DraftReport } from '../app/draft-files';
import type { GenerateReport } from '../app/generate';
import { hazardOf } from '../core/hazards';

/** Each line on its own, since to a shell a line end is not a space. */
function commandLines(command: string, indent: string): string[] {
  return command.split('\n').map((line, index) => `${indent}${index === 0 ? '$' : '>'} ${plain(line)}`);
}

export function draftLines(drafts: readonly DraftReport[]): string[] {
  return drafts.flatMap(({ case_id, title, commands }) => [
    `  ${case_id}  ${plain(title)}`,
    ...commands.flatMap(command => commandLines(command, '    ')),
  ]);
}

export function generateText(report: GenerateReport, style: Style): string[] {
  const { drafts, left_out, deferred, dry_run, notice } = report;
  const folder = plain(drafts[0]?.file.replace(/[^/]+$/, '') ?? '');
  const heading = `${dry_run ? 'Would write' : 'Wrote'} ${count(drafts.length, 'draft')} in ${folder}`;
  const advice = 'A draft does not run. Add assertions to it, read it, then run: sluice cases confirm ID';
  return [
    drafts.length > 0 ? style.bold(heading) : 'Found nothing new to draft.',
    ...draftLines(drafts),
    ...(deferred > 0 ? [`  and ${deferred} more to come: generate again, or raise --count`] : []),
    ...section(
      style.bold('Left out'),
      table(left_out.map(({ subject, message }) => [plain(subject), plain(message)])),
    ),
    ...(notice === null ? [] : ['', advice, notice]),
  ];
}

/** What a person reads before they confirm. */
export function draftText({ id, title, file, commands, requires }: CaseContract, style: Style): string[] {
  const isProbe = commands.some(({ assertions }) => assertions.every(({ type }) => type === 'exit_code'));
  return [
    style.bold(plain(`${id}  ${title}`)),
    plain(file),
    '',
    ...commands.flatMap(({ run }) => {
      const hazard = hazardOf(run);
      return [
        ...commandLines(run, '  '),
        ...(hazard ? [style.yellow(`    Take care. ${hazard.message}`)] : []),
      ];
    }),
    '',
    ...(requires.env.length > 0 ? [style.yellow(`They are given ${requires.env.join(', ')}.`)] : []),
    ...(isProbe ? ['A command checks only its exit code, so the case will be HOLD.'] : []),
  ];
}

export function confirmedText({ case_id, notice }: ConfirmReport): string[] {
  return [plain(`Confirmed. To run it: sluice cases run ${case_id}`), notice];
}
