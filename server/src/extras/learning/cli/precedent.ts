import { type Command, Option } from 'commander';
import { type ScopeOptions, formatOption, scopeOf, withScope } from '../../../cli/options';
import type { Session } from '../../../cli/session';
import { plain } from '../../../cli/text/style';
import type { PrecedentRequest } from '../app/record-precedent';

type PrecedentFlags = ScopeOptions & Omit<PrecedentRequest, 'finding'> & { readonly dryRun?: true };

export function addPrecedent(program: Command, session: Session): void {
  withScope(
    program
      .command('precedent')
      .description('turn a decision on a finding into a precedent and an eval case'),
  )
    .argument('<finding>', "the finding's id")
    .requiredOption(
      '--topic <topic>',
      'a prefix such as SEC for a new precedent, or the id of one to replace',
    )
    .requiredOption('--decision <text>', 'what a reviewer should do with such code')
    .option('--procedure <text>', 'how a reviewer tells that the decision applies')
    .option('--title <text>', "its heading (the decision's first sentence by default)")
    .addOption(
      new Option('--verdict <verdict>', 'whether such code may merge (from the triage by default)').choices([
        'allow',
        'reject',
      ]),
    )
    .option('--reason <text>', 'why, for people only (from the triage by default)')
    .option('--dry-run', 'print the edit as a diff, and write nothing')
    .addOption(formatOption())
    .action(async (finding: string, options: PrecedentFlags) => {
      const [{ draftPrecedent, textAfter, writePrecedent }, { unifiedDiff }, workspace] = await Promise.all([
        import('../app/record-precedent'),
        import('../../../core/formats/diff/unified-diff'),
        session.exactWorkspace(),
      ]);
      const draft = await draftPrecedent(workspace, { ...options, finding, scope: scopeOf(options) });
      if (!options.dryRun) await writePrecedent(workspace, draft);
      const files = draft.files.map(file => {
        const status = file.before === undefined ? 'added' : 'modified';
        const made = unifiedDiff({ path: file.path, status }, file.before ?? '', textAfter(file));
        return { path: file.path, status, diff: 'diff' in made ? made.diff : '' };
      });
      const report = { id: draft.id, written: !options.dryRun, files, no_eval_case: draft.noCase ?? null };
      session.present(report, ({ id, written }, style) =>
        written
          ? [
              ...files.map(({ path, status }) => `${style.green(status.padEnd(8))}  ${plain(path)}`),
              '',
              `${id} applies once it is merged. Run "sluice eval" to see how the reviewer takes it.`,
            ]
          : files.flatMap(({ diff }) =>
              diff
                .split('\n')
                .slice(0, -1)
                .map(line => line.split('\t').map(plain).join('\t')),
            ),
      );
      if (draft.noCase !== undefined) session.tell(plain(`No eval case: ${draft.noCase}`));
    });
}
