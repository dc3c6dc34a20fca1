// What a build says that it takes. `build` is the root of a built checkout.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { connectAgent } from '../../support/mcp-client.js';
import { acceptedBy } from './shapes';
import { folderFor } from './workshop';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** Each row of a help text, as its section, its term and its unwrapped description. */
function rowsOf(help) {
  let section;
  return help
    .replace(/\n {3,}/g, ' ')
    .split('\n')
    .flatMap(line => {
      if (/^\S.*:$/.test(line)) section = line;
      const [, term, description = ''] = /^ {2}(\S+(?: \S+)*)(?: {2,}(.*))?$/.exec(line) ?? [];
      return term ? { section, term, description } : [];
    });
}

async function commandsUnder(folder, words, help) {
  const name = ['sluice', ...words].join(' ');
  const choicesIn = description =>
    JSON.parse(`[${/choices: ((?:"[^"]*",? ?)+)/.exec(description)?.[1].replace(/, $/, '') ?? ''}]`);
  const lines = [name];
  let position = 0;
  for (const { section, term, description } of rowsOf(help)) {
    if (term.startsWith('-') || section === 'Arguments:') {
      // A value's name is only help, but its brackets and dots say how many it takes.
      const flags = term.startsWith('-')
        ? term.replace(/([<[])[^.>\]]+/, '$1').split(', ')
        : [`argument ${++position}`];
      // A flag whose value is optional is also taken bare.
      for (const flag of [...flags, ...flags.map(each => each.replace(/ \[\.*\]$/, ''))])
        lines.push(`${name} ${flag}`, ...choicesIn(description).map(choice => `${name} ${flag} = ${choice}`));
    } else if (/^[a-z]/.test(term) && !/^(help|sluice)\b/.test(term)) {
      const command = [...words, term.split(' ')[0]];
      lines.push(
        ...(await commandsUnder(folder, command, (await folder.sluice(...command, '--help')).stdout)),
      );
    }
  }
  return lines;
}

async function commands(build) {
  const folder = folderFor(build);
  // The first release had no `help` command, and listed everything under --help.
  const help = (await folder.sluice('help', '--all')).stdout || (await folder.sluice('--help')).stdout;
  return commandsUnder(folder, [], help);
}

function editor(build) {
  const { commands, views, configuration } = readJson(build, 'package.json').contributes;
  return [
    ...commands.map(({ command }) => `command ${command}`),
    ...Object.values(views)
      .flat()
      .map(({ id }) => `view ${id}`),
    ...[configuration]
      .flat()
      .flatMap(({ properties }) =>
        Object.entries(properties).flatMap(([key, setting]) => acceptedBy(setting, `setting ${key}`)),
      ),
  ];
}

/** The custom LSP methods in the built server. */
function methods(build) {
  return readdirSync(join(build, 'dist'))
    .filter(file => file.endsWith('.js'))
    .flatMap(file => readFileSync(join(build, 'dist', file), 'utf8').match(/(?<=")sluice\/\w+(?=")/g) ?? []);
}

async function tools(build) {
  const folder = folderFor(build);
  folder.git('init', '--quiet');
  const { client } = await connectAgent(folder.cli, folder.root);
  const listed = await client.listTools().finally(() => client.close());
  // An object is listed in short, to save an agent's tokens. What it accepts is its file's in `schemas`.
  return listed.tools
    .flatMap(({ name, inputSchema }) => acceptedBy(inputSchema, name))
    .filter(line => line.split('.').length <= 2);
}

/** Sluice's own formats. Those of other tools are in subfolders, and follow their owners. */
function schemas(build) {
  const load = file => readJson(build, 'schemas', file);
  return readdirSync(join(build, 'schemas'))
    .filter(file => file.endsWith('.schema.json'))
    .flatMap(file => acceptedBy(load(file), file.split('.')[0], { load }));
}

export const declared = { commands, editor, methods, tools, schemas };
