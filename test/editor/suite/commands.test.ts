import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'mocha';
import * as vscode from 'vscode';
import { setting, until, uriOf } from './support';

const { executeCommand } = vscode.commands;
const problems = (path: string) => vscode.languages.getDiagnostics(uriOf(path));

describe('going through findings', () => {
  const cursor = () => {
    const { document, selection } = vscode.window.activeTextEditor!;
    return `${vscode.workspace.asRelativePath(document.uri)}:${selection.active.line + 1}`;
  };

  it('goes forwards and backwards, round the ends', async () => {
    await executeCommand('sluice.importReport', uriOf('example-review.json'));
    await until('the finding', () => problems('src/money.js').some(({ code }) => code === 'SHOP-01'));
    // The list follows the diagnostics, and the answer to a request follows both.
    await executeCommand('sluice.refresh');
    const stops = [];
    for (const command of ['sluice.nextFinding', 'sluice.previousFinding', 'sluice.previousFinding']) {
      await executeCommand(command);
      stops.push(cursor());
    }
    assert.deepEqual(stops, ['src/money.js:16', 'src/routes.js:33', 'src/money.js:16']);
  });
});

describe('setting up', () => {
  it('refreshes after a change that no watcher sees', async () => {
    const ignored = join(dirname(setting.result), 'ignored');
    const skill = 'skills/nameless/SKILL.md';
    appendFileSync(uriOf('.git/config').fsPath, `[core]\nexcludesFile = ${JSON.stringify(ignored)}\n`);
    mkdirSync(dirname(uriOf(skill).fsPath), { recursive: true });
    writeFileSync(uriOf(skill).fsPath, '---\nname: [\n---\n');
    await until('the problem', () => problems(skill).length > 0);

    writeFileSync(ignored, 'nameless\n');
    await executeCommand('sluice.refresh');
    await until('the problem to go', () => problems(skill).length === 0);
  });

  it('creates the config and the packs, and opens one', async () => {
    const files = ['config', 'perspectives', 'test-patterns'].map(
      name => uriOf(`.sluice/${name}.json`).fsPath,
    );
    for (const file of files) rmSync(file, { force: true });
    await executeCommand('sluice.init');
    assert.deepEqual(files.filter(existsSync), files);
    assert.equal(vscode.window.activeTextEditor?.document.uri.fsPath, files[1]);
  });

  it('shows the log', async () => {
    await executeCommand('sluice.showLog');
    await until('the log', () =>
      vscode.window.visibleTextEditors.some(
        ({ document: { uri } }) => uri.scheme === 'output' && uri.path.includes('Sluice'),
      ),
    );
    await executeCommand('workbench.action.closePanel');
  });
});
