// These pages are made from the code. After a change, rewrite them with: npx vitest run test/docs --update
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import { createProgram } from '../../server/src/cli/program';
import { Session } from '../../server/src/cli/session';
import { commands as commandGroups } from '../../server/src/tables/commands';
import { testHost } from '../support/repository';

const root = fileURLToPath(new URL('../..', import.meta.url));
const read = path => readFileSync(join(root, path), 'utf8');
const code = text => `\`${text}\``;
const prose = text => text.replace(/(?<!`)<([\w/|-]+)>/g, '`<$1>`');
const table = (heading, rows) =>
  [heading, heading.map(() => '---'), ...rows]
    .map(row => `| ${row.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

async function expectPage(path, blocks) {
  await expect(await format(blocks.join('\n\n'), { parser: 'markdown' })).toMatchFileSnapshot(
    join(root, path),
  );
}

const scopeFlags = ['--working', '--staged', '--base'];
const usualFormats = 'text|json';

const withSubcommands = command => [command, ...command.commands.flatMap(withSubcommands)];
const isOnlyGroup = command => command.commands.length > 0 && command.options.length === 0;
const nameOf = command => (command.parent.parent ? `${nameOf(command.parent)} ` : '') + command.name();
const hasScope = ({ options }) => scopeFlags.every(flag => options.some(({ long }) => long === flag));
const formatsOf = ({ options }) =>
  options.find(({ long, hidden }) => long === '--format' && !hidden)?.argChoices.join('|');
const item = (name, meaning) => `- ${code(name)}${meaning && `: ${prose(meaning)}`}`;

const optionsOf = command =>
  command.options
    .filter(({ long, hidden }) => !hidden && long !== '--format')
    .filter(({ long }) => !(hasScope(command) && scopeFlags.includes(long)))
    .map(option => ({
      option,
      line: item(
        option.flags,
        command.createHelp().optionDescription(option) + (option.mandatory ? ' (required)' : ''),
      ),
    }));

function commandBlocks(command, sharedLines) {
  const options = optionsOf(command);
  const formats = formatsOf(command) ?? usualFormats;
  const usage = [
    `sluice ${nameOf(command)}`,
    ...command.registeredArguments.map(({ required, variadic, _name: name }) =>
      required ? `<${name}${variadic ? '...' : ''}>` : `[${name}${variadic ? '...' : ''}]`,
    ),
    ...(hasScope(command) ? ['[scope]'] : []),
    ...options.filter(({ line }) => sharedLines.has(line)).map(({ option }) => `[${option.long}]`),
    ...(formats === usualFormats ? [] : [`[--format ${formats}]`]),
  ];
  return [
    `### ${nameOf(command)}`,
    `${code(usage.join(' '))}: ${prose(command.description())}.`,
    [
      ...command.registeredArguments
        .filter(({ description }) => description)
        .map(argument => item(argument.name(), command.createHelp().argumentDescription(argument))),
      ...options.map(({ line }) => line).filter(line => !sharedLines.has(line)),
    ].join('\n'),
  ];
}

test('the command reference is what the command line takes', async () => {
  const { commands } = createProgram(new Session(testHost()), commandGroups);
  const groups = [...new Set(commands.map(command => command.helpGroup()))];
  const runnable = among => among.flatMap(withSubcommands).filter(command => !isOnlyGroup(command));
  const withoutFormat = runnable(commands).filter(command => !formatsOf(command));
  const sharedLines = new Set(
    runnable(commands)
      .flatMap(optionsOf)
      .filter(({ option }) => !option.mandatory)
      .map(({ line }) => line)
      .filter((line, index, lines) => lines.indexOf(line) < index),
  );
  await expectPage('docs/reference/commands.md', [
    '# Commands',
    'This page is made from the command line itself. `sluice --help` lists the everyday commands, and `sluice help --all` lists them all. `sluice -C DIR` runs as if started in `DIR`. A `[scope]` is `--working`, `--staged` or `--base REF`; [Preview](preview.md) explains them.',
    'Results go to standard output, and progress to standard error. The exit code is 0 for fine, 1 for errors found, 2 for could not check or bad usage, and 3 for waiting for a person.',
    'JSON output has `schema_version`, and a failure is `{"error": {"code", "message"}}`. Positions start at 1 and are null when unknown. Columns count UTF-16 units, with an exclusive end. Paths use `/` and are relative to the repository.',
    '## Shared options',
    `Commands take \`--format ${usualFormats}\` unless they list other formats. These take none: ${withoutFormat.map(nameOf).map(code).join(', ')}. A command that takes one of the following names it in brackets.`,
    [...sharedLines].join('\n'),
    ...groups.flatMap(group => [
      `## ${group.replace(':', '')}`,
      ...runnable(commands.filter(command => command.helpGroup() === group)).flatMap(command =>
        commandBlocks(command, sharedLines),
      ),
    ]),
  ]);
});

function configRows(schema, prefix) {
  return Object.entries(schema.properties ?? {}).flatMap(([key, field]) => {
    const name = prefix + key;
    if (name === 'locations') {
      const kinds = Object.keys(field.properties).map(code).join(', ');
      return [[code(name), `${field.description} The kinds are ${kinds}.`]];
    }
    const choices = field.enum ? ` One of ${field.enum.map(code).join(', ')}.` : '';
    return [
      [code(name), field.description + choices],
      ...configRows(field, `${name}.`),
      ...configRows(field.items ?? {}, `${name}[].`),
      ...configRows(field.additionalProperties || {}, `${name}.*.`),
    ];
  });
}

/** Keys with one meaning share a row. */
const merged = rows =>
  [...new Set(rows.map(([, meaning]) => meaning))].map(meaning => [
    rows.flatMap(([key, other]) => (other === meaning ? [key] : [])).join(', '),
    meaning,
  ]);

const variables = {
  SLUICE_MODEL: 'The model that reviews, as `provider/name`.',
  SLUICE_BASE_URL: "The model's endpoint.",
  SLUICE_API_KEY: "The model's key.",
  SLUICE_MAX_INPUT_TOKENS: 'The most that one part of a brief may hold.',
  SLUICE_REVIEWER_COMMAND: 'A command that reviews, in place of a model.',
  SLUICE_CI_KEY: 'The key that CI signs its runs with.',
  SLUICE_RECEIPT_KEY: 'The key of receipts, in place of the one in your config folder.',
  SLUICE_TRACKER: '`gitea`, `forgejo`, `github`, `gitlab` or `redmine`.',
  SLUICE_TRACKER_URL: "The tracker's address.",
  SLUICE_TRACKER_PROJECT: "`owner/name`, a GitLab project's full path, or a Redmine project's identifier.",
  SLUICE_TRACKER_TOKEN: "The tracker's token.",
  SLUICE_SHIM: "Set by the editor's `sluice` command, so that a hook installed through it can find it again.",
  SLUICE_REVIEWING: 'Set by Sluice for a reviewer command, so that the Stop hook lets that agent finish.',
  SLUICE_DEBUG: 'Prints the stack of a fault in Sluice.',
};

test('the settings reference is what the config schema, the manifest and the code read', async () => {
  const { contributes } = JSON.parse(read('package.json'));
  const strings = existsSync(join(root, 'package.nls.json')) ? JSON.parse(read('package.nls.json')) : {};
  const text = value => strings[value.slice(1, -1)] ?? value;
  const settings = [contributes.configuration].flat().flatMap(({ properties }) => Object.entries(properties));
  const keys = new Map(contributes.keybindings.map(({ command, key }) => [command, `(${code(key)})`]));
  const hidden = new Set(
    contributes.menus.commandPalette.filter(({ when }) => when === 'false').map(({ command }) => command),
  );

  const source = readdirSync(join(root, 'server/src'), { recursive: true }).filter(path =>
    path.endsWith('.ts'),
  );
  const used = source.flatMap(path =>
    [...read(join('server/src', path)).matchAll(/(?:env\.|')(SLUICE_[A-Z_]*[A-Z])\b/g)].map(
      ([, name]) => name,
    ),
  );
  expect(Object.keys(variables).sort()).toEqual([...new Set(used)].sort());

  await expectPage('docs/reference/settings.md', [
    '# Settings',
    "This page is made from the schema and the extension's manifest. What a team shares is in the repository. Which model and tracker to use, and their keys, are each user's own, and no repository file can set them.",
    '## `.sluice/config.json`',
    table(['Key', 'Meaning'], merged(configRows(JSON.parse(read('schemas/config.schema.json')), ''))),
    '## Environment',
    table(
      ['Variable', 'Meaning'],
      Object.entries(variables).map(([name, meaning]) => [code(name), meaning]),
    ),
    '## Editor settings',
    table(
      ['Setting', 'Meaning'],
      settings.map(([name, setting]) => [
        code(name),
        // A link to a command works only in the editor.
        text(setting.markdownDescription ?? setting.description).replace(
          /\[(.*?)\]\(command:.*?\)/g,
          '**$1**',
        ),
      ]),
    ),
    '## Editor commands',
    table(
      ['In the palette', 'Id'],
      contributes.commands
        .filter(({ command }) => !hidden.has(command))
        .map(({ command, title }) => [`${text(title)} ${keys.get(command) ?? ''}`, code(command)]),
    ),
  ]);
});
