import { type Command, Option } from 'commander';
import { agrees, requireTerminal } from '../../../cli/confirm';
import { formatOption, wholeNumber } from '../../../cli/options';
import type { Session } from '../../../cli/session';
import { Refusal } from '../../../core/base/refusal';
import type { Mode } from '../app/generate';
import { defaultDraftCount } from '../core/candidate';

interface GenerateOptions {
  readonly init?: true;
  readonly growing?: true;
  readonly issue?: number;
  readonly count?: number;
  readonly dryRun?: true;
}

function modeOf({ init, growing, issue }: GenerateOptions): Mode {
  if (issue !== undefined) return { mode: 'issue', issue };
  if (init ?? growing) return { mode: init ? 'init' : 'growing' };
  throw new Refusal('usage', 'Say what to generate from: --init, --growing or --issue N.');
}

export function addCaseDrafting(cases: Command, session: Session): void {
  cases
    .command('generate')
    .description('write draft cases; nothing runs, and no file is replaced')
    .addOption(
      new Option('--init', "from the repository's entry points and scripts").conflicts(['growing', 'issue']),
    )
    .addOption(
      new Option('--growing', 'from new commits, issues with no case, and failures').conflicts('issue'),
    )
    .option('--issue <number>', "from a synced issue's fenced commands", wholeNumber)
    .option('--count <number>', `the most drafts to write (${defaultDraftCount} for --growing)`, wholeNumber)
    .option('--dry-run', 'show the drafts, and write nothing')
    .addOption(formatOption())
    .action(async (options: GenerateOptions) => {
      const mode = modeOf(options);
      const [{ generateCases }, { generateText }, workspace] = await Promise.all([
        import('../app/generate'),
        import('./drafts-text'),
        session.workspace(),
      ]);
      const count = options.count ?? (options.growing ? defaultDraftCount : Infinity);
      const report = await generateCases(workspace, { ...mode, count, dryRun: options.dryRun ?? false });
      session.present(report, generateText);
    });

  cases
    .command('confirm')
    .description("read a draft's commands, and let them run")
    .argument('<id>', 'the draft')
    .addOption(formatOption())
    .action(async (id: string) => {
      requireTerminal('confirm a case');
      const [{ confirmCase }, { confirmedText, draftText }, workspace] = await Promise.all([
        import('../app/confirm-case'),
        import('./drafts-text'),
        session.workspace(),
      ]);
      const report = await confirmCase(workspace, id, async contract => {
        session.tell(...draftText(contract, session.style));
        return agrees('Let these commands run in a shell?');
      });
      session.present(report, confirmedText);
    });
}
