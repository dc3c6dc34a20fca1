import * as vscode from 'vscode';
import {
  type Answers,
  type CreateParams,
  type FiringFilesParams,
  type Question,
  createRequest,
  firingFilesRequest,
  showFiringFilesCommand,
} from '../../../server/src/protocol';
import { type Sluice, command, unlinked } from '../sluice';
import { withoutIcons } from '../views/finding-wording';

const { t } = vscode.l10n;

const ruleAction = vscode.CodeActionKind.Empty.append('sluice');

type CreateArgument = Partial<Pick<CreateParams, 'root' | 'answers' | 'from'>>;

export function registerAuthoringCommands(sluice: Sluice): vscode.Disposable {
  return vscode.Disposable.from(
    command('sluice.newSkill', (given?: CreateArgument) => create(sluice, 'skill', t('New Skill'), given)),
    command('sluice.newPerspective', (given?: CreateArgument) =>
      create(sluice, 'perspective', t('New Rule'), given),
    ),
    command('sluice.newRuleForCode', () => newRuleForCode(sluice)),
    vscode.languages.registerCodeActionsProvider(
      { scheme: 'file' },
      {
        provideCodeActions({ uri }, selection, { triggerKind }) {
          // Offered unasked, it would put a light bulb beside every selection.
          const isAsked = triggerKind === vscode.CodeActionTriggerKind.Invoke;
          if (!isAsked || selection.isEmpty || !sluice.repositories.holding(uri)) return [];
          const title = t('New Rule for This Code…');
          const action = new vscode.CodeAction(title, ruleAction);
          action.command = { title, command: 'sluice.newRuleForCode' };
          return [action];
        },
      },
      { providedCodeActionKinds: [ruleAction] },
    ),
    command(showFiringFilesCommand, (params: FiringFilesParams) => showFiringFiles(sluice, params)),
  );
}

async function newRuleForCode(sluice: Sluice): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const root = sluice.repositories.holding(editor?.document.uri)?.root;
  if (!editor || root === undefined) throw new Error(t('Select code in a file of the repository first.'));
  // A range of the editor's own is sent as a list.
  const plain = ({ line, character }: vscode.Position): { line: number; character: number } => ({
    line,
    character,
  });
  const range = { start: plain(editor.selection.start), end: plain(editor.selection.end) };
  const from = { uri: editor.document.uri.toString(), range };
  await create(sluice, 'perspective', t('New Rule for This Code'), { root, from });
}

/** Puts the server's questions to the user until it has made the thing. */
async function create(
  { server, repositories }: Sluice,
  what: CreateParams['what'],
  title: string,
  given?: CreateArgument,
): Promise<void> {
  const { root } = await repositories.choose(given);
  let answers: Answers = given?.answers ?? {};
  for (;;) {
    const step = await server.request(createRequest, { root, what, answers, from: given?.from });
    if (step.kind === 'created') {
      const { start, end } = step.location.range;
      const selection = new vscode.Range(start.line, start.character, end.line, end.character);
      await vscode.window.showTextDocument(vscode.Uri.parse(step.location.uri), {
        selection,
        preview: false,
      });
      return;
    }
    const { key } = step.question;
    const answer = await ask(title, step.question, answers[key]);
    if (answer === undefined) return;
    answers = { ...answers, [key]: answer };
  }
}

export async function ask(
  title: string,
  question: Question,
  earlier: string | undefined,
): Promise<string | undefined> {
  const { prompt, choices, example, complaint } = question;
  const options = { title, ignoreFocusOut: true };
  if (choices) {
    const items = choices.map(choice => ({
      ...choice,
      label: withoutIcons(choice.label),
      // A detail's tooltip is read as Markdown, where a backslash before a symbol would vanish.
      detail: choice.detail?.replaceAll('\\', '\\\u200B'),
    }));
    return (await vscode.window.showQuickPick(items, { ...options, placeHolder: prompt }))?.value;
  }
  return vscode.window.showInputBox({
    ...options,
    prompt: unlinked(complaint ?? prompt),
    placeHolder: example,
    value: earlier,
  });
}

async function showFiringFiles({ server }: Sluice, params: FiringFilesParams): Promise<void> {
  const files = await server.request(firingFilesRequest, params);
  const picked = await vscode.window.showQuickPick(
    files.map(({ path, pattern, uri, line }) => ({
      uri,
      selection: line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0),
      label: withoutIcons(line === undefined ? path : `${path}:${line}`),
      description: withoutIcons(uri === null ? t('{0} (no longer exists)', pattern) : pattern),
    })),
    { title: t('Changed files that fire this rule'), matchOnDescription: true },
  );
  if (picked?.uri)
    await vscode.window.showTextDocument(vscode.Uri.parse(picked.uri), { selection: picked.selection });
}
