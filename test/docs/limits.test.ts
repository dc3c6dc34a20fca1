import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lineLimitOf } from '../../server/src/core/base/command-lines';
import { limits, megabytes } from '../../server/src/core/base/limits';

const read = page => readFileSync(new URL(`../../docs/reference/${page}.md`, import.meta.url), 'utf8');
const figures = { ...limits, posixLine: lineLimitOf('linux').room, windowsLine: lineLimitOf('win32').room };
const figure = name =>
  name.endsWith('Bytes') ? megabytes(figures[name]) : figures[name].toLocaleString('en-US');

/** The limits in each row of the table, by the row's first words. */
const rows = {
  'A criteria, ': ['criteriaFileBytes'],
  'One criteria file': ['entries', 'yamlAliases'],
  'Linked folders': ['linkedFiles'],
  'One glob': ['globLength', 'globGroups', 'globExpansions'],
  'One line pattern': ['patternSize'],
  CodeRabbit: ['pathFiltersLength'],
  'A report of': ['reportBytes'],
  'One report': ['findings', 'reportLines'],
  'JSON values': ['reportEntries'],
  'The keys': ['objectKeys'],
  Nesting: ['nestingDepth'],
  'Standard input': [],
  "A model's reply": ['replyBytes'],
  'One response': ['responseBytes'],
  'An MCP message': ['mcpMessageBytes'],
  'A language server': ['lspMessageBytes'],
  'A change ': ['changedFiles'],
  'A changed file': ['sourceFileBytes'],
  '`{files}`': ['posixLine', 'windowsLine'],
};

/** The others, each with its page and the words around it. "~" stands for a figure in millions. */
const elsewhere = {
  imports: ['rule-files', 'have # imports'],
  importedLength: ['rule-files', 'add # characters'],
  diffLength: ['approvals', 'holds ~ million characters'],
  diffFiles: ['approvals', 'opens # files'],
  replayedFiles: ['approvals', 'the first # that'],
  codeFileLength: ['packs', 'over ~ million characters'],
  codeFiles: ['packs', 'past # files'],
  codeLength: ['packs', 'or ~ million characters'],
  parsedLength: ['packs', 'to # characters'],
  patternSteps: ['packs', '~ million on the change'],
  patternStepsInFile: ['packs', '~ million steps on one file'],
  relatedTestsFiles: ['related-tests', 'over # files'],
  lookupFiles: ['outside-code', 'up to # files'],
  lookupLength: ['outside-code', 'or ~ MB'],
  lookupFileBytes: ['outside-code', 'Files of up to #'],
  lookupParsedFiles: ['outside-code', 'the # likeliest'],
  allowlistPatterns: ['secrets', 'may hold #'],
  trackerPages: ['trackers', '# pages'],
};

test('the manual states every limit', () => {
  const stated = [...Object.values(rows).flat(), ...Object.keys(elsewhere)];
  expect(stated.sort()).toEqual(Object.keys(figures).sort());
});

test('the table of limits has the figures of the code, and no others', () => {
  const [, section] = read('support').split('## Limits');
  const table = [...section.matchAll(/^\| (.*)\| (.*)\|$/gm)].slice(2);
  expect(
    table.map(([, what, limit]) => [
      Object.keys(rows).find(start => what.startsWith(start)),
      limit.match(/\d+(,\d+)*( MB)?/g) ?? [],
    ]),
  ).toEqual(Object.entries(rows).map(([start, names]) => [start, names.map(figure)]));
});

test.each(Object.entries(elsewhere))('%s is stated as the code has it', (name, [page, words]) => {
  expect(read(page)).toContain(words.replace('#', figure(name)).replace('~', limits[name] / 1e6));
});
