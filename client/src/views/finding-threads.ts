import * as vscode from 'vscode';
import type { FindingList, ListedFinding } from '../finding-list';
import type { RepositoryList } from '../repository-list';
import type { Sluice } from '../sluice';
import { checkOf, contextOf, effectLabel, explanationOf, tagsOf } from './finding-wording';

const { t } = vscode.l10n;
const { Collapsed, Expanded } = vscode.CommentThreadCollapsibleState;
// Each thread is a widget in the editor. The rest get theirs when the user goes to them.
const threadsInFile = 100;

interface ThreadEntry {
  readonly thread: vscode.CommentThread;
  finding: ListedFinding;
  /** What the thread says, so that one which has only moved is not drawn again. */
  said?: string;
}

// A thread cannot change its file, or move between a line and the file as a whole.
const keyOf = ({ root, id, file, range }: ListedFinding): string => JSON.stringify([root, id, file, !range]);

/** A comment thread for each finding in an open file. One that has no line belongs to its file as a whole. */
export class FindingThreads implements vscode.Disposable {
  readonly #controller = vscode.comments.createCommentController('sluice', 'Sluice');
  readonly #entries = new Map<string, ThreadEntry>();
  readonly #findings: FindingList;
  readonly #repositories: RepositoryList;
  readonly #listeners: vscode.Disposable;
  #current: ListedFinding | undefined;

  constructor({ repositories }: Sluice, findings: FindingList) {
    this.#findings = findings;
    this.#repositories = repositories;
    const update = (): void => this.#update();
    this.#listeners = vscode.Disposable.from(
      findings.onDidChange(update),
      vscode.workspace.onDidOpenTextDocument(update),
      vscode.workspace.onDidCloseTextDocument(update),
    );
  }

  /** The finding that the user last went to, where it is now. */
  get current(): ListedFinding | undefined {
    return this.#findings.find(this.#current?.root, this.#current?.id);
  }

  findingOf(thread: unknown): ListedFinding | undefined {
    return [...this.#entries.values()].find(entry => entry.thread === thread)?.finding;
  }

  /** Opens this finding's thread, and closes the others. */
  expand(finding: ListedFinding): void {
    this.#current = finding;
    this.#update();
    for (const [key, { thread }] of this.#entries)
      thread.collapsibleState = key === keyOf(finding) ? Expanded : Collapsed;
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#controller.dispose();
  }

  #update(): void {
    const room = new Map(vscode.workspace.textDocuments.map(({ uri }) => [uri.toString(), threadsInFile]));
    const { current } = this;
    const wanted = new Map<string, ListedFinding>();
    for (const finding of this.#findings.shown) {
      const uri = finding.uri?.toString() ?? '';
      const left = room.get(uri);
      if (left === undefined || (left <= 0 && finding !== current)) continue;
      room.set(uri, left - 1);
      wanted.set(keyOf(finding), finding);
    }
    for (const [key, { thread }] of this.#entries) {
      if (wanted.has(key)) continue;
      thread.dispose();
      this.#entries.delete(key);
    }
    for (const [key, finding] of wanted) {
      const entry = this.#entries.get(key) ?? this.#create(finding);
      if (entry) this.#draw(entry, finding);
    }
  }

  #create(finding: ListedFinding): ThreadEntry | undefined {
    const { uri, range } = finding;
    if (!uri || (!range && !hasFileThreads())) return undefined;
    const thread = this.#controller.createCommentThread(uri, range as vscode.Range, []);
    thread.canReply = false;
    thread.collapsibleState = Collapsed;
    const entry = { thread, finding };
    this.#entries.set(keyOf(finding), entry);
    return entry;
  }

  #draw(entry: ThreadEntry, finding: ListedFinding): void {
    const { thread } = entry;
    const { range, source, model, priority, rule_id, dismissed, check } = finding;
    entry.finding = finding;
    if (range) thread.range = range;

    const preview = this.#repositories.all.find(({ root }) => root === finding.root)?.preview;
    const rules = preview?.kind === 'ready' ? preview.value.rules : [];
    const body = explanationOf(finding, id => rules.find(rule => rule.id === id && rule.name !== id)?.name);
    if (finding.blocking && finding.placement !== 'outdated')
      body.appendMarkdown(
        `\n\n${t('Fix the code, or use the buttons above to hand this to your agent or dismiss it with a reason.')}`,
      );
    const label = [...tagsOf(finding), priority, effectLabel(finding), rule_id ? t('Rule {0}', rule_id) : []]
      .flat()
      .join(' · ');
    const mode = vscode.CommentMode.Preview;
    const comments = [
      { author: { name: source }, label: model ?? undefined, body, mode },
      ...(check ? [{ author: { name: t('Check') }, label: check.by, body: checkOf(check), mode }] : []),
    ];
    const said = [label, contextOf(finding), ...comments.map(({ body }) => body.value)].join('\n');
    if (said === entry.said) return;
    entry.said = said;
    thread.label = label;
    thread.contextValue = contextOf(finding);
    thread.state = dismissed ? vscode.CommentThreadState.Resolved : vscode.CommentThreadState.Unresolved;
    thread.comments = comments;
  }
}

/** Older editors keep threads without a range for proposed APIs. There the Findings view alone lists such findings. */
function hasFileThreads(): boolean {
  return vscode.version.localeCompare('1.97', 'en', { numeric: true }) >= 0;
}
