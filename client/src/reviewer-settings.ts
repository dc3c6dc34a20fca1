import * as vscode from 'vscode';
import type { ReviewerChoice } from '../../server/src/protocol';
import { findModel } from './language-models';

const section = 'sluice.reviewer';
/** The rest is room for a request to repair the reply. */
const shareOfContext = 0.9;

/** The manifest gives each of these the machine's scope, so no workspace file can set one. */
export interface ReviewerConfiguration {
  readonly kind: ReviewerChoice['kind'] | 'ask';
  readonly model: string;
  readonly baseUrl: string;
  readonly command: string;
  readonly maxInputTokens: number | null;
}

export function readReviewerSettings(): ReviewerConfiguration {
  return vscode.workspace.getConfiguration().get(section) as ReviewerConfiguration;
}

export async function writeReviewerSettings(settings: Partial<ReviewerConfiguration>): Promise<void> {
  for (const [key, value] of Object.entries(settings))
    await vscode.workspace.getConfiguration(section).update(key, value === '' ? undefined : value, true);
}

/** A key is kept for one provider at one address, so an edit to the settings cannot send it to another. */
export function secretName({ model, baseUrl }: Pick<ReviewerConfiguration, 'model' | 'baseUrl'>): string {
  return `reviewer key ${model.split('/', 1).join('')} ${baseUrl}`;
}

export async function reviewerChoice(secrets: vscode.SecretStorage): Promise<ReviewerChoice> {
  const settings = readReviewerSettings();
  const { kind, model, baseUrl, command } = settings;
  const maxInputTokens = settings.maxInputTokens ?? undefined;
  switch (kind) {
    case 'command':
      return { kind, command, maxInputTokens };
    case 'http': {
      const key = await secrets.get(secretName(settings));
      return { kind, model, baseUrl: baseUrl || undefined, key, maxInputTokens, proxy: editorProxy() };
    }
    case 'editor': {
      // A model that has gone fails at its own step, so that the other steps still run.
      const context = (await findModel(model))?.maxInputTokens;
      const fitting = context && Math.min(Math.floor(context * shareOfContext), maxInputTokens ?? Infinity);
      return { kind, model, maxInputTokens: fitting || maxInputTokens };
    }
    default:
      return { kind: 'none' };
  }
}

/** The server is a process of its own, so VS Code's proxy does not reach it by itself. No workspace file can set these. */
function editorProxy(): Extract<ReviewerChoice, { kind: 'http' }>['proxy'] {
  const http = vscode.workspace.getConfiguration('http');
  if (http.get('proxySupport') === 'off') return undefined;
  return { url: http.get('proxy'), bypass: http.get('noProxy') };
}
