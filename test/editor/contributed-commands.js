import { readFileSync } from 'node:fs';

const read = name => JSON.parse(readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8'));
const { commands, menus } = read('package.json').contributes;
const english = read('package.nls.json');

export const contributedCommands = commands.map(({ command: id, title }) => ({
  id,
  title: english[title.slice(1, -1)],
  needsRepository: menus.commandPalette.some(
    ({ command, when }) => command === id && when.includes('sluice.state == ready'),
  ),
}));
