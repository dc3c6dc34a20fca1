import * as vscode from 'vscode';
import {
  type DiffParams,
  type Reading,
  openDiffCommand,
  presentRunRequest,
} from '../../../server/src/protocol';
import { type Sluice, command, tell, unlinked } from '../sluice';
import type { ViewedFiles } from '../viewed-files';
import { withoutIcons } from '../views/finding-wording';
import type { RunDiffs } from '../views/run-diffs';

const { t } = vscode.l10n;
const { executeCommand } = vscode.commands;

/** A run's id, its row, or the URI of a diff's editor. With no run, the present change is meant. */
type ReadArgument = string | vscode.Uri | { readonly root?: string; readonly subject?: string } | undefined;

export function registerReadingCommands(
  { server, repositories }: Sluice,
  diffs: RunDiffs,
  viewed: ViewedFiles,
): vscode.Disposable {
  async function read(argument: ReadArgument, whole: boolean): Promise<void> {
    const given = argument instanceof vscode.Uri ? diffs.active : argument;
    const target = typeof given === 'string' ? { subject: given } : (given ?? {});
    const { root } = await repositories.choose(target);
    const reading = await vscode.window.withProgress(
      { location: { viewId: 'sluice.decision' } },
      async () => {
        const run = target.subject ?? (await server.request(presentRunRequest, { root })).run;
        return diffs.open({ root, run, whole });
      },
    );
    void tellOfGaps(reading);
  }

  /** Ticks the file that has the cursor, and goes on to the next. */
  async function toggleViewed(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const side = editor && diffs.sideOf(editor.document.uri);
    if (!side) throw new Error(t('Put the cursor in a file of the diff first.'));
    const { tick, path } = side.file;
    const { files } = side.diff.reading;
    const isViewed = !viewed.has(tick);
    if (tick !== null) await viewed.set(tick, isViewed);
    const left = files.filter(file => file.tick !== null && !viewed.has(file.tick)).length;
    vscode.window.setStatusBarMessage(
      isViewed
        ? t('Viewed {0}. Files left in this diff: {1}', withoutIcons(path), left)
        : t('Not viewed: {0}', withoutIcons(path)),
      5000,
    );
    if (!isViewed || side.file === files.at(-1)) return;
    // Past its last change, the next one is in the next file.
    const { end } = editor.document.lineAt(editor.document.lineCount - 1).range;
    editor.selection = new vscode.Selection(end, end);
    // Older editors lack the command, and there the cursor stays.
    await executeCommand('multiDiffEditor.goToNextChange').then(undefined, () => undefined);
  }

  return vscode.Disposable.from(
    command('sluice.readChange', (given: ReadArgument) => read(given, false)),
    command('sluice.readWholeChange', (given: ReadArgument) => read(given, true)),
    command('sluice.toggleViewed', toggleViewed),
    command(openDiffCommand, ({ root, run, file }: Pick<DiffParams, 'root' | 'run' | 'file'>) =>
      diffs.openFile({ root, run, path: file.path }),
    ),
  );
}

/** Says what the diff does not show. */
async function tellOfGaps({ note, files, file_count }: Reading): Promise<void> {
  if (note !== null) tell(note);
  if (files.length < file_count)
    tell(
      t(
        'This diff holds {0} of {1} files. Tick them as viewed, then read the change again for the rest.',
        files.length,
        file_count,
      ),
    );
  const spaced = files.find(({ has_spacing_change }) => has_spacing_change);
  if (!spaced || !vscode.workspace.getConfiguration('diffEditor').get('ignoreTrimWhitespace')) return;
  const show = t('Show Indentation Changes');
  const message = t('Your diff editor hides changes of indentation, and {0} has some.', spaced.path);
  if ((await vscode.window.showWarningMessage(unlinked(message), show)) === show)
    await vscode.workspace.getConfiguration('diffEditor').update('ignoreTrimWhitespace', false, true);
}
