import type { ApprovalTarget } from '../../app/gate/approve';
import type { Workspace } from '../../app/workspace/workspace';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import type { ApprovalSummary } from '../../core/gate/approval-summary';
import type { ChangedFile } from '../../core/model/change';
import { commandLink } from '../command-link';
import type { Context, Feature } from '../feature';
import {
  type DiffParams,
  approvalSummaryRequest,
  approveRequest,
  confirmationRequired,
  openDiffCommand,
  rejectRequest,
  revokeRequest,
  setRunAsideRequest,
  storedTextRequest,
} from '../messages/runs';
import type { Project } from '../project';
import { recording } from './runs-recording';

/** A person's acts on a run. Whatever opens the gate needs a trusted workspace. */
export const approval: Feature = context => {
  const { answer, projects } = context;

  const confirming =
    (confirmed: boolean | undefined, question: string) =>
    (runId: string): Promise<void> => {
      requireTrust(context);
      if (confirmed !== true) throw new Refusal(confirmationRequired, `Run ${runId} ${question}`);
      return Promise.resolve();
    };

  answer(approvalSummaryRequest, ({ root, run, purpose = 'integrate', viewed }) =>
    recording(context, root, async (workspace, project) => {
      const summary = await approvable(context, project, workspace, { run, purpose, viewed });
      const { approvalPage } = await import('../../core/pages/approval');
      return { summary, page: approvalPage(summary, file => diffLink(root, summary, file)) };
    }),
  );
  answer(approveRequest, ({ root, run, token, reason, purpose = 'integrate', viewed }) =>
    recording(context, root, async (workspace, project) => {
      await approvable(context, project, workspace, { run, purpose });
      const { approve } = await import('../../app/gate/approve');
      return approve(workspace, { run, purpose, viewed, token, reason, terminal: false });
    }),
  );
  answer(rejectRequest, ({ root, run, reason }) =>
    recording(context, root, async workspace =>
      (await import('../../app/gate/withdraw')).reject(workspace, { run, reason }),
    ),
  );
  answer(revokeRequest, ({ root, run, reason, confirmed }) =>
    recording(context, root, async workspace => {
      const { revoke } = await import('../../app/gate/withdraw');
      const question = 'was rejected. Once the rejection is lifted, it no longer blocks the change.';
      return revoke(workspace, { run, reason }, confirming(confirmed, question));
    }),
  );
  answer(setRunAsideRequest, ({ root, run, confirmed }) =>
    recording(context, root, async workspace => {
      const { setRunAside } = await import('../../app/runs/keep-runs');
      const question = 'is damaged, and may hide a blocker. Once it is set aside, nothing in it counts.';
      const rejected = 'is damaged, and holds a rejection. Once it is set aside, nothing in it counts.';
      return setRunAside(workspace, run, (id, dropsRejection) =>
        confirming(confirmed, dropsRejection ? rejected : question)(id),
      );
    }),
  );
  answer(storedTextRequest, async ({ root, path, from }) =>
    storedText((await projects.at(root)).workspace, path, from),
  );
};

function requireTrust({ options }: Context): void {
  if (options.trusted !== true)
    throw new Refusal(
      'untrusted_workspace',
      'Nothing can be approved or unblocked in a workspace that is not trusted. Trust it first.',
    );
}

/** An approval binds the saved bytes, and a person who sees other text would take it to bind that. */
async function approvable(
  context: Context,
  project: Project,
  workspace: Workspace,
  target: ApprovalTarget,
): Promise<ApprovalSummary> {
  requireTrust(context);
  // This comes first, since a buffer that has not yet caught up with the disk looks unsaved.
  const { summariseApproval } = await import('../../app/gate/approve');
  const summary = await summariseApproval(workspace, target);
  await context.takeInEdits();
  // The project's own view of the disk may be from before the latest save.
  const edited = project.workspace.reopen();
  for (const [path, text] of project.workspace.buffers) edited.setBuffer(path, text);
  const files = new Set(summary.files.map(({ path }) => path));
  const unsaved = (await edited.unsavedFiles()).map(({ path }) => path).filter(path => files.has(path));
  if (unsaved.length > 0)
    throw new Refusal(
      'unsaved_edits',
      `Nothing was approved, because of unsaved edits to ${unsaved.join(', ')}. Save or revert them, then approve again.`,
    );
  return summary;
}

function diffLink(root: string, summary: ApprovalSummary, file: ChangedFile): string {
  const { run_id: run, base_commit, change_digest, scope } = summary;
  const params: DiffParams = { root, run, file, base_commit, change_digest, staged: scope.kind === 'staged' };
  return commandLink(openDiffCommand, params);
}

async function storedText(workspace: Workspace, path: string, from: string): Promise<string> {
  if (!/^(index|[0-9a-f]{40,64})$/.test(from))
    throw new Refusal('usage', '"from" must be "index" or the whole id of a commit.');
  const snapshot = from === 'index' ? workspace.reopen().view.index : workspace.repository.commit(from);
  const content = (await snapshot.read([path], limits.sourceFileBytes)).get(path);
  if (content === undefined) return '';
  if (content.kind === 'text') return content.text.replace(/^\uFEFF/, '');
  throw new Refusal('unreadable', `${path} cannot be shown as text. Compare it with "git diff".`);
}
