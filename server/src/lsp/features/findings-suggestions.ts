import { type CodeAction, CodeActionKind, type WorkspaceEdit } from 'vscode-languageserver/node';
import { overlay } from '../../app/workspace/criteria-source';
import { Refusal } from '../../core/base/refusal';
import { type FindingReport, reportFinding } from '../../core/findings/finding-report';
import type { Occurrence } from '../../core/findings/occurrences';
import type { Context } from '../feature';
import { applySuggestionRequest } from '../messages/findings';
import type { Project } from '../project';
import { workspaceEdit } from '../workspace-edits';
import { diagnosticOfFinding } from './findings-diagnostics';

const textChanged = 'The text has changed since this was suggested. Edit it by hand, or review again.';

interface FindingFix {
  readonly tracked: Occurrence;
  /** Absent when the text has changed. */
  readonly edit: WorkspaceEdit | undefined;
}

/** A finding's suggestion, as a quick fix and on request. `shown` gives the findings that the client has. */
export function serveSuggestions(
  context: Context,
  shown: (project: Project) => readonly FindingReport[],
): void {
  const { client, codeActions, answer, connection, projects } = context;

  codeActions.add(async ({ textDocument: { uri }, range }) => {
    const file = await projects.locate(uri);
    // An editor asks at every move of the cursor, and most files have no suggestion.
    if (!file || !shown(file.project).some(found => found.has_suggestion && found.file === file.path))
      return [];
    const isHere = ({ file: path, region, finding }: Occurrence): boolean => {
      const { line = 0, end_line = 0 } = region ?? finding.anchor ?? {};
      return path === file.path && line <= range.end.line + 1 && range.start.line < end_line;
    };
    return (await suggestions(context, file.project, isHere)).flatMap(({ tracked, edit }): CodeAction[] => {
      const finding = reportFinding(tracked);
      if (finding.dismissed || (!edit && !client.textDocument?.codeAction?.disabledSupport)) return [];
      const diagnostic = diagnosticOfFinding(finding);
      const what = tracked.finding.suggestion?.description ?? finding.rule_id ?? finding.priority;
      return [
        {
          title: `Apply the suggestion from ${finding.source}: ${what}`,
          kind: CodeActionKind.QuickFix,
          diagnostics: diagnostic && [diagnostic],
          ...(edit ? { edit } : { disabled: { reason: textChanged } }),
        },
      ];
    });
  });

  answer(applySuggestionRequest, async ({ root, id }) => {
    const project = await projects.at(root);
    await context.takeInEdits();
    const [found] = await suggestions(context, project, ({ finding }) => finding.id === id);
    if (!found) throw new Refusal('no_suggestion', 'This finding has no suggestion. Edit the code by hand.');
    if (!found.edit) throw new Refusal('text_changed', textChanged);
    const { applied } = await connection.workspace.applyEdit({
      label: 'Apply suggestion',
      edit: found.edit,
    });
    if (!applied) throw new Refusal('edit_refused', 'The editor did not take the edit. Try again.');
    return null;
  });
}

async function suggestions(
  context: Context,
  project: Project,
  isWanted: (tracked: Occurrence) => boolean,
): Promise<FindingFix[]> {
  const { workspace } = project;
  const versions = (): string =>
    context.documents
      .all()
      .map(({ uri, version }) => `${uri} ${version}`)
      .join();
  const [before, { source }] = [versions(), workspace];
  const { listFindings } = await import('../../app/findings/list-findings');
  const { located } = await listFindings(workspace, { scope: await project.scope() });
  const wanted = located.findings.filter(tracked => tracked.finding.suggestion && isWanted(tracked));
  const saved = await source.saved(wanted.flatMap(({ file }) => file ?? []));
  // Offsets that were found in older text would be stamped with the newer version.
  if (versions() !== before || workspace.source !== source) return suggestions(context, project, isWanted);

  return wanted.map(tracked => {
    const { file: path = '', finding, placement } = tracked;
    const content = overlay(saved.get(path), workspace.buffers.get(path));
    const edits = finding.suggestion && located.placerOf(tracked)?.editsOf(finding.suggestion);
    if (!edits || placement !== 'placed' || content?.kind !== 'text') return { tracked, edit: undefined };
    return {
      tracked,
      edit: workspaceEdit(context, project, [{ source: { path, text: content.text }, edits }]),
    };
  });
}
