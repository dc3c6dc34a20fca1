import * as vscode from 'vscode';

/** One row of a view. A row is also the argument of its context menu's commands. */
export interface Row extends Omit<vscode.TreeItem, 'id' | 'collapsibleState' | 'label' | 'description'> {
  /** Stable and unique among its siblings, so that a refresh keeps what is expanded and selected. */
  readonly key: string;
  readonly label: string;
  readonly description?: string;
  readonly root?: string;
  /** The id of the finding, run or check that the row stands for. */
  readonly subject?: string;
  readonly isExpanded?: boolean;
  /** A tooltip that is built when it is wanted, for rows that come in thousands. */
  readonly explain?: () => vscode.MarkdownString;
  /** Built when the row is expanded. */
  readonly children?: () => readonly Row[] | Promise<readonly Row[]>;
}

interface RowNode extends Row {
  readonly id: string;
}

/** A tree that is a function of the server's state. */
export class RowView implements vscode.TreeDataProvider<RowNode>, vscode.Disposable {
  readonly #onDidChange = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.#onDidChange.event;
  readonly tree: vscode.TreeView<RowNode>;
  readonly #rows: () => readonly Row[];
  /** By the parent's id, the rows that VS Code was given. Null for those that came from a request. */
  readonly #drawn = new Map<string, string | null>();
  readonly #explained = new Map<string, string | undefined>();
  /** VS Code holds a row until it is redrawn, and what lies under it can change meanwhile. */
  readonly #latest = new Map<string, RowNode>();

  constructor(id: string, rows: () => readonly Row[]) {
    this.#rows = rows;
    this.tree = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  /** A redraw closes a tooltip and can swallow a click, so there is none unless it would show something new. */
  refresh(): void {
    if (!this.#drawn.has('') || this.#hasChanged()) this.#onDidChange.fire(undefined);
  }

  async getChildren(held?: RowNode): Promise<RowNode[]> {
    if (!held) for (const map of [this.#drawn, this.#explained, this.#latest]) map.clear();
    const parent = held && (this.#latest.get(held.id) ?? held);
    const rows = this.#rowsUnder(parent);
    this.#drawn.set(parent?.id ?? '', rows instanceof Promise ? null : lookOf(rows));
    return this.#nodesOf(await rows, parent);
  }

  getTreeItem(node: RowNode): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const state = !node.children ? None : node.isExpanded ? Expanded : Collapsed;
    // A screen reader would otherwise be given the tooltip in place of the row's own words.
    const label = [node.label, node.description].filter(Boolean).join(', ');
    return Object.assign(new vscode.TreeItem('', state), { accessibilityInformation: { label } }, node);
  }

  resolveTreeItem(item: vscode.TreeItem, node: RowNode): vscode.TreeItem {
    const explanation = (this.#latest.get(node.id) ?? node).explain?.();
    this.#explained.set(node.id, explanation?.value);
    item.tooltip ??= explanation ?? [node.label, node.description].filter(Boolean).join('\n');
    return item;
  }

  dispose(): void {
    this.tree.dispose();
    this.#onDidChange.dispose();
  }

  #rowsUnder(parent?: RowNode): readonly Row[] | Promise<readonly Row[]> {
    return parent ? (parent.children?.() ?? []) : this.#rows();
  }

  #nodesOf(rows: readonly Row[], parent?: RowNode): RowNode[] {
    const seen = new Map<string, number>();
    return rows.map(row => {
      // Keys come from users' files, where two ids can be equal. VS Code would refuse the whole list.
      const repeats = seen.get(row.key) ?? 0;
      seen.set(row.key, repeats + 1);
      const node = { root: parent?.root, ...row, id: `${parent?.id ?? ''}\n${row.key}\n${repeats}` };
      this.#latest.set(node.id, node);
      return node;
    });
  }

  #hasChanged(parent?: RowNode): boolean {
    const id = parent?.id ?? '';
    if (this.#explained.has(id) && this.#explained.get(id) !== parent?.explain?.().value) return true;
    const drawn = this.#drawn.get(id);
    if (drawn === undefined) return false;
    if (drawn === null) return true;
    const rows = this.#rowsUnder(parent);
    if (rows instanceof Promise || lookOf(rows) !== drawn) return true;
    return this.#nodesOf(rows, parent).some(node => this.#hasChanged(node));
  }
}

function lookOf(rows: readonly Row[]): string {
  return JSON.stringify(rows, (_, value: unknown) =>
    value instanceof vscode.MarkdownString ? value.value : typeof value === 'function' || value,
  );
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export const errorIcon = icon('error', 'problemsErrorIcon.foreground');
export const warningIcon = icon('warning', 'problemsWarningIcon.foreground');

/** A row that holds others, or no row when there are none. */
export function group<T>(row: Row, items: readonly T[], rowOf: (item: T) => Row): Row[] {
  const children = (): Row[] => paged(items, rowOf);
  return items.length > 0 ? [{ description: String(items.length), ...row, children }] : [];
}

// A redraw sends every open row to the window again.
const pageLength = 250;

/** The first rows of a list. Its last row opens the next ones. */
export function paged<T>(items: readonly T[], rowOf: (item: T) => Row): Row[] {
  const rest = items.slice(pageLength);
  const more = { key: 'more', label: vscode.l10n.t('and {0} more', rest.length), description: '' };
  return [...items.slice(0, pageLength).map(rowOf), ...group(more, rest, rowOf)];
}
