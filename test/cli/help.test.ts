import { expect, test } from 'vitest';
import { createProgram } from '../../server/src/cli/program';
import { Session } from '../../server/src/cli/session';
import { commands as commandGroups } from '../../server/src/tables/commands';
import { TestFolder, testHost } from '../support/repository';

const sluice = (...args) => new TestFolder().sluice(...args);
const listed = ({ stdout }) => stdout.match(/(?<=^ {2})[a-z][\w-]*/gm);

test('the help lists the everyday commands, and points to the rest', async () => {
  const help = await sluice('--help');
  expect(listed(help).join(' ')).toBe('init check preview explain review findings gate approve');
  expect([help.exitCode, help.stdout]).toEqual([0, expect.stringContaining('sluice help --all')]);
  expect(await sluice('help')).toEqual(help);
  expect(await sluice()).toEqual({ exitCode: 2, stdout: '', stderr: help.stdout });
});

test('`help --all` lists every command in its group', async () => {
  const help = await sluice('help', '--all');
  expect(listed(help)).toEqual(
    createProgram(new Session(testHost()), commandGroups).commands.map(each => each.name()),
  );
  expect(help.stdout).toMatch(/^Trackers:\n {2}issues [^]*^Exit codes/m);
});

test.each(['check', 'findings', 'findings import', 'trace'])('`help %s` is its --help', async command => {
  const help = await sluice('help', ...command.split(' '));
  expect(help.stdout).toContain(`Usage: sluice ${command} `);
  expect(help).toEqual(await sluice(...command.split(' '), '--help'));
});

test.each([
  ['bactest', 'Did you mean backtest?'],
  ['help bactest', 'Did you mean backtest?'],
  ['help findings imprt', 'Did you mean import?'],
  ['help 確認', 'sluice help --all'],
])('`%s` gets a next step', async (words, step) => {
  expect(await sluice(...words.split(' '))).toEqual({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(step),
  });
});
