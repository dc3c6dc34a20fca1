import * as vscode from 'vscode';
import type { ReadFile } from '../../../server/src/protocol';
import type { ViewedFiles } from '../viewed-files';
import { explanationOf, headlineOf, tagsOf } from './finding-wording';
import type { RunDiffs } from './run-diffs';

const { t } = vscode.l10n;
const marksInFile = 500;

interface Mark {
  readonly line: number;
  readonly lastLine?: number;
  /** It is written at the end of the line, so that colour is never the only cue. */
  readonly label: string;
  readonly hover?: vscode.MarkdownString;
}

type Kind = 'finding' | 'note' | 'missed' | 'rule';

const colours: Readonly<Record<Kind, string>> = {
  finding: 'editorError.foreground',
  note: 'editorWarning.foreground',
  missed: 'editorWarning.foreground',
  rule: 'editorInfo.foreground',
};

function marksOf({ findings, notes, missed, fired, first_changed_line }: ReadFile): Record<Kind, Mark[]> {
  return {
    finding: findings.map(finding => ({
      line: finding.line ?? first_changed_line,
      lastLine: finding.end_line ?? undefined,
      label: `${[finding.priority, ...tagsOf(finding)].join(' · ')}: ${headlineOf(finding)}`,
      hover: explanationOf(finding),
    })),
    note: notes.map(label => ({ line: first_changed_line, label })),
    missed: missed.map(([line, lastLine]) => ({
      line,
      lastLine,
      label:
        line === lastLine
          ? t('No test ran this line')
          : t('No test ran these {0} lines', lastLine - line + 1),
    })),
    rule: fired.map(({ line, rule, reason }) => ({ line, label: `${rule}: ${reason}` })),
  };
}

/** Marks findings, the lines that fired a rule and the lines that no test ran, and dims a file that was viewed. */
export function registerDiffMarks(diffs: RunDiffs, viewed: ViewedFiles): vscode.Disposable {
  const { createTextEditorDecorationType } = vscode.window;
  const types = Object.entries(colours).map(([kind, id]) => {
    const color = new vscode.ThemeColor(id);
    return {
      kind: kind as Kind,
      bar: createTextEditorDecorationType({
        isWholeLine: true,
        borderColor: color,
        borderStyle: 'solid',
        borderWidth: '0 0 0 3px',
      }),
      words: createTextEditorDecorationType({ after: { color, margin: '0 0 0 2em', fontStyle: 'italic' } }),
    };
  });
  const dimmed = createTextEditorDecorationType({ opacity: '0.55' });

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const side = diffs.sideOf(document.uri);
      if (!side) continue;
      const all = new vscode.Range(0, 0, document.lineCount, 0);
      editor.setDecorations(dimmed, viewed.has(side.file.tick) ? [all] : []);
      if (!side.isMarked) continue;
      const marks = marksOf(side.file);
      const lineAt = (line: number): vscode.Range =>
        document.lineAt(Math.min(line, document.lineCount) - 1).range;
      for (const { kind, bar, words } of types) {
        const own = marks[kind].slice(0, marksInFile);
        editor.setDecorations(
          bar,
          own.map(({ line, lastLine = line, label, hover }) => ({
            range: lineAt(line).union(lineAt(lastLine)),
            hoverMessage: hover ?? new vscode.MarkdownString().appendText(label),
          })),
        );
        editor.setDecorations(
          words,
          own.map(({ line, label }) => ({
            range: lineAt(line),
            renderOptions: { after: { contentText: label } },
          })),
        );
      }
    }
  }

  return vscode.Disposable.from(
    dimmed,
    ...types.flatMap(({ bar, words }) => [bar, words]),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    viewed.onDidChange(draw),
  );
}
