import { basename } from 'node:path';
import { configPath } from '../../core/formats/config/config';
import type { FileKind } from '../../core/model/criteria';
import { agentSkill } from '../../core/setup/agent-skill';
import {
  starterConfig,
  starterPerspectives,
  starterTestPatterns,
  unitPattern,
} from '../../core/setup/starter-packs';
import { stopHookSnippet } from '../../core/setup/stop-hook';
import { type ProposedCommand, proposeCommands } from '../../core/setup/test-runners';
import { ignoreInbox } from '../findings/inbox';
import type { Workspace } from '../workspace/workspace';
import { enrolment } from './enrol';
import { runnerFacts } from './runner-facts';
import { type WorkflowRequest, addCiKey, workflowStarter } from './workflow';

export interface InitRequest extends WorkflowRequest {
  /** Copy the built-in packs whole, where otherwise small packs extend them. */
  readonly full?: boolean | undefined;
  readonly base?: string | undefined;
  /** A key to enrol, or `true` for git's own signing key. */
  readonly signer?: string | true | undefined;
  readonly agent?: boolean | undefined;
  readonly evals?: boolean | undefined;
}

export interface InitReport {
  readonly created: readonly string[];
  /** Files that gained a line or a setting. */
  readonly extended: readonly string[];
  /** Files that were there already, and are untouched. */
  readonly kept: readonly string[];
  readonly next_steps: readonly string[];
  /** For each test runner that the project uses. A new test pack has the first. */
  readonly test_commands: readonly ProposedCommand[];
}

interface Starter {
  readonly path: string;
  readonly text: string;
  /** A file of this kind, wherever it is, takes the starter's place. */
  readonly kind?: FileKind;
  readonly nextSteps?: readonly string[];
}

const testPackPath = '.sluice/test-patterns.json';

const nextSteps = {
  evals:
    'A model wrote and labelled the eval cases, so read them. The gate now asks for "sluice eval" when review criteria change.',
  agent: 'To turn the stop hook on, merge .sluice/claude-stop-hook.json into .claude/settings.json.',
  signer: 'The key can sign approvals once this change is merged. "sluice doctor" checks it.',
};

async function startersFor(
  workspace: Workspace,
  request: InitRequest,
  command: string | undefined,
): Promise<Starter[]> {
  const packs = { project: basename(workspace.root), full: request.full ?? false };
  const base = request.base ?? (await workspace.repository.defaultBranch());
  const starters: readonly (Starter | false | undefined)[] = [
    { kind: 'config', path: configPath, text: starterConfig(base) },
    { kind: 'perspective_pack', path: '.sluice/perspectives.json', text: starterPerspectives(packs) },
    { kind: 'test_pack', path: testPackPath, text: starterTestPatterns(packs, command) },
    request.workflow && (await workflowStarter(workspace, request)),
    request.agent && { path: '.claude/skills/sluice/SKILL.md', text: agentSkill },
    request.agent && {
      path: '.sluice/claude-stop-hook.json',
      text: stopHookSnippet,
      nextSteps: [nextSteps.agent],
    },
    ...(request.evals ? await workspace.host.learning.starterEvals() : []).map((each, index) => ({
      ...each,
      nextSteps: index === 0 ? [nextSteps.evals] : [],
    })),
  ];
  return starters.filter(starter => typeof starter === 'object');
}

export async function init(workspace: Workspace, request: InitRequest): Promise<InitReport> {
  const { base, signer } = request;
  // Bad input is refused before the first file is written.
  if (base !== undefined) await workspace.view.base({ kind: 'base', ref: base });
  const proposed = proposeCommands(await runnerFacts(workspace.root, workspace.view.stored, workspace.host));
  const starters = await startersFor(workspace, request, proposed[0]?.command);
  const signers =
    signer === undefined ? undefined : await enrolment(workspace, signer === true ? undefined : signer);

  const { files, testPacks } = await workspace.criteria();
  const report: Record<Exclude<keyof InitReport, 'test_commands'>, string[]> = {
    created: [],
    extended: [],
    kept: [],
    next_steps: [],
  };
  for (const { kind, path, text, nextSteps: steps = [] } of starters) {
    // A second pack beside one that is kept elsewhere would bring the built-in rules back.
    const existing = files.find(file => file.kind === kind)?.path;
    const isNew = existing === undefined && (await workspace.files.create(path, text));
    report[isNew ? 'created' : 'kept'].push(existing ?? path);
    if (isNew) report.next_steps.push(...steps);
  }
  const keyStep = request.workflow ? await addCiKey(workspace) : undefined;
  if (keyStep !== undefined) {
    report.next_steps.push(keyStep);
    if (report.kept.includes(configPath)) report.extended.push(configPath);
    report.kept = report.kept.filter(path => path !== configPath);
  }
  if (signers && signers.after === signers.before) report.kept.push(signers.path);
  else if (signers) {
    await workspace.files.replace(signers.path, signers.after);
    report[signers.before === undefined ? 'created' : 'extended'].push(signers.path);
    report.next_steps.push(nextSteps.signer);
  }
  // A project that has chosen its commands is not told of others at every init.
  if (!testPacks.some(({ patterns }) => patterns.some(({ command }) => command !== undefined)))
    report.next_steps.push(
      ...proposed.flatMap((each, index) =>
        adviceOn(each, index === 0 && report.created.includes(testPackPath)),
      ),
    );
  await ignoreInbox(workspace.files);
  workspace.invalidate();
  return { ...report, test_commands: proposed };
}

function adviceOn({ runner, command, missing }: ProposedCommand, isWritten: boolean): string[] {
  return [
    isWritten
      ? `${unitPattern} runs ${runner}. Add any options that your tests need, and try it with "sluice review --draft".`
      : `To run ${runner}, give a test pattern this command: ${command}`,
    ...missing.map(what => `Install ${what}. "sluice init --format json" then has the fuller command.`),
  ];
}
