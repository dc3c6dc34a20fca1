import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contributedCommands } from '../editor/contributed-commands.js';

const folder = new URL('../editor/', import.meta.url);
const sources = readdirSync(folder, { recursive: true })
  .filter(path => /\.test\.[jt]s$/.test(path))
  .map(path => readFileSync(new URL(path, folder), 'utf8'))
  .join('\n');
// Where a command's button has words of its own.
const buttons = { 'sluice.nextStep': 'Go to the Finding', 'sluice.fixBlockers': 'hand it to your agent' };

test('an editor test runs each contributed command, by its id or its title', () => {
  const isQuoted = name => sources.includes(`'${name}'`) || sources.includes(`"${name}"`);
  const untested = contributedCommands.filter(
    ({ id, title }) => ![id, `Sluice: ${title}`, buttons[id] ?? title].some(isQuoted),
  );
  expect(untested.map(({ id }) => id)).toEqual([]);
});
