import type { Command } from 'commander';
import { count } from '../../core/base/wording';
import { type HeadOptions, formatOption, targetRequestOf, wholeNumber, withHead } from '../options';
import { type RunDetailOptions, requirementOf, withRequirement } from '../run-details';
import type { Session } from '../session';
import { plain } from '../text/style';

interface BriefFlags extends HeadOptions, Omit<RunDetailOptions, 'writerModel'> {
  readonly draft?: true;
  readonly full?: true;
  readonly maxTokens?: number;
  readonly part: number;
}

export function addBrief(program: Command, session: Session): void {
  withRequirement(withHead(program.command('brief').description('print what a reviewer is sent')))
    .option('--draft', "use the change's own rules")
    .option('--full', 'also show the files that a review of earlier bytes covered')
    .option('--max-tokens <n>', 'the most that one part may hold', wholeNumber)
    .option('--part <n>', 'which part of a split brief to print as text', wholeNumber, 1)
    .addOption(formatOption())
    .action(async (options: BriefFlags) => {
      const { briefOf, partOf, reportBrief } = await import('../../app/findings/brief');
      const { openTarget } = await import('../../app/workspace/review-target');
      const target = await openTarget(await session.exactWorkspace(), targetRequestOf(options));
      const brief = await briefOf(target, options.maxTokens, {
        full: options.full,
        requirement: (await requirementOf(session, options))?.text,
      });
      if (session.format === 'json') {
        session.printJson(reportBrief(target, brief));
        return;
      }
      const part = partOf(brief, options.part);
      // A model must get the diff exactly, but a terminal must not obey the escapes in it.
      session.print(process.stdout.isTTY ? part.prompt.split('\n').map(plain).join('\n') : part.prompt);
      const rest = brief.parts.length > 1 ? ' --part prints the others.' : '';
      session.tell(
        `Part ${options.part} of ${brief.parts.length}, id ${part.id}: ${count(part.files.length, 'file')}, about ${part.size.tokens} tokens.${rest}`,
      );
      if (brief.alreadyReviewed.length > 0)
        session.tell(
          `Left out as already reviewed: ${count(brief.alreadyReviewed.length, 'file')}, about ${brief.savedTokens} tokens. --full shows every file.`,
        );
    });
}
