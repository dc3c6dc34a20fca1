import * as vscode from 'vscode';
import type { Decision, GateReport, RunSummary } from '../../../server/src/protocol';
import { errorIcon, icon, warningIcon } from './rows';

const { t } = vscode.l10n;

interface Look {
  readonly label: string;
  readonly iconPath: vscode.ThemeIcon;
}

export function decisionLook(decision: Decision): Look {
  return {
    blocked: { label: t('Blocked'), iconPath: errorIcon },
    unchecked: { label: t('Unchecked'), iconPath: warningIcon },
    needs_approval: { label: t('Needs approval'), iconPath: icon('person', 'charts.yellow') },
    allowed: { label: t('Allowed'), iconPath: icon('pass', 'charts.green') },
  }[decision];
}

export function gateLook({ decision, approvals }: GateReport): Look {
  const look = decisionLook(decision);
  return decision === 'allowed' && approvals.length > 0 ? { ...look, label: t('Approved') } : look;
}

export function runLook({ state, stale }: RunSummary): Look {
  const look = {
    open: { label: t('Open run'), iconPath: icon('circle-large-outline') },
    approved: { label: t('Approved'), iconPath: icon('pass', 'charts.green') },
    rejected: { label: t('Rejected'), iconPath: icon('circle-slash', 'charts.red') },
    finished: { label: t('Merged'), iconPath: icon('git-merge', 'charts.purple') },
    damaged: { label: t('Damaged'), iconPath: errorIcon },
  }[state];
  if (!stale || state === 'finished' || state === 'damaged') return look;
  return {
    label: state === 'open' ? t('Edited since') : t('{0}, edited since', look.label),
    iconPath: icon('history', 'disabledForeground'),
  };
}

export function timeLabel(time: string): string {
  return new Date(time).toLocaleString(vscode.env.language, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });
}

export function runCaption({ draft, branch, started_at }: RunSummary): string {
  return [draft && t('draft'), started_at && timeLabel(started_at), branch].filter(Boolean).join(' · ');
}
