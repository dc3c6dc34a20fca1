// Turns schemas/ into types and precompiled validators, since compiling at start-up costs over 100 ms.
import { createHash } from 'node:crypto';
import { mkdir, readFile, readdir, writeFile } from 'node:fs/promises';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';

const root = new URL('..', import.meta.url);
const target = new URL('server/src/generated/', root);
const read = path => readFile(new URL(path, root), 'utf8');
const write = (name, text) => writeFile(new URL(name, target), text);

async function generateSchema(file) {
  const name = file.replace(/^.*[\\/]|\.schema\.json$/g, '');
  const schema = JSON.parse(await read(`schemas/${file}`));
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    allowUnionTypes: true,
    strictRequired: false,
    keywords: ['enumDescriptions', 'patternErrorMessage', 'allowTrailingCommas', 'suggests'],
    code: { source: true },
  });
  const type = schema.title.replace(/(?:^|\W+)(\w)/g, (_, letter) => letter.toUpperCase());
  const types = await compile({ ...schema, title: type }, type, {
    bannerComment: '',
    format: false,
    ignoreMinAndMaxItems: true,
  });
  await write(`${name}-validator.cjs`, standalone(ajv, ajv.compile(schema)));
  // A validator is ten times the size of its schema, so it is loaded only when a file of its format turns up.
  await write(
    `${name}.js`,
    `export const schema = JSON.parse(${JSON.stringify(JSON.stringify(schema))});
let compiled;
export function validate(value) {
  compiled ??= require('./${name}-validator.cjs');
  const isValid = compiled(value);
  validate.errors = compiled.errors;
  return isValid;
}
`,
  );
  await write(
    `${name}.d.ts`,
    `import type { JsonSchema, Validator } from '../core/model/syntax';\n${types}\n` +
      `export const validate: Validator<${type}>;\nexport const schema: JsonSchema;\n`,
  );
}

/** Cached facts are named after all that made them, so that another build never reads them. */
async function generateQueries() {
  const folder = 'server/src/adapters/parsers/queries/';
  const queries = {};
  for (const file of (await readdir(new URL(folder, root))).sort())
    queries[file.replace('.scm', '')] = await read(folder + file);
  const makers = [
    'server/src/core/code/facts.ts',
    'server/src/adapters/parsers/tree-sitter.ts',
    'node_modules/@vscode/tree-sitter-wasm/package.json',
  ];
  const hash = createHash('sha256').update(JSON.stringify([queries, await Promise.all(makers.map(read))]));
  await write(
    'queries.ts',
    `export const queries = ${JSON.stringify(queries)};\nexport const factsVersion = '${hash.digest('hex').slice(0, 12)}';\n`,
  );
}

export async function generate() {
  await mkdir(target, { recursive: true });
  const files = await readdir(new URL('schemas/', root), { recursive: true });
  await Promise.all(
    files
      .filter(file => file.endsWith('.schema.json'))
      .map(file =>
        generateSchema(file).catch(cause => {
          throw new Error(`schemas/${file}: ${cause.message}`, { cause });
        }),
      ),
  );
  await generateQueries();

  // The packs are embedded as text, so that built-in rules have ranges like any others.
  const packs = {};
  for (const file of await readdir(new URL('server/packs/', root)))
    if (file.endsWith('.json')) packs[file] = await read(`server/packs/${file}`);
  await write('pack-texts.cjs', `module.exports = ${JSON.stringify(packs)};\n`);
  await write('packs.js', "export const packText = file => require('./pack-texts.cjs')[file];\n");
  await write('packs.d.ts', 'export function packText(file: string): string;\n');

  const texts = {
    builtinPromptText: await read('server/packs/reviewer-prompt.txt'),
    version: JSON.parse(await read('package.json')).version,
  };
  await write(
    'embedded.ts',
    Object.entries(texts)
      .map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};\n`)
      .join(''),
  );
}
