import { CreateFile, type WorkspaceEdit } from 'vscode-languageserver/node';
import { checkLogs } from '../../../app/criteria/check-logs';
import { Lines } from '../../../core/base/lines';
import { Refusal } from '../../../core/base/refusal';
import { outcomeOf } from '../../../lsp/failures';
import type { Context, Feature } from '../../../lsp/feature';
import { diagnosticOf } from '../../../lsp/features/diagnostics';
import type { Project } from '../../../lsp/project';
import { workspaceEdit } from '../../../lsp/workspace-edits';
import type { PrecedentDraft } from '../app/record-precedent';
import { type PrecedentStep, recordPrecedentRequest } from './messages';

/** "Record Precedent", and the problems of the judgments and the lessons file. */
export const learning: Feature = context => {
  const { answer, connection, projects, refresher, diagnostics } = context;
  answer(recordPrecedentRequest, async ({ root, id, answers }): Promise<PrecedentStep> => {
    const { draftPrecedent, openFinding } = await import('../app/record-precedent');
    const { nextQuestion } = await import('../app/precedent-questions');
    const project = await projects.at(root);
    const { workspace } = project;
    const scope = await project.scope();
    const question = nextQuestion((await openFinding(workspace, { scope }, id)).found, answers);
    if (question) return { kind: 'question', question };

    const { topic = '', decision = '', procedure, reason } = answers;
    const verdict = (['allow', 'reject'] as const).find(each => each === answers.verdict);
    workspace.invalidate();
    const draft = await draftPrecedent(workspace, {
      scope,
      finding: id,
      topic,
      decision,
      procedure,
      reason,
      verdict,
    });
    const edit = previewed(context, project, draft);
    if (!(await connection.workspace.applyEdit({ label: `Record ${draft.id}`, edit })).applied)
      return { kind: 'discarded' };
    const uris = draft.files.map(({ path }) => project.uriOf(path));
    return { kind: 'recorded', id: draft.id, uris, no_eval_case: draft.noCase ?? null };
  });

  refresher.add(async (project, signal) => {
    // When git fails, the preview says why.
    const checked = project.isListed ? await outcomeOf(() => checkLogs(project.workspace)) : undefined;
    signal.throwIfAborted();
    const { files, problems } = checked?.kind === 'ready' ? checked.value : { files: [], problems: [] };
    const byUri = files.map(({ path, text }) => {
      const lines = new Lines(text);
      return [
        project.uriOf(path),
        problems.filter(({ file }) => file === path).map(each => diagnosticOf(lines, each)),
      ] as const;
    });
    diagnostics.replace(`logs ${project.root}`, new Map(byUri));
  });
};

function previewed(context: Context, project: Project, { id, files }: PrecedentDraft): WorkspaceEdit {
  const abilities = context.client.workspace?.workspaceEdit;
  if (!abilities?.documentChanges || !abilities.resourceOperations?.includes('create'))
    throw new Refusal(
      'edit_not_applied',
      'This editor cannot create files in an edit. Run "sluice precedent" in a terminal.',
    );
  const annotationId = abilities.changeAnnotationSupport && 'precedent';
  const sources = files.map(({ path, before = '', edits }) => ({ source: { path, text: before }, edits }));
  const changes = workspaceEdit(context, project, sources).documentChanges ?? [];
  return {
    documentChanges: [
      ...files.flatMap(({ path, before }) =>
        before === undefined ? CreateFile.create(project.uriOf(path), undefined, annotationId) : [],
      ),
      ...changes.map(change =>
        'edits' in change
          ? { ...change, edits: change.edits.map(edit => ({ ...edit, annotationId })) }
          : change,
      ),
    ],
    changeAnnotations: annotationId && { [annotationId]: { label: `Record ${id}`, needsConfirmation: true } },
  };
}
