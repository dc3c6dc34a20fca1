// Finds the English that the language server can send: the source's templates, and the data that it shows.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { root } from './inputs.js';

/** Under server/src. Their text is for a terminal, a model, a tracker or a file, and so is always English. */
const neverShown = [
  /^(generated|cli|mcp|tables|main\.ts|lsp\/translation)\b/,
  /^extras\/(growth|trace|\w+\/cli)\//,
  /^extras\/publishing\/core\/(\S+-posts|handoff|case-evidence|writer|\S*marker|obstacles)\.ts/,
  /^extras\/publishing\/app\/(comment|pull-request-poster)\.ts/,
  /^extras\/learning\/core\/(starter-evals|promptfoo|write-logs|river-lessons)\.ts/,
  /^extras\/trackers\/adapters\/github-graphql\.ts/,
  /^adapters\/tree-watcher\.ts/,
  /^core\/base\/(wording|levels)\.ts/,
  /^core\/code\/(lookup-tool|contracts|excerpts|impact|languages|references)\.ts/,
  /^core\/related\/(?!related-tests)/,
  /^core\/review\/blocker-check\/(instructions|question)\.ts/,
  /^app\/(findings\/outside-code|workspace\/(lookups|excerpt-pages|code-tree)|review\/check-question)\b/,
  /^core\/findings\/fix-prompt\.ts/,
  /^core\/formats\/((sarif|gitlab)\/write|kit\/labels|github\/annotations)\.ts/,
  /^core\/pages\/styles\.ts/,
  /^core\/review\/brief\//,
  /^(core\/setup\/ci\/|app\/setup\/(workflow|package-source)\.ts)/,
  /^core\/setup\/(starter-packs|hook-script|agent-skill|stop-hook|test-runners)\.ts/,
];
const packKeys = /^(name|summary|llm_focus|reason|proves|does_not_prove|description)$/;
/** Hovers explain the keys of these. */
const editedSchemas = /^(hosts\/|config|case|perspective-pack|test-pattern-pack)/;
const mostVariants = 8;

const read = path => readFileSync(join(root, path), 'utf8');
const filesIn = folder =>
  readdirSync(join(root, folder), { recursive: true })
    .map(path => path.replaceAll('\\', '/'))
    .sort();
const isJoin = node => ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
const isCount = node =>
  ts.isCallExpression(node) &&
  node.expression.getText() === 'count' &&
  node.arguments.length > 1 &&
  node.arguments.slice(1).every(ts.isStringLiteralLike);
const isText = node =>
  ts.isStringLiteralLike(node) ||
  ts.isTemplateExpression(node) ||
  isCount(node) ||
  (isJoin(node) && (isText(node.left) || isText(node.right)));

/** The forms that an expression can take. Each is a list of strings, and of nodes for what is filled in. */
function formsOf(node) {
  if (ts.isParenthesizedExpression(node)) return formsOf(node.expression);
  if (ts.isStringLiteralLike(node)) return [[node.text]];
  if (isCount(node)) {
    const [amount, one, many] = node.arguments;
    return [[amount, ` {${one.text}|${many?.text ?? `${one.text}s`}}`]];
  }
  if (ts.isTemplateExpression(node))
    return joined([
      node.head.text,
      ...node.templateSpans.flatMap(span => [span.expression, span.literal.text]),
    ]);
  if (isText(node)) return joined([node.left, node.right]);
  if (ts.isConditionalExpression(node)) {
    const branches = [node.whenTrue, node.whenFalse];
    // Japanese has no plural, so one translation serves both.
    if (/(===|>) 1$/.test(node.condition.getText()) && branches.every(ts.isStringLiteralLike))
      return [[`{${branches.map(({ text }) => text).join('|')}}`]];
    if (branches.some(isText)) return branches.flatMap(formsOf);
  }
  if (ts.isBinaryExpression(node) && isText(node.right) && node.right.text !== '') {
    const operator = node.operatorToken.getText();
    if (operator === '&&') return [[''], ...formsOf(node.right)];
    if (operator === '??' || operator === '||') return [[node.left], ...formsOf(node.right)];
  }
  return [[node]];
}

function joined(pieces) {
  return pieces.reduce(
    (forms, piece) => {
      const next = typeof piece === 'string' ? [[piece]] : formsOf(piece);
      const ends = forms.length * next.length > mostVariants ? [[piece]] : next;
      return forms.flatMap(form => ends.map(end => [...form, ...end]));
    },
    [[]],
  );
}

/** A page is translated between its tags, and Markdown line by line. */
function templatesOf(form, isHtml) {
  const values = form.filter(part => typeof part !== 'string');
  const text = form.map(part => (typeof part === 'string' ? part : `\0${values.indexOf(part)}\0`)).join('');
  const runs = isHtml ? text.replace(/\s+/g, ' ').split(/<[^>]*>/) : text.split('\n');
  return runs.map(run => {
    const filled = [];
    const english = run.trim().replace(/\0(\d+)\0/g, (_, at) => `{${filled.push(values[at].getText()) - 1}}`);
    return { english, values: filled };
  });
}

/** Words with a space between, or one with a capital. A lone word may be translated, but need not be. */
function isProse(english) {
  const words = english.replace(/\{\d+\}/g, '0');
  return /^[A-Z][a-z]+[.:]?$/.test(words) || (/ /.test(words) && /(^|[ {])[("]?[A-Za-z][a-z]+\b/.test(words));
}

function messagesInSource(path) {
  const file = ts.createSourceFile(path, read(path), ts.ScriptTarget.Latest, true);
  const found = [];
  const visit = node => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node)) return;
    // A bug's message is for whoever reads the report of it.
    if (ts.isNewExpression(node) && /^(Error|RegExp)$/.test(node.expression.getText())) return;
    const tag = ts.isTaggedTemplateExpression(node) ? node.tag.getText() : undefined;
    if (tag === 'String.raw') return;
    // A key may be a label, as in `{ Base: commit }`.
    if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name) && /^[A-Z][a-z]+$/.test(node.name.text))
      found.push({ english: node.name.text, values: [], place: path, isRequired: true });
    if (tag === undefined && !isText(node)) return void ts.forEachChild(node, visit);
    const forms = formsOf(tag === undefined ? node : node.template);
    const place = `${path}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
    for (const template of forms.flatMap(form => templatesOf(form, tag === 'html')))
      found.push({ ...template, place, isRequired: isProse(template.english) });
    for (const part of new Set(forms.flat())) if (typeof part !== 'string') visit(part);
  };
  visit(file);
  return found;
}

function messagesInData(path, shownKeys) {
  const texts = (value, key) => {
    if (typeof value === 'string') return shownKeys.test(key) ? [value] : [];
    return Object.entries(value ?? {}).flatMap(([name, item]) =>
      texts(item, Array.isArray(value) ? key : name),
    );
  };
  return texts(JSON.parse(read(path)), '').map(english => ({
    english,
    values: [],
    place: path,
    isRequired: true,
  }));
}

/** Each template once, by its English: where it first stands, what fills it, and whether it needs an entry. */
export function findMessages() {
  const all = [
    ...filesIn('server/src')
      .filter(path => path.endsWith('.ts') && !neverShown.some(pattern => pattern.test(path)))
      .flatMap(path => messagesInSource(`server/src/${path}`)),
    ...['perspectives', 'test-patterns', 'test-patterns-1'].flatMap(name =>
      messagesInData(`server/packs/${name}.json`, packKeys),
    ),
    ...filesIn('schemas')
      .filter(path => path.endsWith('.schema.json'))
      .flatMap(path =>
        messagesInData(
          `schemas/${path}`,
          editedSchemas.test(path)
            ? /^(description|enumDescriptions|patternErrorMessage)$/
            : /^patternErrorMessage$/,
        ),
      ),
  ];
  const messages = new Map();
  for (const message of all)
    if (!messages.get(message.english)?.isRequired) messages.set(message.english, message);
  return messages;
}

export const cataloguePath = join(root, 'server/src/lsp/translation/ja.json');

/** `missing` are entries to fill in, each with its place and what its placeholders hold. */
export function compare(messages, catalogue) {
  const entryOf = ({ english, place, values }) => {
    const notes = [place, ...values.map((value, at) => `{${at}} ${value.replace(/\s+/g, ' ').slice(0, 50)}`)];
    return `${JSON.stringify(english)}: "", // ${notes.join(', ')}`;
  };
  return {
    missing: [...messages.values()]
      .filter(({ english, isRequired }) => isRequired && !catalogue[english] && catalogue[english] !== null)
      .map(entryOf),
    leftOver: Object.keys(catalogue).filter(english => !messages.has(english)),
  };
}
