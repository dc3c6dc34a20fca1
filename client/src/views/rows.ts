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

  constructor(id: string, rows: () => readonly Row[]) {
    this.#rows = rows;
    this.tree = vscode.window.createTreeView(id, { treeDataProvider: this });
  }

  refresh(): void {
    this.#onDidChange.fire(undefined);
  }

  async getChildren(parent?: RowNode): Promise<RowNode[]> {
    const seen = new Map<string, number>();
    return (parent ? ((await parent.children?.()) ?? []) : this.#rows()).map(row => {
      // Keys come from users' files, where two ids can be equal. VS Code would refuse the whole list.
      const repeats = seen.get(row.key) ?? 0;
      seen.set(row.key, repeats + 1);
      return { root: parent?.root, ...row, id: `${parent?.id ?? ''}\n${row.key}\n${repeats}` };
    });
  }

  getTreeItem(node: RowNode): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const state = !node.children ? None : node.isExpanded ? Expanded : Collapsed;
    // A screen reader would otherwise be given the tooltip in place of the row's own words.
    const label = [node.label, node.description].filter(Boolean).join(', ');
    return Object.assign(new vscode.TreeItem('', state), { accessibilityInformation: { label } }, node);
  }

  resolveTreeItem(item: vscode.TreeItem, node: RowNode): vscode.TreeItem {
    item.tooltip ??= node.explain?.() ?? [node.label, node.description].filter(Boolean).join('\n');
    return item;
  }

  dispose(): void {
    this.tree.dispose();
    this.#onDidChange.dispose();
  }
}

export function icon(name: string, colour?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export const errorIcon = icon('error', 'problemsErrorIcon.foreground');
export const warningIcon = icon('warning', 'problemsWarningIcon.foreground');

/** A row that holds others, or no row when there are none. */
export function group<T>(row: Row, items: readonly T[], rowOf: (item: T) => Row): Row[] {
  const rest = items.length - rowsShown;
  const more = rest > 0 ? [{ key: 'more', label: vscode.l10n.t('and {0} more', rest) }] : [];
  const children = (): Row[] => [...items.slice(0, rowsShown).map(rowOf), ...more];
  return items.length > 0 ? [{ description: String(items.length), ...row, children }] : [];
}

// Beyond this a list is not read row by row, and drawing it would stall the window.
const rowsShown = 1000;
