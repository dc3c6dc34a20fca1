import * as vscode from 'vscode';
import {
  type ApprovalParams,
  type ApprovalSummary,
  type Confirmable,
  type Failure,
  type RunParams,
  type RunSummary,
  type RunsState,
  approvalSummaryRequest,
  approveRequest,
  confirmationRequired,
  openDiffCommand,
  presentRunRequest,
  rejectRequest,
  revokeRequest,
  setRunAsideRequest,
} from '../../../server/src/protocol';
import type { PushedStates } from '../pushed-states';
import { type Sluice, command, tell } from '../sluice';
import type { ViewedFiles } from '../viewed-files';
import { withoutIcons } from '../views/finding-wording';
import { createPageView } from '../views/page';
import type { RunDiffs } from '../views/run-diffs';
import { runCaption, runLook } from '../views/run-wording';
import { fileCount } from '../views/wording';
import { askForReason } from './reason';

const { t } = vscode.l10n;

/** A run's id or its row. With `isPresent` and no id, the present change is meant. */
type RunArgument =
  | string
  | {
      readonly root?: string;
      readonly subject?: string;
      readonly isPresent?: boolean;
      readonly purpose?: ApprovalParams['purpose'];
    }
  | undefined;

export function registerApprovalCommands(
  { server, repositories }: Sluice,
  runs: PushedStates<RunsState>,
  diffs: RunDiffs,
  viewed: ViewedFiles,
): vscode.Disposable {
  const summaryView = createPageView('approval', [openDiffCommand]);

  async function choose(
    given: RunArgument,
    isOffered: (run: RunSummary) => boolean,
    mayStart = false,
  ): Promise<RunParams> {
    const target = typeof given === 'string' ? { subject: given } : (given ?? {});
    const { root } = await repositories.choose(target);
    if (target.subject !== undefined) return { root, run: target.subject };
    if (target.isPresent) return server.request(presentRunRequest, { root });

    const { gate, runs: listed } = runs.of(root) ?? {};
    const hasRun = gate?.kind === 'ready' && gate.value.run_id !== null;
    const items = [
      ...(mayStart && !hasRun
        ? [{ run: undefined, label: t('The present change'), description: t('starts its run') }]
        : []),
      ...(listed?.kind === 'ready' ? listed.value.runs : []).filter(isOffered).map(run => ({
        run: run.run_id,
        label: run.run_id,
        description: withoutIcons(`${runLook(run).label} · ${runCaption(run)}`),
      })),
    ];
    if (items.length === 0)
      throw new Error(t('There is no run that this applies to. The Runs view shows the state of each.'));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: t('Which run?') });
    if (!picked) throw new vscode.CancellationError();
    return picked.run === undefined ? server.request(presentRunRequest, { root }) : { root, run: picked.run };
  }

  /** Gives true once it is approved, so that a review which waited for that can go on. */
  async function approve(argument: RunArgument | vscode.Uri): Promise<true> {
    // A title bar's button is given its editor's URI. It approves the run that is being read, and no later one.
    const given = argument === undefined || argument instanceof vscode.Uri ? diffs.active : argument;
    const purpose = typeof given === 'object' && 'purpose' in given ? given.purpose : undefined;
    const target = await choose(
      given,
      ({ state, stale, draft }) => !stale && !draft && isUnrejected(state),
      true,
    );
    const params = { ...target, purpose };
    const { summary, page } = await server.request(approvalSummaryRequest, { ...params, viewed: viewed.all });
    const { run_id: run, token, follows } = summary;
    summaryView.dispose();
    const hasNewCode = summary.purpose === 'integrate' && follows?.differing?.length !== 0;
    if (hasNewCode && !diffs.isOpened(target.root, run)) await diffs.open({ root: target.root, run });
    summaryView.show(page, diffs.column);
    const { prompt, question } = {
      integrate: { prompt: t('Why may this merge?'), question: t('Approve this change?') },
      plan: { prompt: t('Why may this plan go ahead?'), question: t('Approve the plan of run {0}?', run) },
      publish: {
        prompt: t('Why may this be sent?'),
        question: t('Approve and send the payload of run {0}?', run),
      },
    }[summary.purpose];
    // The box stays open while files are read and ticked, and the page keeps up with that.
    let latest = Promise.resolve({ summary, ticks: viewed.all });
    const ticking = viewed.onDidChange(() => {
      const [earlier, ticks] = [latest, viewed.all];
      latest = earlier
        .then(async () => {
          const fresh = await server.request(approvalSummaryRequest, { ...params, viewed: ticks });
          summaryView.show(fresh.page, diffs.column);
          return { summary: fresh.summary, ticks };
        })
        .catch(() => earlier);
    });
    try {
      const reason = await askForReason(page.title, prompt);
      const { summary: seen, ticks } = await latest;
      await confirm(question, detailOf(seen, reason), t('Approve'));
      const { file } = await server.request(approveRequest, { ...params, run, token, reason, viewed: ticks });
      if (file !== null) tell(t('Approved and signed. Commit {0} with the change.', file));
    } finally {
      ticking.dispose();
    }
    summaryView.dispose();
    return true;
  }

  async function reject(given: RunArgument): Promise<void> {
    const target = await choose(given, ({ state }) => isUnrejected(state), true);
    const reason = await askForReason(
      t('Reject run {0}', target.run),
      t('A rejection blocks these bytes until it is revoked.'),
    );
    tellOfRemoval(await server.request(rejectRequest, { ...target, reason }));
  }

  async function revoke(given: RunArgument): Promise<void> {
    const target = await choose(given, ({ state }) => state === 'approved' || state === 'rejected');
    const reason = await askForReason(
      t('Revoke the decision on run {0}', target.run),
      t('The reason is recorded under your name.'),
    );
    tellOfRemoval(
      await confirming(t('Lift the rejection?'), t('Lift Rejection'), answer =>
        server.request(revokeRequest, { ...target, reason, ...answer }),
      ),
    );
  }

  async function setAside(given: RunArgument): Promise<void> {
    const target = await choose(given, ({ state }) => state === 'damaged');
    const { kept_at } = await confirming(t('Set the run aside?'), t('Set Aside'), answer =>
      server.request(setRunAsideRequest, { ...target, ...answer }),
    );
    tell(
      kept_at === null
        ? t('What could not be read no longer counts.')
        : t('The run no longer counts. It is kept in {0}', kept_at),
    );
  }

  return vscode.Disposable.from(
    summaryView,
    // A page that was left open is about an earlier reading.
    diffs.onDidOpen(() => summaryView.dispose()),
    command('sluice.approve', approve),
    command('sluice.reject', reject),
    command('sluice.revoke', revoke),
    command('sluice.setRunAside', setAside),
  );
}

const isUnrejected = (state: RunSummary['state']): boolean => state === 'open' || state === 'approved';

function detailOf(summary: ApprovalSummary, reason: string): string {
  const { files, risk_level, dismissed, unviewed, viewed_count } = summary;
  const fixed = dismissed.filter(({ triage }) => triage === 'fixed').length;
  return [
    t('{0}, risk {1}.', fileCount(files.length), risk_level),
    fixed > 0 && t('Blockers marked fixed: {0}', fixed),
    dismissed.length > fixed && t('Dismissed blockers: {0}', dismissed.length - fixed),
    viewed_count !== null && t('Files viewed: {0} of {1}', viewed_count, files.length),
    unviewed?.length && t('Cliff files not viewed: {0}', unviewed.length),
    t('Reason: {0}', reason),
  ]
    .filter(Boolean)
    .join('\n');
}

function tellOfRemoval({ removed_file }: { readonly removed_file: string | null }): void {
  if (removed_file !== null)
    tell(t('Deleted {0}. If it was committed, commit its deletion too.', removed_file));
}

async function confirm(question: string, detail: string, yes: string): Promise<void> {
  if ((await vscode.window.showWarningMessage(question, { modal: true, detail }, yes)) !== yes)
    throw new vscode.CancellationError();
}

/** The server says when a request needs a person's confirmation. */
async function confirming<T>(
  question: string,
  yes: string,
  send: (answer: Confirmable) => Promise<T>,
): Promise<T> {
  try {
    return await send({});
  } catch (error) {
    const failure = (error as { data?: Failure }).data;
    if (failure?.code !== confirmationRequired) throw error;
    await confirm(question, failure.message, yes);
    return send({ confirmed: true });
  }
}
