import * as vscode from 'vscode';
import {
  type Check,
  type ChecksState,
  type RelatedTestsState,
  type RunsState,
  didChangeChecks,
} from '../../../server/src/protocol';
import { rangeOf, uriOf } from '../locations';
import { PushedStates } from '../pushed-states';
import { type Sluice, command } from '../sluice';
import { withoutIcons } from './finding-wording';
import { LineCoverageMarks } from './line-coverage';
import type { Row } from './rows';
import { runTests } from './test-runs';

const { t } = vscode.l10n;

interface TestNode {
  readonly id: string;
  readonly label: string;
  readonly description?: string;
  readonly uri?: vscode.Uri;
  readonly range?: vscode.Range;
  readonly error?: string;
  readonly children?: readonly TestNode[];
}

/** Verify commands and cases in the Testing view. A repository's item has its root as its id, and a check's its key. */
export function registerTesting(
  sluice: Sluice,
  runs: PushedStates<RunsState>,
  related: PushedStates<RelatedTestsState>,
): vscode.Disposable {
  const { repositories } = sluice;
  const states = new PushedStates(sluice, didChangeChecks);
  const testedBytes = new Map<string, string>();
  let controller: vscode.TestController | undefined;
  let marks: LineCoverageMarks | undefined;
  let shown = '';

  function invalidate(root: string | undefined): void {
    const item = root === undefined ? undefined : controller?.items.get(root);
    if (item) controller?.invalidateTestResults(item);
  }

  function update(): void {
    const listed = repositories.all.flatMap(({ root, name }) => {
      const state = states.of(root);
      return state ? [{ state, node: { id: root, label: name, children: groupsOf(state) } }] : [];
    });
    // A controller puts the Testing icon in the activity bar, so there is none until it has something to run.
    if (!controller && !listed.some(({ state }) => hasChecks(state))) return;
    if (!controller) [controller, marks] = createController(sluice, runs);

    const nodes = listed.map(({ node }) => node).filter(({ children }) => children.length > 0);
    if (shown !== JSON.stringify(nodes)) fill(controller, controller.items, nodes);
    shown = JSON.stringify(nodes);
    for (const { state } of listed) {
      const bytes = state.change.kind === 'ready' ? state.change.value.bytes : '';
      if (bytes !== (testedBytes.get(state.root) ?? bytes)) invalidate(state.root);
      testedBytes.set(state.root, bytes);
    }
  }

  async function runRelated(row?: Row): Promise<void> {
    const { root } = await repositories.choose(row);
    const tests = related.of(root)?.tests;
    if (tests?.kind !== 'ready') throw new Error(tests?.message ?? t('Looking for related tests…'));
    const listed = controller?.items.get(root)?.children.get('commands')?.children;
    const items = tests.value.commands
      .filter(({ key, files }) => files.length > 0 && key === (row?.subject ?? key))
      .flatMap(({ key }) => listed?.get(key) ?? []);
    if (!controller || items.length === 0)
      throw new Error(
        t('No command with {tests} has a related test to run. The Review view shows what is related.'),
      );
    await runTests(sluice.server, controller, new vscode.TestRunRequest(items));
  }

  return vscode.Disposable.from(
    command('sluice.runRelatedTests', runRelated),
    states.onDidChange(update),
    states,
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) invalidate(repositories.holding(document.uri)?.root);
    }),
    { dispose: () => marks?.dispose() },
    { dispose: () => controller?.dispose() },
  );
}

function createController(
  sluice: Sluice,
  runs: PushedStates<RunsState>,
): [vscode.TestController, LineCoverageMarks] {
  const controller = vscode.tests.createTestController('sluice', 'Sluice');
  const run = async (request: vscode.TestRunRequest): Promise<void> => {
    await runTests(sluice.server, controller, request);
    marks.restore();
  };
  controller.createRunProfile(t('Run'), vscode.TestRunProfileKind.Run, run, true);
  // A command measures lines or not by its own flags, so both profiles run the same.
  const profile = controller.createRunProfile(
    t('Line coverage of the change'),
    vscode.TestRunProfileKind.Coverage,
    run,
    true,
  );
  const marks = new LineCoverageMarks(sluice, runs, controller, profile);
  return [controller, marks];
}

function hasChecks({ change, cases }: ChecksState): boolean {
  return cases.length > 0 || (change.kind === 'ready' && change.value.commands.length > 0);
}

function groupsOf({ root, change, cases, broken }: ChecksState): TestNode[] {
  const nodeOf = ({ key, id, title, location }: Check): TestNode => ({
    id: key,
    label: withoutIcons(id),
    description: title,
    ...(location && { uri: uriOf(root, location.file), range: rangeOf(location) }),
  });
  const unloaded = broken.map(file => ({
    id: `file:${file}`,
    label: withoutIcons(file),
    uri: uriOf(root, file),
    error: t('This file does not load. Open it to see why.'),
  }));
  const groups: TestNode[] = [
    {
      id: 'commands',
      label: t('Commands for this change'),
      ...(change.kind === 'ready'
        ? { children: change.value.commands.map(nodeOf) }
        : { error: change.message }),
    },
    { id: 'cases', label: t('Cases'), children: [...cases.map(nodeOf), ...unloaded] },
  ];
  return groups.filter(({ children }) => children?.length !== 0);
}

/** Items are kept where they can be, since a run in progress reports on them. */
function fill(
  controller: vscode.TestController,
  items: vscode.TestItemCollection,
  nodes: readonly TestNode[],
): void {
  items.replace(
    nodes.map(({ id, label, description, uri, range, error, children = [] }, index) => {
      const known = items.get(id);
      const item =
        known && known.uri?.toString() === uri?.toString()
          ? known
          : controller.createTestItem(id, label, uri);
      Object.assign(item, { label, description, range, error, sortText: String(index).padStart(6, '0') });
      fill(controller, item.children, children);
      return item;
    }),
  );
}
