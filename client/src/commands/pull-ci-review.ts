import * as vscode from 'vscode';
import { type CiReview, type RepositoryParams, pullCiReviewRequest } from '../../../server/src/protocol';
import { type Sluice, command, unlinked } from '../sluice';
import { findingsOf } from '../views/review-result';
import { gateLook } from '../views/run-wording';
import { scopeLabel } from '../views/wording';
import { isSameScope, setScope } from './scope';

const { t } = vscode.l10n;
const { executeCommand } = vscode.commands;

export function registerPullCommand(sluice: Sluice): vscode.Disposable {
  return command('sluice.pullCiReview', async (given?: Partial<RepositoryParams>) => {
    if (!vscode.workspace.isTrusted)
      throw new Error(t("A pull uses this repository's git settings. Trust the workspace first."));
    const { root, scope } = await sluice.repositories.choose(given);
    const review = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: t("Pulling CI's review"), cancellable: true },
      (_, token) =>
        sluice.server.request(pullCiReviewRequest, { root }, token).catch((error: unknown) => {
          throw token.isCancellationRequested ? new vscode.CancellationError() : error;
        }),
    );
    const switches = review.pull_request !== null && !isSameScope(scope, review.scope);
    if (switches) await setScope(sluice, root, review.scope);
    if (review.pull_request !== null) await executeCommand('sluice.findings.focus');

    const sentences = sentencesOf(review, switches);
    const isCurrent = review.run_id !== null;
    const show = isCurrent ? vscode.window.showInformationMessage : vscode.window.showWarningMessage;
    // The message may stay unanswered, and the command has finished. Without a button it would show one line.
    void show(unlinked(sentences.filter(Boolean).join(' ')), t('Close'));
  });
}

function sentencesOf(review: CiReview, switches: boolean): (string | false)[] {
  const { pull_request, differs, gate } = review;
  if (pull_request === null)
    return [
      t(
        "CI has stored no review of this branch yet. Pull again once its pull request's checks have finished.",
      ),
    ];
  const pulled = [
    t("Pulled CI's review of pull request {0}.", pull_request),
    switches && t('The scope is now "{0}".', scopeLabel(review.scope)),
  ];
  if (differs === 'change')
    return [
      ...pulled,
      t(
        'The review is not about the files as they are here. Pull the branch and its base, or push your edits and wait for CI.',
      ),
    ];
  if (differs === 'rules')
    return [...pulled, t('CI judged these files by other rules. Pull the base, or rerun the workflow.')];
  return [
    ...pulled,
    t('The review is about exactly these files.'),
    `${gateLook(gate).label}: ${findingsOf(review)}`,
    !gate.reviewed && t('No model has reviewed all of them.'),
    {
      blocked: t('Next, fix or dismiss what blocks.'),
      unchecked: t('The Decision view has the next step.'),
      needs_approval: t('Next, read and approve the change.'),
      allowed: t('You can merge.'),
    }[gate.decision],
  ];
}
