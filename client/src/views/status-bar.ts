import * as vscode from 'vscode';
import type { RepositoryState, RunsState } from '../../../server/src/protocol';
import type { PushedStates } from '../pushed-states';
import type { Sluice } from '../sluice';
import { gapsOf } from './repository-rows';
import { gateLook } from './run-wording';
import { fileCount, riskLook, scopeLabel } from './wording';

const { t } = vscode.l10n;

interface Status {
  readonly text: string;
  readonly tooltip: string;
  readonly isTrouble?: boolean;
}

export function registerStatusBar(
  { repositories }: Sluice,
  runs: PushedStates<RunsState>,
): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('sluice.status', vscode.StatusBarAlignment.Left, 50);
  item.name = 'Sluice';

  const update = (): void => {
    const { active, failures } = repositories;
    const status = active
      ? statusOf(active, runs.of(active.root)?.gate)
      : failures[0] && unchecked(failures[0].message);
    if (!status) {
      item.hide();
      return;
    }
    item.text = status.text;
    item.command = active ? 'sluice.decision.focus' : 'sluice.review.focus';
    item.tooltip = active
      ? `Sluice · ${active.name} · ${scopeLabel(active.scope)}\n${status.tooltip}`
      : status.tooltip;
    item.backgroundColor = status.isTrouble
      ? new vscode.ThemeColor('statusBarItem.warningBackground')
      : undefined;
    item.show();
  };
  return vscode.Disposable.from(
    item,
    runs.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}

function unchecked(message: string): Status {
  return { text: `$(warning) ${t('Sluice: could not check')}`, tooltip: message, isTrouble: true };
}

function statusOf({ preview }: RepositoryState, gate: RunsState['gate'] | undefined): Status {
  if (preview.kind === 'unchecked') return unchecked(preview.message);
  const { change, risk_level, rules, tests, unloaded } = preview.value;
  if (unloaded.length > 0) {
    return {
      text: `$(warning) ${t('Sluice: incomplete')}`,
      tooltip: t('These do not load: {0}', unloaded.join(', ')),
      isTrouble: true,
    };
  }
  if (change.files.length === 0) return { text: '$(check) Sluice', tooltip: t('Nothing has changed') };
  if (gate?.kind === 'unchecked') return unchecked(gate.message);
  // The gate goes by the base's rules and the saved files, so its decision is shown with its own risk.
  const judged = gate && change.files.some(({ unsaved }) => !unsaved) ? gate.value : undefined;
  const risk = judged?.risk_level ?? risk_level;
  const look = riskLook(risk);
  const verdict = judged ? gateLook(judged).label : gate ? t('Not saved') : t('Checking…');
  const fired = rules.filter(rule => rule.fires).length;
  return {
    text: `$(${look.icon}) ${risk} · ${fired === 1 ? t('1 rule') : t('{0} rules', fired)} · ${verdict}`,
    tooltip: [
      look.meaning,
      `${fileCount(change.files.length)} · ${t('Tests selected: {0}', tests.selected.length)}`,
      ...(judged ? [t('Not proved: {0}', gapsOf(judged).length)] : []),
    ].join('\n'),
    isTrouble: judged?.decision === 'blocked',
  };
}
