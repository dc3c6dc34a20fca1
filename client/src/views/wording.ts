import * as vscode from 'vscode';
import type { RiskLevel, Scope } from '../../../server/src/protocol';

const { t } = vscode.l10n;

export function scopeLabel(scope: Scope): string {
  if (scope.kind === 'base') return t('Changes since {0}', scope.ref.replace(/^refs\/remotes\//, ''));
  return scope.kind === 'staged' ? t('Staged changes') : t('Working changes');
}

export function fileCount(amount: number): string {
  return amount === 1 ? t('1 file') : t('{0} files', amount);
}

/** Each level has its own shape, so that colour is never the only cue. */
export function riskLook(level: RiskLevel): { icon: string; colour: string; meaning: string } {
  return {
    Cliff: { icon: 'flame', colour: 'charts.red', meaning: t('A person approves first') },
    Hill: { icon: 'triangle-up', colour: 'charts.yellow', meaning: t('Checks decide') },
    Plain: { icon: 'dash', colour: 'charts.green', meaning: t('No person needed') },
  }[level];
}
