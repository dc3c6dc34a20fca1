import * as vscode from 'vscode';
import { type Answers, type PrecedentStep, recordPrecedentRequest } from '../../../server/src/protocol';
import type { ListedFinding } from '../finding-list';
import { type Sluice, tell, unlinked } from '../sluice';
import { ask } from './authoring';

const { t } = vscode.l10n;

/** Puts the server's questions to the user. The server then opens the edit in the refactor preview. */
export async function recordPrecedent({ server }: Sluice, { root, id }: ListedFinding): Promise<void> {
  const changed = new Map<string, vscode.TextDocument>();
  const listener = vscode.workspace.onDidChangeTextDocument(({ document }) =>
    changed.set(document.uri.toString(), document),
  );
  try {
    let answers: Answers = {};
    for (;;) {
      const step = await server.request(recordPrecedentRequest, { root, id, answers });
      if (step.kind === 'recorded') await conclude(step, changed);
      if (step.kind !== 'question') return;
      const { key } = step.question;
      const answer = await ask(t('Record Precedent'), step.question, answers[key]);
      if (answer === undefined) return;
      answers = { ...answers, [key]: answer };
    }
  } finally {
    listener.dispose();
  }
}

/** Saves the edit, since the gate reads what is saved. The preview starts unticked, so a file is easily left out. */
async function conclude(
  { id, uris, no_eval_case }: Extract<PrecedentStep, { kind: 'recorded' }>,
  changed: ReadonlyMap<string, vscode.TextDocument>,
): Promise<void> {
  const left: string[] = [];
  for (const uri of uris.map(each => vscode.Uri.parse(each))) {
    const document = changed.get(uri.toString());
    if (!document || (document.isDirty && !(await document.save())))
      left.push(vscode.workspace.asRelativePath(uri));
  }
  if (left.length > 0)
    void vscode.window.showWarningMessage(
      unlinked(
        t(
          '{0} was not written to {1}. Record it again with the topic {0}, and tick what is missing.',
          id,
          left.join(', '),
        ),
      ),
    );
  else if (no_eval_case !== null) tell(t('{0} has no eval case: {1}', id, no_eval_case));
}
