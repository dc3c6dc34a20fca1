import * as vscode from 'vscode';
import {
  type TriageState,
  applySuggestionRequest,
  importReportRequest,
  triageRequest,
} from '../../../server/src/protocol';
import type { Arrangement, FindingKind, FindingList, ListedFinding } from '../finding-list';
import { type Sluice, command, tell, unlinked } from '../sluice';
import type { FindingThreads } from '../views/finding-threads';
import { headlineOf, triageLabel, withoutIcons } from '../views/finding-wording';
import type { Row } from '../views/rows';
import { fixWithAgent, registerFixActions } from './fix-with-agent';
import { recordPrecedent } from './precedent';
import { askForReason } from './reason';

const { t } = vscode.l10n;

/** A finding's id, its row or its thread. */
type FindingArgument = string | Partial<Row> | undefined;

const triageCommands: Readonly<Record<string, TriageState>> = {
  'sluice.acceptFinding': 'accepted',
  'sluice.markFixed': 'fixed',
  'sluice.markFalsePositive': 'false_positive',
  'sluice.waiveFinding': 'waived',
  'sluice.reopenFinding': 'open',
};

export function registerFindingCommands(
  sluice: Sluice,
  findings: FindingList,
  threads: FindingThreads,
): vscode.Disposable {
  const { server, repositories } = sluice;

  async function choose(
    given: FindingArgument,
    isOffered: (finding: ListedFinding) => boolean,
  ): Promise<ListedFinding> {
    const { root, subject } = typeof given === 'string' ? { root: undefined, subject: given } : (given ?? {});
    const known = threads.findingOf(given) ?? findings.find(root, subject);
    if (known) return known;
    if (subject !== undefined)
      throw new Error(t('No finding has the id "{0}". Choose one in the Findings view.', subject));
    const offered = [...new Set([threads.current ?? [], findings.shown].flat())].filter(isOffered);
    if (offered.length === 0) throw new Error(t('There is no finding that this applies to.'));
    const picked = await vscode.window.showQuickPick(
      offered.map(finding => ({
        finding,
        label: withoutIcons(headlineOf(finding)),
        detail: withoutIcons([finding.priority, finding.file ?? [], finding.source].flat().join(' · ')),
      })),
      { placeHolder: t('Which finding?'), matchOnDetail: true },
    );
    if (!picked) throw new vscode.CancellationError();
    return picked.finding;
  }

  async function triage(state: TriageState, given: FindingArgument): Promise<void> {
    const finding = await choose(given, ({ triage: present }) => present !== state);
    const reason = await askForReason(
      `${triageLabel(state)}: ${headlineOf(finding)}`,
      finding.blocking && state !== 'accepted'
        ? t('A dismissed blocker is shown to the person who must then approve the change.')
        : t('The reason is recorded under your name.'),
    );
    await server.request(triageRequest, { root: finding.root, id: finding.id, state, reason });
  }

  return vscode.Disposable.from(
    ...Object.entries(triageCommands).map(([id, state]) =>
      command(id, (given: FindingArgument) => triage(state, given)),
    ),
    command('sluice.applySuggestion', async (given: FindingArgument) => {
      const { root, id, uri } = await choose(given, ({ has_suggestion }) => has_suggestion);
      // Only an open document has a version, by which a late edit is refused.
      if (uri) await vscode.window.showTextDocument(uri);
      await server.request(applySuggestionRequest, { root, id });
    }),
    command('sluice.fixWithAgent', async (given: FindingArgument) => {
      const { root, id } = await choose(given, ({ dismissed }) => !dismissed);
      await fixWithAgent(sluice, { root, id });
    }),
    command('sluice.fixBlockers', async () => {
      const blocked = new Set(findings.all.flatMap(({ root, blocking }) => (blocking ? root : [])));
      const { active } = repositories;
      const [first] = blocked;
      const { root } = await repositories.choose(
        active && blocked.has(active.root) ? active : { root: first },
      );
      await fixWithAgent(sluice, { root });
    }),
    registerFixActions(findings),
    command('sluice.recordPrecedent', async (given: FindingArgument) =>
      recordPrecedent(sluice, await choose(given, () => true)),
    ),
    command('sluice.importReport', (given: unknown) => importReport(sluice, given)),
    command('sluice.groupFindings', () => chooseGrouping(findings)),
    command('sluice.filterFindings', () => chooseFilters(findings)),
  );
}

async function importReport({ server, repositories }: Sluice, given: unknown): Promise<void> {
  const named = given instanceof vscode.Uri ? given : undefined;
  const { root } = await repositories.choose(repositories.holding(named));
  const dialog = { title: t('Import Report'), openLabel: t('Import'), defaultUri: vscode.Uri.parse(root) };
  const uri = named ?? (await vscode.window.showOpenDialog(dialog))?.[0];
  if (!uri) return;
  const { added, findings, other_commit } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: t('Importing the report') },
    () => server.request(importReportRequest, { root, uri: uri.toString() }),
  );
  await vscode.commands.executeCommand('sluice.findings.focus');
  if (other_commit !== null)
    void vscode.window.showWarningMessage(
      unlinked(t('The report is about another commit, {0}.', other_commit)),
    );
  if (added) vscode.window.setStatusBarMessage(t('Findings imported: {0}', findings), 4000);
  else tell(t('This run already has that report.'));
}

async function chooseGrouping(findings: FindingList): Promise<void> {
  const choices: [Arrangement['grouping'], string][] = [
    ['priority', t('Priority')],
    ['file', t('File')],
    ['rule', t('Rule')],
  ];
  const picked = await vscode.window.showQuickPick(
    choices.map(([grouping, label]) => ({
      grouping,
      label,
      description: grouping === findings.arrangement.grouping ? t('current') : undefined,
    })),
    { title: t('Group findings by') },
  );
  if (picked) await findings.arrange({ grouping: picked.grouping });
}

async function chooseFilters(findings: FindingList): Promise<void> {
  const { hiddenKinds, hiddenSources } = findings.arrangement;
  const kinds: [FindingKind, string][] = [
    ['dismissed', t('Dismissed')],
    ['pre_existing', t('Pre-existing')],
    ['advisory', t('Advisory')],
  ];
  const kindItems = kinds.map(([value, label]) => ({ value, label, picked: !hiddenKinds.includes(value) }));
  const sourceItems = [...new Set(findings.all.map(({ source }) => source))].sort().map(value => ({
    value,
    label: withoutIcons(value),
    picked: !hiddenSources.includes(value),
  }));
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem>(
    [...kindItems, { label: t('Sources'), kind: vscode.QuickPickItemKind.Separator }, ...sourceItems],
    { title: t('Show these findings'), canPickMany: true },
  );
  if (!picked) return;
  await findings.arrange({
    hiddenKinds: kindItems.filter(item => !picked.includes(item)).map(({ value }) => value),
    hiddenSources: sourceItems.filter(item => !picked.includes(item)).map(({ value }) => value),
  });
}
