import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import * as vscode from 'vscode';
import { until, uriOf } from './support';

const { executeCommand } = vscode.commands;

async function actionAt(path: string, range: vscode.Range, title: string) {
  const { document } = await vscode.window.showTextDocument(uriOf(path));
  const actions = await executeCommand<vscode.CodeAction[]>(
    'vscode.executeCodeActionProvider',
    document.uri,
    range,
  );
  return actions.find(action => action.title.startsWith(title));
}

describe('code actions', () => {
  it('hand over the finding under the cursor, and no other', async () => {
    await executeCommand('sluice.importReport', uriOf('example-review.json'));
    const fixAt = (line: number) =>
      actionAt('src/money.js', new vscode.Range(line, 55, line, 55), 'Fix with Agent');
    const { command } = await until('the quick fix', () => fixAt(15));
    assert.equal(await fixAt(11), undefined);
    await executeCommand(command!.command, ...command!.arguments!);
    const prompt = await vscode.env.clipboard.readText();
    assert.deepEqual(prompt.match(/^Place: .*/gm), ['Place: src/money.js:16']);
  });

  it('offer a new rule for a selection only', async () => {
    const ruleTo = (end: number) => actionAt('src/routes.js', new vscode.Range(33, 2, 33, end), 'New Rule');
    const { command } = await until('the action', () => ruleTo(30));
    assert.equal(command?.command, 'sluice.newRuleForCode');
    assert.equal(await ruleTo(2), undefined);
  });
});
