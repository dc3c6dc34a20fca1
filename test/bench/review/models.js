// Prompts and replies are files named by the prompt's hash, so a name does not tell which side wrote it,
// and a reply is never scored against a prompt that has changed since.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const hashOf = text => createHash('sha256').update(text).digest('hex').slice(0, 12);

const commands = {
  reviewer: 'SLUICE_REVIEWER_COMMAND',
  judge: 'SLUICE_JUDGE_COMMAND',
};

function promptFolder() {
  const folder = process.env.SLUICE_PROMPTS;
  if (!folder) throw new Error('Set SLUICE_PROMPTS to a folder for the prompts and their replies.');
  return folder;
}

/** The prompts that have no reply yet. */
export function unanswered() {
  mkdirSync(promptFolder(), { recursive: true });
  return readdirSync(promptFolder(), { recursive: true })
    .map(name => join(promptFolder(), name))
    .filter(path => path.endsWith('.prompt.txt') && !existsSync(path.replace(/prompt\.txt$/, 'reply.txt')));
}

/** An earlier build's open questions would otherwise wait for ever. */
export const forgetQuestions = () => unanswered().forEach(path => rmSync(path));

/** The reply that lies beside the prompt, else that of the role's command, else nothing. */
export function ask(role, prompt) {
  const folder = join(promptFolder(), role);
  const [question, answer] = ['prompt', 'reply'].map(kind => join(folder, `${hashOf(prompt)}.${kind}.txt`));
  mkdirSync(folder, { recursive: true });
  writeFileSync(question, prompt);
  const command = process.env[commands[role]];
  if (command && !existsSync(answer)) writeFileSync(answer, execSync(command, { input: prompt }));
  return existsSync(answer) ? readFileSync(answer, 'utf8') : undefined;
}

/** The list under `key` in the reply's JSON. */
export function askForList(role, prompt, key) {
  const reply = ask(role, prompt);
  if (reply === undefined) return undefined;
  try {
    return [...JSON.parse(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1))[key]];
  } catch (cause) {
    throw new Error(`The ${role}'s reply ${hashOf(prompt)} has no list of ${key}. Delete it to ask again.`, {
      cause,
    });
  }
}

/** An order that is the same on every run, and says nothing of where an item came from. */
export const shuffled = (items, keyOf) =>
  items.toSorted((left, right) => hashOf(keyOf(left)).localeCompare(hashOf(keyOf(right))));
