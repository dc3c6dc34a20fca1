import * as vscode from 'vscode';
import type { FindingList, ListedFinding } from '../finding-list';
import { command } from '../sluice';
import type { FindingThreads } from '../views/finding-threads';
import type { Row } from '../views/rows';

type FindingPlace = Pick<ListedFinding, 'uri' | 'range'>;

const start = new vscode.Position(0, 0);
const compare = (left: FindingPlace, right: FindingPlace): number =>
  String(left.uri ?? '').localeCompare(String(right.uri ?? '')) ||
  (left.range?.start ?? start).compareTo(right.range?.start ?? start);

export function registerFindingNavigation(findings: FindingList, threads: FindingThreads): vscode.Disposable {
  async function show(finding: ListedFinding | undefined): Promise<void> {
    if (!finding?.uri) return;
    const cursor = finding.range?.start ?? start;
    const editor = await vscode.window.showTextDocument(finding.uri, {
      selection: new vscode.Range(cursor, cursor),
    });
    threads.expand(finding);
    // The thread opens below the line, and needs the room.
    editor.revealRange(finding.range ?? editor.selection, vscode.TextEditorRevealType.AtTop);
  }

  async function step(direction: 1 | -1): Promise<void> {
    const stops = findings.shown
      .filter(({ placement, dismissed }) => placement === 'placed' && !dismissed)
      .sort(compare);
    if (direction < 0) stops.reverse();
    if (stops.length === 0)
      return void vscode.window.setStatusBarMessage(vscode.l10n.t('There is no finding to go to.'), 4000);
    const editor = vscode.window.activeTextEditor;
    const here = { uri: editor?.document.uri, range: editor?.selection };
    // Several findings can start at one place, so the cursor alone does not say which comes next.
    const { current } = threads;
    const index = stops.findIndex(stop => stop === current && compare(stop, here) === 0);
    const next = index >= 0 ? stops[index + 1] : stops.find(stop => compare(stop, here) * direction >= 0);
    await show(next ?? stops[0]);
  }

  return vscode.Disposable.from(
    command('sluice.showFinding', ({ root, subject }: Row) => show(findings.find(root, subject))),
    command('sluice.nextFinding', () => step(1)),
    command('sluice.previousFinding', () => step(-1)),
  );
}
