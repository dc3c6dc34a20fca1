import { readFileSync, readdirSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/repository';

const dist = dirname(cli);
const read = path => readFileSync(join(dist, path), 'utf8');
// The Japanese catalogue has each message too, as a key.
const isCatalogue = name => read(`${name}.map`).includes('translation/ja.json');

test.each([
  ['the entry point', 'This is a fault in Sluice.'],
  ['a piece of the server', 'Expected a message with a Content-Length'],
  ['the extension', '--inspect=6009'],
])('a place in %s maps to its line of TypeScript', (_, text) => {
  const file = readdirSync(dist).find(
    name => /\.c?js$/.test(name) && read(name).includes(text) && !isCatalogue(name),
  );
  const code = read(file);
  const before = code.slice(0, code.indexOf(text)).split('\n');
  const map = new SourceMap(JSON.parse(read(/sourceMappingURL=(.*)\n$/.exec(code)[1])));
  const { originalSource, originalLine } = map.findEntry(before.length - 1, before.at(-1).length);
  expect(originalSource).toMatch(/^\.\.\/(server|client)\/src\/.*\.ts$/);
  expect(read(originalSource).split('\n')[originalLine]).toContain(text);
});
