import * as vscode from 'vscode';
import type { ReadFile } from '../../../server/src/protocol';
import type { Sluice } from '../sluice';
import type { ViewedFiles } from '../viewed-files';
import { effectLabel, explanationOf, tagsOf } from './finding-wording';
import type { RunDiffs } from './run-diffs';

const { t } = vscode.l10n;
const { createTextEditorDecorationType } = vscode.window;
// Each is a widget in the editor. The approval's page lists them all.
const threadsInFile = 50;

interface Mark {
  readonly first: number;
  readonly last: number;
  readonly label: string;
}

interface Marker {
  dispose(): void;
  draw(editor: vscode.TextEditor, marks: readonly Mark[]): void;
}

const linesOf = (document: vscode.TextDocument, first: number, last = first): vscode.Range => {
  const at = (line: number): vscode.Range => document.lineAt(Math.min(line, document.lineCount) - 1).range;
  return at(first).union(at(last));
};

/** A bar beside some lines, with words at the end of the first and in a hover, so that colour is not the only cue. */
function createMarker(colour: string, gutterIconPath: vscode.Uri): Marker {
  const color = new vscode.ThemeColor(colour);
  // In the gutter, since a border is drawn over the line's first letter.
  const bar = createTextEditorDecorationType({
    isWholeLine: true,
    gutterIconPath,
    gutterIconSize: 'contain',
  });
  const words = createTextEditorDecorationType({
    after: { color, margin: '0 0 0 2em', fontStyle: 'italic' },
  });
  return {
    draw(editor, marks) {
      const { document } = editor;
      editor.setDecorations(
        bar,
        marks.map(({ first, last, label }) => ({
          range: linesOf(document, first, last),
          hoverMessage: new vscode.MarkdownString().appendText(label),
        })),
      );
      editor.setDecorations(
        words,
        marks.map(({ first, label }) => ({
          range: linesOf(document, first),
          renderOptions: { after: { contentText: label } },
        })),
      );
    },
    dispose: (): void => void vscode.Disposable.from(bar, words).dispose(),
  };
}

function firedMarks({ fired }: ReadFile): Mark[] {
  return fired.map(({ line, rule, reason }) => ({ first: line, last: line, label: `${rule}: ${reason}` }));
}

function missedMarks({ missed }: ReadFile): Mark[] {
  return missed.map(([first, last]) => ({
    first,
    last,
    label: first === last ? t('No test ran this line') : t('No test ran these {0} lines', last - first + 1),
  }));
}

/** Findings and notes must be read, and the end of a line is often out of sight, so each is an open thread. */
function createThreads(
  controller: vscode.CommentController,
  document: vscode.TextDocument,
  { notes, findings, first_changed_line }: ReadFile,
): vscode.CommentThread[] {
  const said = [
    ...notes.map(note => ({
      line: first_changed_line,
      label: t('About this file'),
      name: 'Sluice',
      body: note,
    })),
    ...findings.slice(0, threadsInFile).map(finding => ({
      line: finding.end_line ?? finding.last_known_end_line ?? first_changed_line,
      label: [...tagsOf(finding), finding.priority, effectLabel(finding)].join(' · '),
      name: finding.source,
      body: explanationOf(finding),
    })),
  ];
  return said.map(({ line, label, name, body }) => {
    const comment = { author: { name }, body, mode: vscode.CommentMode.Preview };
    const thread = controller.createCommentThread(document.uri, linesOf(document, line), [comment]);
    const collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
    return Object.assign(thread, { label, canReply: false, collapsibleState });
  });
}

/** Marks findings, the lines that fired a rule and the lines that no test ran, and dims a file that was viewed. */
export function registerDiffMarks(
  { context }: Sluice,
  diffs: RunDiffs,
  viewed: ViewedFiles,
): vscode.Disposable {
  const controller = vscode.comments.createCommentController('sluice.diff', 'Sluice');
  const threads = new Map<string, vscode.Disposable>();
  const media = (name: string): vscode.Uri => vscode.Uri.joinPath(context.extensionUri, 'client/media', name);
  const fired = createMarker('editorInfo.foreground', media('fired-line.svg'));
  const missed = createMarker('editorWarning.foreground', media('missed-line.svg'));
  const dimmed = createTextEditorDecorationType({ opacity: '0.55' });

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const side = diffs.sideOf(document.uri);
      if (!side) continue;
      editor.setDecorations(
        dimmed,
        viewed.has(side.file.tick) ? [linesOf(document, 1, document.lineCount)] : [],
      );
      if (!side.isMarked) continue;
      fired.draw(editor, firedMarks(side.file));
      missed.draw(editor, missedMarks(side.file));
      const key = document.uri.toString();
      if (!threads.has(key))
        threads.set(key, vscode.Disposable.from(...createThreads(controller, document, side.file)));
    }
  }

  return vscode.Disposable.from(
    controller,
    fired,
    missed,
    dimmed,
    vscode.window.onDidChangeVisibleTextEditors(draw),
    viewed.onDidChange(draw),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      threads.get(uri.toString())?.dispose();
      threads.delete(uri.toString());
    }),
  );
}
