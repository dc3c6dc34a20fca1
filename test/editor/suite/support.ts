import { cpSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { inspect } from 'node:util';
import * as vscode from 'vscode';

/** The paths that run.js hands to the suite. */
export const setting: Record<'sample' | 'pristine' | 'result', string> = JSON.parse(
  process.env.SLUICE_SUITE!,
);

export const extensionId = 'sluice.sluice-review';
const root = setting.sample;
export const uriOf = (path: string) => vscode.Uri.file(join(root, path));

/** Reads until the value is accepted (by default, truthy) and returns it. A time-out shows the last one. */
export async function until<T>(
  what: string,
  read: () => T | PromiseLike<T>,
  accept: (value: T) => unknown = Boolean,
  timeout = 60_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + timeout;
  for (;;) {
    let last: unknown;
    try {
      const value = (last = await read());
      if (accept(value)) return value!;
    } catch (error) {
      last = error;
    }
    if (Date.now() > deadline) {
      throw new Error(`Waited ${timeout / 1000} s for ${what}. Last saw: ${inspect(last, { depth: 5 })}`);
    }
    await setTimeout(100);
  }
}

/** Touches only what differs, since replacing the folder would cut off the editor's file watchers. */
function mirror(source: string, target: string) {
  for (const name of new Set([...readdirSync(source), ...readdirSync(target)])) {
    const [from, to] = [join(source, name), join(target, name)];
    const [wanted, found] = [from, to].map(path => statSync(path, { throwIfNoEntry: false }));
    if (wanted?.isDirectory() && found?.isDirectory()) mirror(from, to);
    else if (!wanted || wanted.mode !== found?.mode || !readFileSync(from).equals(readFileSync(to))) {
      rmSync(to, { recursive: true, force: true });
      if (wanted) cpSync(from, to, { recursive: true });
    }
  }
}

/** Drops unsaved text, closes editors and restores the sample, `.git` included. Runs before each top-level `describe`. */
export async function reset() {
  for (const document of vscode.workspace.textDocuments.filter(document => document.isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand('workbench.action.revertAndCloseActiveEditor');
  }
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  mirror(setting.pristine, root);
}
