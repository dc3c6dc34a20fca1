import * as vscode from 'vscode';
import { nameOf } from '../language-models';
import {
  type ReviewerConfiguration,
  readReviewerSettings,
  secretName,
  writeReviewerSettings,
} from '../reviewer-settings';

const { t } = vscode.l10n;

interface ReviewerItem extends vscode.QuickPickItem {
  readonly choose?: () => Partial<ReviewerConfiguration> | Promise<Partial<ReviewerConfiguration>>;
}

const separator = (label: string): ReviewerItem => ({ label, kind: vscode.QuickPickItemKind.Separator });

/** Nothing is changed until the last question is answered. */
export async function chooseReviewer(secrets: vscode.SecretStorage): Promise<void> {
  const picked = await vscode.window.showQuickPick(itemsFor(readReviewerSettings(), secrets), {
    title: t('Who should review? The checks run with or without a model'),
    placeHolder: t('The reviewer is sent the diff and the rules, with secrets masked'),
    matchOnDescription: true,
  });
  if (!picked?.choose) throw new vscode.CancellationError();
  await writeReviewerSettings(await picked.choose());
}

async function itemsFor(
  current: ReviewerConfiguration,
  secrets: vscode.SecretStorage,
): Promise<ReviewerItem[]> {
  const models = await vscode.lm.selectChatModels().then(undefined, () => []);
  const marked = (isCurrent: boolean, text = ''): string =>
    [text, isCurrent && t('current')].filter(Boolean).join(' · ');
  const provider = (label: string, name: string): ReviewerItem => ({
    label,
    description: marked(current.kind === 'http' && current.model.startsWith(`${name}/`)),
    choose: () => askForHttp(name, label, current, secrets),
  });
  return [
    {
      label: t('No model'),
      description: marked(current.kind === 'none', t('only the scanners and the checks')),
      choose: () => ({ kind: 'none' }),
    },
    separator(t('Models in VS Code')),
    ...models.map((model): ReviewerItem => ({
      label: model.name,
      description: marked(current.kind === 'editor' && current.model === nameOf(model), nameOf(model)),
      choose: () => ({ model: nameOf(model), kind: 'editor' }),
    })),
    separator(t('HTTP providers')),
    provider('Anthropic…', 'anthropic'),
    provider('Google…', 'google'),
    provider('OpenAI…', 'openai'),
    provider('Ollama…', 'ollama'),
    provider(t('OpenAI-compatible server…'), 'openai-compatible'),
    separator(t('Other')),
    {
      label: t('A command…'),
      description: marked(current.kind === 'command', t('such as a coding agent')),
      choose: async () => ({
        command: await ask({
          title: t('Reviewer command'),
          prompt: t('It reads the brief on stdin and prints a report. It runs without a shell.'),
          value: current.command,
        }),
        kind: 'command',
      }),
    },
  ];
}

async function askForHttp(
  provider: string,
  label: string,
  current: ReviewerConfiguration,
  secrets: vscode.SecretStorage,
): Promise<Partial<ReviewerConfiguration>> {
  const title = label.replace('…', '');
  const isSame = current.model.startsWith(`${provider}/`);
  const kept = isSame ? current.baseUrl : '';
  const isOwnServer = provider === 'openai-compatible';
  const baseUrl = isOwnServer
    ? await ask({ title, prompt: t('Its address, such as http://localhost:8080/v1.'), value: kept })
    : kept;
  const name = await ask({
    title,
    prompt: t("The model's id, as the provider spells it."),
    value: isSame ? current.model.slice(provider.length + 1) : '',
  });
  const settings = { model: `${provider}/${name}`, baseUrl, kind: 'http' } as const;
  if (provider === 'ollama') return settings;

  const secret = secretName(settings);
  const key = await ask({
    title,
    prompt: t("The API key, which VS Code's secret storage keeps. Leave it empty to store none."),
    value: await secrets.get(secret),
    password: true,
    validateInput: undefined,
  });
  await (key === '' ? secrets.delete(secret) : secrets.store(secret, key));
  return settings;
}

async function ask(options: vscode.InputBoxOptions): Promise<string> {
  const answer = await vscode.window.showInputBox({
    ignoreFocusOut: true,
    validateInput: text => (text.trim() === '' ? t('This is needed. Press Escape to cancel.') : undefined),
    ...options,
  });
  if (answer === undefined) throw new vscode.CancellationError();
  return answer.trim();
}
