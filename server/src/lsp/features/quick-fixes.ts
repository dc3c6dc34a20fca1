import { type CodeAction, CodeActionKind } from 'vscode-languageserver/node';
import { diagnose } from '../../app/criteria/diagnose';
import type { TextEdit } from '../../core/base/span';
import { fixFile } from '../../core/criteria/fix-file';
import type { AuthoringFeature } from '../open-criteria';
import { offsetOf } from '../positions';
import { workspaceEdit } from '../workspace-edits';
import { diagnosticOf } from './diagnostics';

const fixAllKind = `${CodeActionKind.SourceFixAll}.sluice`;

export const quickFixes: AuthoringFeature = (context, open) => {
  context.codeActions.add(async ({ textDocument: { uri }, range, context: { only } }) => {
    const version = context.documents.get(uri)?.version;
    const edited = await open.at(uri, range.start);
    if (!edited) return [];
    const { project, file, criteria, lines, offset } = edited;
    const problems = await diagnose(project.workspace, criteria, [file]);

    const action = (base: CodeAction, all: readonly TextEdit[]): CodeAction[] => {
      // An editor keeps the byte order mark outside the text, where no edit can reach it.
      const edits = all.filter(
        ({ span, text }) => text !== '' || file.text.slice(span.start, span.end) !== '\uFEFF',
      );
      return edits.length > 0
        ? [{ ...base, edit: workspaceEdit(context, project, [{ source: file, edits }]) }]
        : [];
    };
    const here = problems.filter(
      ({ span }) => span.start <= offsetOf(lines, range.end) && offset <= span.end,
    );
    const actions = here.flatMap(found =>
      found.fixes.flatMap(({ title, edits, automatic }) => {
        const diagnostics = [diagnosticOf(lines, found)];
        return action({ title, kind: CodeActionKind.QuickFix, isPreferred: automatic, diagnostics }, edits);
      }),
    );

    // An editor asks at every move of the cursor, and names the kind when it wants everything fixed.
    if (only?.some(kind => `${fixAllKind}.`.startsWith(`${kind}.`))) {
      const { minimalEdits } = await import('../../core/authoring/minimal-edits');
      const edits = minimalEdits(file.text, fixFile(file, problems, criteria.config).text);
      actions.push(
        ...action({ title: 'Fix all Sluice problems that have a clear fix', kind: fixAllKind }, edits),
      );
    }
    open.requireVersion(uri, version);
    return actions;
  });
  return { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, fixAllKind] } };
};
