import * as vscode from 'vscode';
import type { FileLineCoverage, RunsState } from '../../../server/src/protocol';
import { uriOf } from '../locations';
import type { PushedStates } from '../pushed-states';
import type { Sluice } from '../sluice';

const { t } = vscode.l10n;

/** Long enough for the server to have seen a file that was written from outside. */
const settleMs = 500;

/** Marks the changed lines that ran and did not, for as long as the editor shows the bytes that were measured. */
export class LineCoverageMarks implements vscode.Disposable {
  readonly #sluice: Sluice;
  readonly #runs: PushedStates<RunsState>;
  readonly #controller: vscode.TestController;
  readonly #profile: vscode.TestRunProfile;
  readonly #details = new WeakMap<vscode.FileCoverage, vscode.StatementCoverage[]>();
  readonly #listeners: vscode.Disposable;
  #shown = '[]';
  #timer: NodeJS.Timeout | undefined;
  #listening: Thenable<unknown> | undefined;

  constructor(
    sluice: Sluice,
    runs: PushedStates<RunsState>,
    controller: vscode.TestController,
    profile: vscode.TestRunProfile,
  ) {
    this.#sluice = sluice;
    this.#runs = runs;
    this.#controller = controller;
    this.#profile = profile;
    profile.loadDetailedCoverage = (_, file) => Promise.resolve(this.#details.get(file) ?? []);
    this.#listeners = vscode.Disposable.from(
      runs.onDidChange(() => this.#update()),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0 || !sluice.repositories.holding(document.uri)) return;
        this.#update(document);
        // An undo or a revert brings the measured bytes back, and the server has nothing new to say of that.
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#update(), settleMs);
      }),
      vscode.workspace.onDidCloseTextDocument(() => this.#update()),
    );
    this.#update();
  }

  /** The editor drops the marks when any run without them ends. */
  restore(): void {
    this.#shown = '[]';
    this.#update();
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#listeners.dispose();
  }

  #update(edited?: vscode.TextDocument): void {
    const { repositories } = this.#sluice;
    const unsaved = vscode.workspace.textDocuments.filter(each => each.isDirty || each === edited);
    const changing = new Set(unsaved.map(({ uri }) => repositories.holding(uri)?.root));
    const files = repositories.all.flatMap(({ root }) => {
      const gate = this.#runs.of(root)?.gate;
      const coverage = gate?.kind === 'ready' && !changing.has(root) ? gate.value.line_coverage : null;
      return (coverage?.files ?? []).map(file => ({ root, file }));
    });
    if (this.#shown === JSON.stringify(files)) return;
    this.#shown = JSON.stringify(files);
    // VS Code starts to listen for coverage some seconds after a window opens, or when a command first needs it.
    this.#listening ??= vscode.commands.executeCommand('testing.coverage.close');
    const draw = (): void => this.#draw(files);
    this.#listening.then(draw, draw);
  }

  #draw(files: readonly { root: string; file: FileLineCoverage }[]): void {
    // The editor shows the coverage of the run that ended last, so an empty run takes the marks away.
    const request = new vscode.TestRunRequest([], undefined, this.#profile, false, true);
    const name = files.length > 0 ? t('Line coverage of the change') : t('Line coverage is out of date');
    const run = this.#controller.createTestRun(request, name, false);
    for (const { root, file } of files) {
      const details = statementsOf(file);
      const summary = vscode.FileCoverage.fromDetails(uriOf(root, file.path), details);
      this.#details.set(summary, details);
      run.addCoverage(summary);
    }
    run.end();
  }
}

function statementsOf({ ran, missed }: FileLineCoverage): vscode.StatementCoverage[] {
  const each = (runs: FileLineCoverage['ran'], executed: boolean): vscode.StatementCoverage[] =>
    runs.flatMap(([first, last]) =>
      Array.from(
        { length: last - first + 1 },
        (_, index) => new vscode.StatementCoverage(executed, new vscode.Position(first + index - 1, 0)),
      ),
    );
  return [...each(ran, true), ...each(missed, false)];
}
