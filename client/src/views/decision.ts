import * as vscode from 'vscode';
import type { GateReport, Reason, RepositoryState, RunsState } from '../../../server/src/protocol';
import type { FindingList } from '../finding-list';
import type { PushedStates } from '../pushed-states';
import { readReviewerSettings } from '../reviewer-settings';
import { type Sluice, command } from '../sluice';
import { awaitsReview } from './reason-rows';
import { RowView } from './rows';
import type { RunDiffs } from './run-diffs';
import { gateLook } from './run-wording';

const { t } = vscode.l10n;
const { executeCommand } = vscode.commands;

/** The manifest has a sentence and a button for each of these. */
type Situation =
  | 'checking'
  | 'empty'
  | 'unsaved'
  | 'finding'
  | 'findings'
  | 'edited'
  | 'editedWithNoModel'
  | 'editedElsewhere'
  | 'failed'
  | 'rejected'
  | 'invalid'
  | 'ci'
  | 'unrun'
  | 'unchecked'
  | 'approval'
  | 'reading'
  | 'voidedByEdit'
  | 'voidedByBase'
  | 'rebased'
  | 'voidedByRules'
  | 'approved'
  | 'unreviewed'
  | 'unreviewedWithNoModel'
  | 'allowed';

/** A review by CI could change the answer in each of these. */
const beforeReview: readonly Situation[] = [
  'edited',
  'editedWithNoModel',
  'editedElsewhere',
  'unrun',
  'approval',
  'voidedByEdit',
  'voidedByBase',
  'unreviewed',
  'unreviewedWithNoModel',
];

function situationOfApproval({ void_approval }: GateReport, isOpened: boolean): Situation {
  const { causes = [], differing } = void_approval ?? {};
  if (differing?.length === 0) return causes.includes('rules') ? 'voidedByRules' : 'rebased';
  if (isOpened) return 'reading';
  if (causes.includes('edit')) return 'voidedByEdit';
  return causes.includes('base') ? 'voidedByBase' : 'approval';
}

function situationOfGate(gate: GateReport, isOpened: boolean): Situation {
  const { decision, reasons, approvals, reviewed } = gate;
  const has = (...codes: Reason['code'][]): boolean => reasons.some(({ code }) => codes.includes(code));
  // With no model, a review only runs the checks. Once they have run, another would change nothing.
  const hasNoModel = readReviewerSettings().kind === 'none';
  const canReviewHelp = !hasNoModel || reasons.some(awaitsReview);
  switch (decision) {
    case 'blocked':
      if (has('rejected')) return 'rejected';
      if (has('criteria_invalid')) return 'invalid';
      if (gate.carried_blockers > 0 && !reviewed && canReviewHelp) return 'editedElsewhere';
      if (reasons.filter(({ code }) => code === 'blocking_finding').length > 1) return 'findings';
      return has('blocking_finding') ? 'finding' : 'failed';
    case 'unchecked':
      return reasons.every(reason => reason.decision !== 'unchecked' || awaitsReview(reason))
        ? 'unrun'
        : 'unchecked';
    case 'needs_approval':
      if (!has('outdated_blocker') || reviewed || isOpened) return situationOfApproval(gate, isOpened);
      return hasNoModel ? 'editedWithNoModel' : 'edited';
    case 'allowed':
      if (approvals.length > 0) return 'approved';
      if (reviewed) return 'allowed';
      return hasNoModel ? 'unreviewedWithNoModel' : 'unreviewed';
  }
}

function situationOf(
  { root, preview }: RepositoryState,
  state: RunsState | undefined,
  diffs: RunDiffs,
): Situation {
  const gate = state?.gate;
  if (preview.kind === 'unchecked' || gate?.kind === 'unchecked') return 'unchecked';
  const { files } = preview.value.change;
  if (files.length === 0) return 'empty';
  if (!gate) return 'checking';
  // The gate judges saved files, so it has nothing to say of these.
  if (files.every(({ unsaved }) => unsaved)) return 'unsaved';
  const situation = situationOfGate(gate.value, diffs.openedRun(root, gate) !== undefined);
  return state.ci === 'due' && !gate.value.reviewed && beforeReview.includes(situation) ? 'ci' : situation;
}

/** The sentences that say why there is no pass, each with its next step. */
function explanation({ preview }: RepositoryState, gate: RunsState['gate'] | undefined): string[] {
  if (preview.kind === 'unchecked') return [preview.message];
  if (gate?.kind !== 'ready') return gate ? [gate.message] : [];
  const { decision, reasons } = gate.value;
  return reasons
    .filter(reason => reason.decision === decision)
    .slice(0, 5)
    .map(({ message, next_step }) => `${message}\n${next_step}`);
}

/** Whether the change can merge, and one button for the next step. Only a view's welcome text can wrap or hold a button. */
export function registerDecisionView(
  { repositories }: Sluice,
  runs: PushedStates<RunsState>,
  findings: FindingList,
  diffs: RunDiffs,
): vscode.Disposable {
  const view = new RowView('sluice.decision', () => []);
  let shown: Situation | undefined;

  function update(): void {
    const { active, all } = repositories;
    const gate = active && runs.of(active.root)?.gate;
    const situation = active && situationOf(active, runs.of(active.root), diffs);
    const isJudged = gate?.kind === 'ready' && situation !== 'empty' && situation !== 'unsaved';
    view.tree.description = [all.length > 1 && active?.name, isJudged && gateLook(gate.value).label]
      .filter(Boolean)
      .join(' · ');
    if (situation !== shown) void executeCommand('setContext', 'sluice.situation', (shown = situation));
  }

  async function takeNextStep(): Promise<unknown> {
    const repository = await repositories.choose(repositories.active);
    const { root } = repository;
    const gate = runs.of(root)?.gate;
    const subject = (gate?.kind === 'ready' && gate.value.run_id) || undefined;
    switch (situationOf(repository, runs.of(root), diffs)) {
      case 'checking':
        return undefined;
      case 'empty':
        return executeCommand('sluice.chooseScope', { root });
      case 'unsaved':
        return vscode.workspace.saveAll();
      case 'finding':
      case 'findings': {
        const first = findings.all.find(each => each.root === root && each.blocking && each.uri);
        return first
          ? executeCommand('sluice.showFinding', { root, subject: first.id })
          : executeCommand('sluice.findings.focus');
      }
      case 'ci':
        return executeCommand('sluice.pullCiReview', { root });
      case 'rejected':
        return executeCommand('sluice.revoke', { root });
      case 'invalid':
        return executeCommand('workbench.actions.view.problems');
      case 'failed':
      case 'unchecked': {
        const detail = explanation(repository, gate).join('\n\n');
        return vscode.window.showWarningMessage(t('This change cannot merge yet.'), { modal: true, detail });
      }
      case 'edited':
      case 'editedElsewhere':
      case 'unrun':
      case 'unreviewed':
        return executeCommand('sluice.reviewChanges', { root });
      case 'approval':
      case 'editedWithNoModel':
      case 'voidedByEdit':
      case 'voidedByBase':
        return executeCommand('sluice.readChange', { root });
      case 'reading':
      case 'rebased':
      case 'voidedByRules':
        return executeCommand('sluice.approve', { root, subject, isPresent: true });
      case 'approved':
      case 'unreviewedWithNoModel':
      case 'allowed':
        return executeCommand('workbench.view.scm');
    }
  }

  return vscode.Disposable.from(
    view,
    command('sluice.nextStep', takeNextStep),
    runs.onDidChange(update),
    diffs.onDidOpen(update),
    vscode.workspace.onDidChangeConfiguration(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
