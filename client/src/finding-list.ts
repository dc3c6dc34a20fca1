import * as vscode from 'vscode';
import {
  type FindingReport,
  type FindingUpdates,
  type FindingsState,
  didChangeFindings,
  didUpdateFindings,
} from '../../server/src/protocol';
import { rangeOf, uriOf } from './locations';
import { PushedStates } from './pushed-states';
import type { Sluice } from './sluice';

export interface ListedFinding extends FindingReport {
  readonly root: string;
  readonly uri: vscode.Uri | undefined;
  /** Where it is shown. For an outdated finding that is where its text stood. */
  readonly range: vscode.Range | undefined;
}

export type FindingKind = 'dismissed' | 'pre_existing' | 'advisory';

export interface Arrangement {
  readonly grouping: 'priority' | 'file' | 'rule';
  readonly hiddenKinds: readonly FindingKind[];
  readonly hiddenSources: readonly string[];
}

const arrangementKey = 'findings';
const unarranged: Arrangement = { grouping: 'priority', hiddenKinds: [], hiddenSources: [] };

/** The server's findings for the whole window, and which of them the user wants to see. */
export class FindingList implements vscode.Disposable {
  readonly #onDidChange = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#onDidChange.event;
  readonly states: PushedStates<FindingsState>;
  readonly #memory: vscode.Memento;
  /** A new preview or an update leaves most of thousands of findings as they were. */
  readonly #listed = new WeakMap<FindingReport, ListedFinding>();
  #all: readonly ListedFinding[] = [];

  constructor(sluice: Sluice) {
    this.#memory = sluice.context.workspaceState;
    this.states = new PushedStates(sluice, didChangeFindings);
    sluice.server.onNotification(didUpdateFindings, updates => this.#update(updates));
    this.states.onDidChange(() => {
      this.#all = sluice.repositories.all.flatMap(({ root }) => {
        const outcome = this.states.of(root)?.findings;
        return outcome?.kind === 'ready' ? outcome.value.findings.map(found => this.#list(root, found)) : [];
      });
      this.#onDidChange.fire();
    });
  }

  get all(): readonly ListedFinding[] {
    return this.#all;
  }

  /** Those that pass the filters. */
  get shown(): ListedFinding[] {
    const { hiddenKinds, hiddenSources } = this.arrangement;
    return this.#all.filter(
      ({ source, effect, dismissed }) =>
        !hiddenSources.includes(source) &&
        !hiddenKinds.some(kind => (kind === 'dismissed' ? dismissed : kind === effect)),
    );
  }

  get arrangement(): Arrangement {
    return this.#memory.get(arrangementKey, unarranged);
  }

  async arrange(change: Partial<Arrangement>): Promise<void> {
    await this.#memory.update(arrangementKey, { ...this.arrangement, ...change });
    this.#onDidChange.fire();
  }

  find(root: string | undefined, id: string | undefined): ListedFinding | undefined {
    return this.#all.find(finding => finding.id === id && finding.root === (root ?? finding.root));
  }

  dispose(): void {
    this.states.dispose();
    this.#onDidChange.dispose();
  }

  #list(root: string, finding: FindingReport): ListedFinding {
    const listed = this.#listed.get(finding) ?? located(root, finding);
    this.#listed.set(finding, listed);
    return listed;
  }

  #update({ root, updates }: FindingUpdates): void {
    const outcome = this.states.of(root)?.findings;
    if (outcome?.kind !== 'ready') return;
    const findings = [...outcome.value.findings];
    for (const { index, finding } of updates) findings[index] = finding;
    this.states.set({ root, findings: { kind: 'ready', value: { ...outcome.value, findings } } });
  }
}

function located(root: string, finding: FindingReport): ListedFinding {
  const { file, line, column, end_line, end_column } = finding;
  const hasRange = line !== null && column !== null && end_line !== null && end_column !== null;
  return {
    ...finding,
    root,
    uri: file === null ? undefined : uriOf(root, file),
    range: hasRange ? rangeOf({ line, column, end_line, end_column }) : lastKnownRange(finding),
  };
}

function lastKnownRange({ last_known_line, last_known_end_line }: FindingReport): vscode.Range | undefined {
  if (last_known_line === undefined || last_known_end_line === undefined) return undefined;
  return new vscode.Range(last_known_line - 1, 0, last_known_end_line - 1, 0);
}
