import { Refusal } from '../core/base/refusal';
import { shortId } from '../core/runs/history';

/** This prevents accidents. It is no defence against a program that holds the user's shell. */
export function requireTerminal(act: string): void {
  if (process.stdin.isTTY && process.stderr.isTTY) return;
  throw new Refusal(
    'terminal_required',
    `Only a person can ${act}, and this is not a terminal. Run the command yourself, or use the editor.`,
  );
}

/** Input that ends with no line is an empty answer. */
async function ask(question: string): Promise<string> {
  const { createInterface } = await import('node:readline');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>(resolve => {
    terminal.on('close', () => resolve(''));
    terminal.question(question, resolve);
  });
  terminal.close();
  return answer.trim().toLowerCase();
}

export async function agrees(question: string): Promise<boolean> {
  return ['y', 'yes'].includes(await ask(`${question} [y/N] `));
}

/** Has a person type the end of a run's id back. */
export async function confirmRun(act: string, runId: string): Promise<void> {
  requireTerminal(act);
  if ((await ask(`To ${act}, type the last six characters of ${runId}: `)) !== shortId(runId))
    throw new Refusal('not_confirmed', 'That is not the end of the run id, so nothing was done.');
}
