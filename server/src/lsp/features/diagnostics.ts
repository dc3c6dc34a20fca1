import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver/node';
import { diagnose } from '../../app/criteria/diagnose';
import { groupBy } from '../../core/base/collections';
import { Lines } from '../../core/base/lines';
import { Refusal } from '../../core/base/refusal';
import type { CriteriaFile } from '../../core/model/criteria';
import type { Problem } from '../../core/model/problem';
import type { DiagnosticsByUri } from '../diagnostic-board';
import type { Context, Feature } from '../feature';
import { rangeOf } from '../positions';
import type { Project } from '../project';
import { openPathOf } from '../workspace-edits';

export const severities = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export function diagnosticOf(lines: Lines, { span, severity, code, message }: Problem): Diagnostic {
  return { range: rangeOf(lines, span), severity: severities[severity], code, source: 'sluice', message };
}

/** Problems in criteria: at once for the document being typed in, and after a pause for all, open or not. */
export const diagnostics: Feature = ({
  connection,
  documents,
  projects,
  refresher,
  diagnostics: board,
  logError,
}) => {
  const ownerOf = (project: Project): string =>
    `criteria ${project.workspace.isRepository ? 'git' : 'folder'} ${project.root}`;

  async function checkDocument(uri: string, version: number): Promise<void> {
    const located = await projects.locate(uri);
    const file = await located?.project.workspace.criteriaFile(located.path);
    if (!located || !file) return;
    const found = await diagnosticsOf(documents, located.project, [file]);
    if (documents.get(uri)?.version !== version) return;
    for (const [target, list] of found) board.update(ownerOf(located.project), target, list);
  }

  async function checkProject(project: Project, signal: AbortSignal): Promise<void> {
    const { workspace } = project;
    const located = await Promise.all(documents.keys().map(uri => projects.locate(uri)));
    const open = await Promise.all(
      located.flatMap(file => (file?.project === project ? [workspace.criteriaFile(file.path)] : [])),
    );
    const closed = project.isListed ? (await workspace.criteria()).files : [];
    const found = await diagnosticsOf(documents, project, [
      ...new Set([...closed, ...open.filter(file => file !== undefined)]),
    ]);
    signal.throwIfAborted();
    board.replace(ownerOf(project), found);
  }

  // When git fails, the preview says why. That is no fault of the server's, so it is logged as a warning.
  const report = (error: unknown): void =>
    error instanceof Refusal ? connection.console.warn(error.message) : logError(error);

  documents.onDidChangeContent(
    ({ document }) => void checkDocument(document.uri, document.version).catch(report),
  );
  refresher.add((project, signal) =>
    checkProject(project, signal).catch((error: unknown) => {
      if (!signal.aborted) report(error);
    }),
  );
};

async function diagnosticsOf(
  documents: Context['documents'],
  project: Project,
  files: readonly CriteriaFile[],
): Promise<DiagnosticsByUri> {
  // A project may have no files because its repository is gone, and then git cannot be asked.
  if (files.length === 0) return new Map();
  const { workspace } = project;
  const criteria = await workspace.criteria();
  const problems = groupBy(await diagnose(workspace, criteria, files), ({ file }) => file);
  return new Map(
    files.map(file => {
      const { path, text, target } = file;
      // A target that is criteria itself has diagnostics of its own.
      const isShared = target !== undefined && criteria.files.some(other => other.path === target);
      const shownAt = isShared ? path : openPathOf(documents, project, file);
      const found = problems.get(path);
      const lines = new Lines(found ? text : '');
      return [project.uriOf(shownAt), found?.map(problem => diagnosticOf(lines, problem)) ?? []];
    }),
  );
}
