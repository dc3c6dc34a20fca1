import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import * as vscode from 'vscode';
import { until, uriOf } from './support';

describe('a mistake in a pack', () => {
  const uri = uriOf('.sluice/perspectives.json');
  const negation = () =>
    vscode.languages.getDiagnostics(uri).find(({ message }) => message.includes('leading "!"'));

  it('is underlined before it is saved, and cleared when it is reverted', async () => {
    const editor = await vscode.window.showTextDocument(uri);
    const { document } = editor;
    // The editor may still hold the text that an earlier test gave this file.
    await vscode.commands.executeCommand('workbench.action.files.revert');
    await until("the sample's pack", () => document.getText().includes('src/money.js'));
    const start = document.positionAt(document.getText().indexOf('src/money.js'));
    await editor.edit(edit => edit.insert(start, '!'));
    assert.equal(document.getText((await until('the underline', negation)).range), '!src/money.js');

    await vscode.commands.executeCommand('workbench.action.files.revert');
    await until('the underline to go', () => negation() === undefined);
  });
});
