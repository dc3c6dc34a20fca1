import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import * as vscode from 'vscode';
import {
  type ReadFile,
  type ReadParams,
  type Reading,
  type RunsState,
  readRunRequest,
} from '../../../server/src/protocol';
import type { Server } from '../server';
import type { Sluice } from '../sluice';
import type { ViewedFiles } from '../viewed-files';

const { t } = vscode.l10n;
const { executeCommand } = vscode.commands;
const { tabGroups } = vscode.window;
const scheme = 'sluice-run';
const titleKey = 'runDiff';

interface OpenDiff {
  readonly id: string;
  readonly root: string;
  readonly reading: Reading;
  /** The stable API tells a multi-file diff's tab only by its label, which starts with this. */
  readonly title: string;
}

/** One side of one file of a diff that is open. */
export interface ShownSide {
  readonly file: ReadFile;
  /** The side that its marks are on: the later one, unless the file is deleted. */
  readonly isMarked: boolean;
  readonly text: string;
  readonly diff: OpenDiff;
}

/** Runs' diffs in the editor. Their texts are the server's answer at one moment, so no later edit reaches them. */
export class RunDiffs implements vscode.Disposable {
  readonly #onDidOpen = new vscode.EventEmitter<void>();
  readonly onDidOpen = this.#onDidOpen.event;
  readonly #server: Server;
  readonly #memory: vscode.Memento;
  readonly #viewed: ViewedFiles;
  readonly #open = new Map<string, OpenDiff>();
  readonly #opened = new Set<string>();
  readonly #listeners: vscode.Disposable;

  constructor({ server, context }: Sluice, viewed: ViewedFiles) {
    this.#server = server;
    this.#viewed = viewed;
    this.#memory = context.workspaceState;
    // A diff that is restored before the extension has started says that no file has changed.
    const title = this.#memory.get<string>(titleKey);
    if (title !== undefined) void tabGroups.close(tabsOf({ id: randomUUID(), title }));
    const follow = (): void => {
      const diff = this.#activeDiff();
      void executeCommand('setContext', 'sluice.diff', diff && (diff.reading.since ? 'since' : 'whole'));
    };
    this.#listeners = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(scheme, {
        // A multi-file diff leaves out, without a word, a file whose text is refused.
        provideTextDocumentContent: uri =>
          this.sideOf(uri)?.text ??
          t('This diff is from an earlier window. Open it again with "Read the Change".'),
      }),
      tabGroups.onDidChangeTabGroups(follow),
      tabGroups.onDidChangeTabs(({ closed }) => {
        for (const diff of this.#open.values())
          if (closed.some(tab => shows(tab, diff)) && tabsOf(diff).length === 0) this.#open.delete(diff.id);
        follow();
      }),
    );
  }

  /** The run whose diff is in the active tab. */
  get active(): { readonly root: string; readonly subject: string } | undefined {
    const diff = this.#activeDiff();
    return diff && { root: diff.root, subject: diff.reading.run_id };
  }

  /** The column that holds a diff, if one does. */
  get column(): vscode.ViewColumn | undefined {
    return [...this.#open.values()].flatMap(tabsOf)[0]?.group.viewColumn;
  }

  isOpened(root: string, run: string): boolean {
    return this.#opened.has(`${root} ${run}`);
  }

  /** The run of the present change, if its diff has been opened in this window. */
  openedRun(root: string, gate: RunsState['gate'] | undefined): string | undefined {
    const run = gate?.kind === 'ready' ? gate.value.run_id : null;
    return run !== null && this.isOpened(root, run) ? run : undefined;
  }

  sideOf({ scheme: own, query }: vscode.Uri): ShownSide | undefined {
    const [id = '', index, side] = query.split(' ');
    const diff = own === scheme ? this.#open.get(id) : undefined;
    const file = diff?.reading.files[Number(index)];
    if (!diff || !file) return undefined;
    const text = (side === 'after' ? file.after : file.before) ?? '';
    return { diff, file, text, isMarked: side === 'after' || file.after === null };
  }

  /** Opens all of a run's files in one editor, in place of the repository's last such diff. */
  async open(params: Omit<ReadParams, 'path' | 'viewed'>): Promise<Reading> {
    const { root } = params;
    const reading = await this.#server.request(readRunRequest, { ...params, viewed: this.#viewed.all });
    if (reading.since && reading.file_count === 0) return this.open({ ...params, whole: true });
    const earlier = [...this.#open.values()].filter(diff => diff.root === root);
    await tabGroups.close(earlier.flatMap(tabsOf));
    const diff = this.#add(root, reading, titleOf(reading));
    const resources = reading.files.map((file, index) => {
      const [before, after] = urisOf(diff, file, index);
      return [after, file.before === null ? undefined : before, file.after === null ? undefined : after];
    });
    await this.#memory.update(titleKey, diff.title);
    await executeCommand('vscode.changes', diff.title, resources);
    // It opens as a preview, which the next file to be opened would replace.
    await executeCommand('workbench.action.keepEditor');
    this.#opened.add(`${root} ${reading.run_id}`);
    this.#onDidOpen.fire();
    return reading;
  }

  /** Opens one file by itself, in the column of the run's diff, so that the approval's page stays in sight. */
  async openFile(params: ReadParams & { readonly path: string }): Promise<void> {
    const reading = await this.#server.request(readRunRequest, params);
    const [file] = reading.files;
    if (!file) return;
    const viewColumn = this.column ?? vscode.ViewColumn.Beside;
    const diff = this.#add(params.root, reading, `${posix.basename(file.path)} · ${titleOf(reading)}`);
    await executeCommand('vscode.diff', ...urisOf(diff, file, 0), diff.title, { viewColumn });
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#onDidOpen.dispose();
  }

  #add(root: string, reading: Reading, title: string): OpenDiff {
    const diff = { id: randomUUID(), root, reading, title };
    this.#open.set(diff.id, diff);
    return diff;
  }

  #activeDiff(): OpenDiff | undefined {
    const tab = tabGroups.activeTabGroup.activeTab;
    return tab && [...this.#open.values()].find(diff => shows(tab, diff));
  }
}

function titleOf({ run_id, since }: Reading): string {
  const run = run_id.slice(-6);
  return since
    ? t('Run {0}, since approval {1}', run, since.run_id.slice(-6))
    : t('Run {0}, whole change', run);
}

function urisOf({ id }: OpenDiff, { path, old_path }: ReadFile, index: number): [vscode.Uri, vscode.Uri] {
  const uri = (name: string, side: string): vscode.Uri =>
    vscode.Uri.from({ scheme, path: `/${name}`, query: `${id} ${index} ${side}` });
  return [uri(old_path ?? path, 'before'), uri(path, 'after')];
}

function shows({ input, label }: vscode.Tab, { id, title }: Pick<OpenDiff, 'id' | 'title'>): boolean {
  if (input instanceof vscode.TabInputTextDiff) return input.modified.query.startsWith(id);
  if (input instanceof vscode.TabInputText) return input.uri.query.startsWith(id);
  return label.startsWith(title);
}

const tabsOf = (diff: Pick<OpenDiff, 'id' | 'title'>): vscode.Tab[] =>
  tabGroups.all.flatMap(({ tabs }) => tabs).filter(tab => shows(tab, diff));
