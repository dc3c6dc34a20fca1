import * as vscode from 'vscode';
import { type FindingReport, type FindingsState, didChangeFindings } from '../../server/src/protocol';
import { rangeOf, uriOf } from './locations';
import { PushedStates } from './pushed-states';
import type { Sluice } from './sluice';

export interface ListedFinding extends FindingReport {
  readonly root: string;
  readonly uri: vscode.Uri | undefined;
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
  #all: readonly ListedFinding[] = [];

  constructor(sluice: Sluice) {
    this.#memory = sluice.context.workspaceState;
    this.states = new PushedStates(sluice, didChangeFindings);
    let outcomes: (FindingsState['findings'] | undefined)[] = [];
    this.states.onDidChange(() => {
      const earlier = outcomes;
      const roots = sluice.repositories.all.map(({ root }) => root);
      outcomes = roots.map(root => this.states.of(root)?.findings);
      // A new preview is news here too, and mostly brings the same thousands of findings.
      if (outcomes.length !== earlier.length || outcomes.some((outcome, index) => outcome !== earlier[index]))
        this.#all = roots.flatMap((root, index) => {
          const outcome = outcomes[index];
          return outcome?.kind === 'ready' ? outcome.value.findings.map(found => located(root, found)) : [];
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
}

function located(root: string, finding: FindingReport): ListedFinding {
  const { file, line, column, end_line, end_column } = finding;
  const hasRange = line !== null && column !== null && end_line !== null && end_column !== null;
  return {
    ...finding,
    root,
    uri: file === null ? undefined : uriOf(root, file),
    range: hasRange ? rangeOf({ line, column, end_line, end_column }) : undefined,
  };
}
