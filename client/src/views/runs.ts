import * as vscode from 'vscode';
import {
  type RunReport,
  type RunSummary,
  type RunsState,
  showRunRequest,
} from '../../../server/src/protocol';
import type { PushedStates } from '../pushed-states';
import type { Sluice } from '../sluice';
import { reasonRows } from './reason-rows';
import { byRepository, failureRow, loadingRow, outcomeRows, textRow, unprovenRows } from './repository-rows';
import { type Row, RowView, errorIcon, group, icon } from './rows';
import { decisionLook, runCaption, runLook, timeLabel } from './run-wording';
import { scopeLabel } from './wording';

const { t } = vscode.l10n;

export function registerRunsView(
  { server, repositories }: Sluice,
  runs: PushedStates<RunsState>,
): vscode.Disposable {
  const runRow = (root: string, run: RunSummary): Row => ({
    key: run.run_id,
    subject: run.run_id,
    ...runLook(run),
    description: `${run.run_id.slice(-6)} · ${runCaption(run)}`,
    tooltip: `${run.run_id}\n${runCaption(run)}`,
    contextValue: `run.${run.state === 'open' && (run.stale || run.draft) ? 'stale' : run.state}`,
    children: () =>
      server
        .request(showRunRequest, { root, run: run.run_id })
        .then(detailRows, (error: unknown) => [
          failureRow({ code: 'run', message: error instanceof Error ? error.message : String(error) }),
        ]),
  });

  const view = new RowView('sluice.runs', () =>
    byRepository(
      repositories.all,
      ({ root }) => {
        const state = runs.of(root);
        if (!state) return [loadingRow()];
        return outcomeRows(state.runs, ({ runs: latest, total }) => [
          ...latest.map(run => runRow(root, run)),
          ...(total > latest.length
            ? [textRow(t('{0} older. "sluice run list" shows them.', total - latest.length))]
            : []),
        ]);
      },
      ({ scope }) => scopeLabel(scope),
    ),
  );
  return vscode.Disposable.from(
    view,
    runs.onDidChange(() => {
      const hasCi = repositories.all.some(({ root }) => (runs.of(root)?.ci ?? 'none') !== 'none');
      void vscode.commands.executeCommand('setContext', 'sluice.hasCi', hasCi);
      view.refresh();
    }),
  );
}

function detailRows(run: RunReport): Row[] {
  const { decision, reasons } = run;
  return [
    ...group(
      { key: 'damage', label: t('Damage'), iconPath: errorIcon, isExpanded: true },
      run.damage,
      textRow,
    ),
    ...(decision === null
      ? []
      : [
          {
            key: 'decision',
            ...decisionLook(decision),
            children: reasons.length > 0 ? () => reasonRows(reasons) : undefined,
          },
        ]),
    ...group({ key: 'evidence', label: t('Evidence'), iconPath: icon('beaker') }, run.evidence, textRow),
    ...unprovenRows(run),
    ...group(
      { key: 'timeline', label: t('Timeline'), iconPath: icon('history'), isExpanded: true },
      run.timeline,
      ({ time, summary }) => ({
        ...textRow(summary),
        description: timeLabel(time),
      }),
    ),
  ];
}
