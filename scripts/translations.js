// Keeps server/src/lsp/translation/ja.json in step with the source. See "Add a message" in CONTRIBUTING.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'jsonc-parser';
import { compare, cataloguePath, findMessages } from './messages.js';

const read = path => parse(readFileSync(path, 'utf8'));
const catalogue = Object.assign({}, ...[cataloguePath, ...process.argv.slice(2)].map(read));
const { missing, leftOver } = compare(findMessages(), catalogue);

const kept = Object.keys(catalogue).filter(english => !leftOver.includes(english));
writeFileSync(cataloguePath, `${JSON.stringify(catalogue, kept.sort(), 2)}\n`);
// A reworded message is quickest to translate from what it was.
for (const english of leftOver)
  console.log(`Removed ${JSON.stringify(english)}: ${JSON.stringify(catalogue[english])}`);
for (const entry of missing) console.log(entry);
console.log(`${kept.length} entries, ${missing.length} missing.`);
process.exitCode = missing.length > 0 ? 1 : 0;
