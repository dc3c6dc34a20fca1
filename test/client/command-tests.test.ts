import { readFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { contributedCommands } from '../editor/contributed-commands.js';

const folder = new URL('../editor/', import.meta.url);
const sources = readdirSync(folder, { recursive: true })
  .filter(path => /\.test\.[jt]s$/.test(path))
  .map(path => readFileSync(new URL(path, folder), 'utf8'))
  .join('\n');
// These are run by a key, or by a button that has words of its own.
const gestures = {
  'sluice.nextStep': 'Go to the Finding',
  'sluice.fixBlockers': 'Ask your agent',
  'sluice.approve': 'Approve…',
  'sluice.toggleViewed': 'Control+Enter',
};

test('an editor test runs each contributed command, by its id, its title or its gesture', () => {
  const isQuoted = name => sources.includes(`'${name}'`) || sources.includes(`"${name}"`);
  const untested = contributedCommands.filter(
    ({ id, title }) => ![id, `Sluice: ${title}`, gestures[id] ?? title].some(isQuoted),
  );
  expect(untested.map(({ id }) => id)).toEqual([]);
});
