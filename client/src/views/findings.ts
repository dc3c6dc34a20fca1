import * as vscode from 'vscode';
import type { ShownFindings } from '../../../server/src/protocol';
import type { FindingList } from '../finding-list';
import type { Sluice } from '../sluice';
import { caveatRows, findingRows } from './finding-rows';
import { byRepository, loadingRow, outcomeRows, textRow } from './repository-rows';
import { type Row, RowView, icon } from './rows';

const { t } = vscode.l10n;

export function registerFindingsView({ repositories }: Sluice, findings: FindingList): vscode.Disposable {
  function rowsOf(root: string, report: ShownFindings): Row[] {
    const shown = findings.shown.filter(finding => finding.root === root);
    const hidden = report.findings.length - shown.length;
    const rows = [...caveatRows(report), ...findingRows(shown, findings.arrangement.grouping)];
    if (hidden > 0) {
      const command = { command: 'sluice.filterFindings', title: t('Filter') };
      rows.push({
        key: 'hidden',
        label: t('{0} hidden by filters', hidden),
        iconPath: icon('filter'),
        command,
      });
    }
    if (report.findings.length === 0 && report.sources.length > 0)
      rows.push(textRow(t('No findings from {0}', report.sources.join(', '))));
    // Alone, a repository that nobody has reported on shows the view's welcome text.
    return rows.length === 0 && repositories.all.length > 1 ? [textRow(t('Nobody has reported yet'))] : rows;
  }

  const view = new RowView('sluice.findings', () =>
    byRepository(
      repositories.all,
      ({ root }) => {
        const outcome = findings.states.of(root)?.findings;
        return outcome ? outcomeRows(outcome, report => rowsOf(root, report)) : [loadingRow()];
      },
      ({ root }) => String(findings.all.filter(finding => finding.root === root).length),
    ),
  );
  const update = (): void => {
    const open = findings.all.filter(({ dismissed, effect }) => !dismissed && effect !== 'pre_existing');
    const blocking = open.filter(finding => finding.blocking).length;
    const tooltip = t('Findings: {0} open, {1} blocking', open.length, blocking);
    view.tree.badge = { value: open.length, tooltip };
    view.tree.description = blocking > 0 ? t('{0} blocking', blocking) : undefined;
    void vscode.commands.executeCommand('setContext', 'sluice.hasBlockers', blocking > 0);
    view.refresh();
  };
  return vscode.Disposable.from(view, findings.onDidChange(update));
}
