import * as vscode from 'vscode';
import {
  type Failure,
  type RepositoryParams,
  type RepositoryState,
  type ReviewReport,
  type ReviewerChoice,
  briefRequest,
  completeRequest,
  reviewProgress,
  reviewRequest,
} from '../../../server/src/protocol';
import { complete } from '../language-models';
import { readReviewerSettings, reviewerChoice } from '../reviewer-settings';
import { type Sluice, command, tell, unlinked } from '../sluice';
import { withoutIcons } from '../views/finding-wording';
import { resultOf } from '../views/review-result';
import { fileCount } from '../views/wording';
import { chooseReviewer } from './choose-reviewer';

const { t } = vscode.l10n;

/** A row of the Review view, a repository of the Source Control view, or a button that asks for every file. */
type ReviewArgument =
  (Partial<RepositoryParams> & { readonly rootUri?: vscode.Uri; readonly full?: boolean }) | undefined;

export function registerReviewCommands({ context, server, repositories }: Sluice): vscode.Disposable {
  server.onRequest(completeRequest, complete);

  const choose = (given: ReviewArgument): Promise<RepositoryState> =>
    repositories.choose({ root: given?.root ?? given?.rootUri?.toString() });

  async function offerToSave({ root, scope }: RepositoryState): Promise<void> {
    const unsaved = vscode.workspace.textDocuments.filter(
      ({ isDirty, uri }) => isDirty && repositories.holding(uri)?.root === root,
    );
    if (unsaved.length === 0 || scope.kind === 'staged') return;
    const [save, ignore] = [t('Save and Continue'), t('Use the Saved Text')];
    const names = unsaved.slice(0, 10).map(({ uri }) => vscode.workspace.asRelativePath(uri));
    const answer = await vscode.window.showWarningMessage(
      t('Save {0} first? A review reads only what is saved.', fileCount(unsaved.length)),
      { modal: true, detail: names.join('\n') },
      save,
      ignore,
    );
    if (answer === undefined) throw new vscode.CancellationError();
    if (answer === save && (await Promise.all(unsaved.map(async file => file.save()))).includes(false))
      throw new Error(t('A file could not be saved. Save or revert it, then try again.'));
  }

  function run(root: string, reviewer: ReviewerChoice, full: boolean | undefined): Thenable<ReviewReport> {
    return vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: t('Reviewing'), cancellable: true },
      (progress, token) => {
        progress.report({ message: t('Planning.') });
        return server.withProgress(
          reviewProgress,
          ({ message }) => {
            server.log.info(message);
            progress.report({ message: unlinked(message) });
          },
          progressToken => server.request(reviewRequest, { root, reviewer, full, progressToken }, token),
          token,
        );
      },
    );
  }

  async function reviewChanges(given: ReviewArgument): Promise<void> {
    if (!vscode.workspace.isTrusted)
      throw new Error(t("A review runs this repository's commands. Trust the workspace first."));
    const repository = await choose(given);
    const { root } = repository;
    if (readReviewerSettings().kind === 'ask') await chooseReviewer(context.secrets);
    await offerToSave(repository);
    const reviewer = await reviewerChoice(context.secrets);
    const report = await run(root, reviewer, given?.full).then(undefined, (error: unknown) => {
      const failure = (error as { data?: Failure }).data;
      if (failure?.code !== 'reviewer_settings') throw error;
      throw new Error(t('{0} "Sluice: Choose Reviewer…" sets the reviewer and its key.', failure.message));
    });
    for (const { step, status, detail } of report.steps) server.log.info(`${step}: ${status}. ${detail}`);
    await vscode.commands.executeCommand('sluice.findings.focus');
    // The message may stay unanswered, and the command has finished.
    void offerNextStep(root, report, reviewer);
  }

  async function offerNextStep(root: string, report: ReviewReport, reviewer: ReviewerChoice): Promise<void> {
    const { message, isWarning, actions } = resultOf(root, report, reviewer);
    const show = isWarning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
    const action = await show(unlinked(message), ...actions);
    if (!action) return;
    const isDone = await vscode.commands.executeCommand(action.command, action.argument);
    if (action.resumes && isDone === true)
      await vscode.commands.executeCommand('sluice.reviewChanges', { root });
  }

  async function copyBrief(given: ReviewArgument): Promise<void> {
    const repository = await choose(given);
    await offerToSave(repository);
    const maxInputTokens = readReviewerSettings().maxInputTokens ?? undefined;
    const { root } = repository;
    const { parts, already_reviewed } = await server.request(briefRequest, {
      root,
      maxInputTokens,
      full: given?.full,
    });
    const items = parts.map(({ prompt, files, size }, index) => ({
      prompt,
      label: t('Part {0} of {1}', index + 1, parts.length),
      description: t('{0}, about {1} tokens', fileCount(files.length), size.tokens.toLocaleString()),
      detail: withoutIcons(files.slice(0, 20).join(', ')),
    }));
    if (items.length === 0)
      throw new Error(t('Nothing has changed, or every changed file is excluded. Choose another scope.'));
    const picked =
      items.length === 1
        ? items[0]
        : await vscode.window.showQuickPick(items, { title: t('The brief is split. Copy which part?') });
    if (!picked) return;
    await vscode.env.clipboard.writeText(picked.prompt);
    const copied = items.length === 1 ? t('Copied the brief') : t('{0} copied', picked.label);
    const message = t(
      '{0}: {1}. Save the reply in .sluice/inbox/ to see its findings.',
      copied,
      picked.description,
    );
    if (already_reviewed.length === 0) tell(message);
    else void offerWholeBrief(root, message, already_reviewed.length);
  }

  async function offerWholeBrief(root: string, copied: string, leftOut: number): Promise<void> {
    const message = `${copied} ${t('Left out as already reviewed: {0}.', fileCount(leftOut))}`;
    if (await vscode.window.showInformationMessage(message, t('Copy All Files')))
      await vscode.commands.executeCommand('sluice.copyBrief', { root, full: true });
  }

  return vscode.Disposable.from(
    command('sluice.reviewChanges', reviewChanges),
    command('sluice.chooseReviewer', () => chooseReviewer(context.secrets)),
    command('sluice.copyBrief', copyBrief),
  );
}
