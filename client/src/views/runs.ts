import * as vscode from 'vscode';
import {
  type GateReport,
  type Reason,
  type RunReport,
  type RunSummary,
  type RunsState,
  showRunRequest,
} from '../../../server/src/protocol';
import type { PushedStates } from '../pushed-states';
import type { Sluice } from '../sluice';
import {
  byRepository,
  failureRow,
  loadingRow,
  outcomeRows,
  sentenceRows,
  textRow,
  unprovenRows,
} from './repository-rows';
import { type Row, RowView, errorIcon, group, icon } from './rows';
import { decisionLook, gateLook, runCaption, runLook, timeLabel } from './run-wording';
import { scopeLabel } from './wording';

const { t } = vscode.l10n;

export function registerRunsView(
  { server, repositories }: Sluice,
  runs: PushedStates<RunsState>,
): vscode.Disposable {
  const runRow = (root: string, run: RunSummary): Row => ({
    key: run.run_id,
    subject: run.run_id,
    label: run.run_id.slice(-6),
    description: runCaption(run),
    tooltip: `${run.run_id}\n${runCaption(run)}`,
    iconPath: runLook(run).iconPath,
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
      ({ root, preview }) => {
        const state = runs.of(root);
        if (!state) return [loadingRow()];
        const isEmpty =
          preview.kind === 'ready' && preview.value.change.files.every(({ unsaved }) => unsaved);
        return [
          ...outcomeRows(state.gate, gate =>
            isEmpty && gate.decision === 'allowed' ? [] : [gateRow(root, gate)],
          ),
          ...outcomeRows(state.runs, ({ runs: latest, total }) => [
            ...latest.map(run => runRow(root, run)),
            ...(total > latest.length
              ? [textRow(t('{0} older. "sluice run list" shows them.', total - latest.length))]
              : []),
          ]),
        ];
      },
      ({ scope }) => scopeLabel(scope),
    ),
  );
  return vscode.Disposable.from(
    view,
    runs.onDidChange(() => view.refresh()),
  );
}

/** The reasons that a review answers. */
const awaitsReview = /^(gate|verify|review)_(could_)?not_run$/;

/** What the user can do about the gate's decision, as rows to click. */
function actionRows(root: string, { decision, reasons, run_id }: GateReport): Row[] {
  const action = (label: string, command: string, argument: object): Row => ({
    key: command,
    label,
    iconPath: icon('arrow-right', 'textLink.foreground'),
    command: { command, title: label, arguments: [argument] },
  });
  const present = { root, subject: run_id ?? undefined, isPresent: true };
  return [
    reasons.some(({ code }) => code === 'blocking_finding') &&
      action(t('Go to Next Finding'), 'sluice.nextFinding', { root }),
    reasons.some(({ code }) => awaitsReview.test(code)) &&
      action(t('Review Changes'), 'sluice.reviewChanges', { root }),
    decision === 'needs_approval' && action(t('Read the summary and approve…'), 'sluice.approve', present),
  ].filter(row => row !== false);
}

function gateRow(root: string, gate: GateReport): Row {
  return {
    key: 'gate',
    ...gateLook(gate),
    description:
      gate.run_id === null
        ? t('the present change')
        : t('the present change, run {0}', gate.run_id.slice(-6)),
    isExpanded: true,
    children: () => [
      ...gate.approvals.map(({ approver, reason, signed }) => ({
        ...textRow(
          signed ? t('Signed by {0}: {1}', approver, reason) : t('Approved by {0}: {1}', approver, reason),
        ),
        iconPath: icon('verified'),
      })),
      // The view is short, so what to do comes before the reasons.
      ...actionRows(root, gate),
      ...reasonRows(gate.reasons),
      ...unprovenRows(gate, false),
    ],
  };
}

const reasonsShown = 100;

function reasonRows(reasons: readonly Reason[]): Row[] {
  const rest = reasons.length - reasonsShown;
  return [
    ...reasons.slice(0, reasonsShown).map(({ decision, code, message, next_step }) => ({
      ...textRow(message),
      tooltip: `${message}\n\n${next_step}`,
      iconPath: decisionLook(decision).iconPath,
      isExpanded: decision === 'unchecked' && !awaitsReview.test(code),
      children: () => sentenceRows(next_step).map(row => ({ ...row, iconPath: icon('arrow-right') })),
    })),
    ...(rest > 0 ? [textRow(t('and {0} more', rest))] : []),
  ];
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
    ...unprovenRows(run, false),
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
