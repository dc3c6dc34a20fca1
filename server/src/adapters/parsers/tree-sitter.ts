import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import type { Parser } from '../../app/ports/parser';
import { lazy, remember } from '../../core/base/collections';
import { limits } from '../../core/base/limits';
import { type Captures, factsOf } from '../../core/code/facts';
import type { Grammar } from '../../core/model/facts';
import { queries } from '../../generated/queries';

// Work is counted, not timed, so that every machine agrees. Tree-sitter reports its progress every 100 steps,
// which take ten times as long in garbled text as in code. The larger number allows 300 to 500 KB of code.
const reportsAllowed = { clean: 3000, garbled: 1000 };
const sampleLength = 10_000;
const chunkLength = 256;
const mostUnpaired = 1000;

/** `directory` holds the runtime and the grammars. Each is loaded when a text first needs it. */
export function treeSitterParser(directory: string): Parser {
  const runtime = lazy(async () => {
    // V8 would optimise each grammar's lexer, which takes longer than most commands and delays their exit.
    if (/^1[1-3]\./.test(process.versions.v8))
      setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
    const path = join(directory, 'tree-sitter.js');
    const library = createRequire(path)(path) as typeof TreeSitter;
    await library.Parser.init();
    return library;
  });
  const loaded = new Map<Grammar, Promise<{ parser: TreeSitter.Parser; query: TreeSitter.Query }>>();
  const load = async (grammar: Grammar): Promise<{ parser: TreeSitter.Parser; query: TreeSitter.Query }> => {
    const { Language, Parser, Query } = await runtime();
    const language = await Language.load(readFileSync(join(directory, `tree-sitter-${grammar}.wasm`)));
    const query = new Query(language, queries[grammar === 'tsx' ? 'typescript' : grammar]);
    return { parser: new Parser().setLanguage(language), query };
  };

  return {
    async facts(grammar, text) {
      if (text.length > limits.parsedLength || unpairedBrackets(text) > mostUnpaired) return undefined;
      const { parser, query } = await remember(loaded, grammar, () => load(grammar));
      // The server answers the editor between one file and the next.
      await setImmediate();
      const isGarbled = text.length > 3 * sampleLength && startsGarbled(parser, text);
      const tree = parseWithin(isGarbled ? reportsAllowed.garbled : reportsAllowed.clean, parser, text);
      if (!tree) return undefined;
      let left = 1000 + text.length / 20;
      const progressCallback = (): boolean => --left < 0;
      try {
        if (isMostlyError(tree.rootNode)) return undefined;
        const matches = query.matches(tree.rootNode, { progressCallback }).map(capturesOf);
        return left < 0 ? undefined : factsOf(grammar, text, matches, tree.rootNode.hasError);
      } finally {
        tree.delete();
      }
    },
  };
}

function startsGarbled(parser: TreeSitter.Parser, text: string): boolean {
  const tree = parseWithin(reportsAllowed.garbled, parser, text.slice(0, sampleLength));
  if (!tree) return true;
  const errors = tree.rootNode.descendantsOfType('ERROR');
  const isGarbled = errors.length > 20 || errors.some(node => (node?.childCount ?? 0) > 300);
  tree.delete();
  return isGarbled;
}

function parseWithin(allowed: number, parser: TreeSitter.Parser, text: string): TreeSitter.Tree | undefined {
  let reports = allowed;
  // Each comment or string that is never closed is read to the end of the text, in a single step.
  let reads = 1000 + (8 * text.length) / chunkLength;
  const read = (index: number): string => (--reads < 0 ? '' : text.slice(index, index + chunkLength));
  const tree = parser.parse(read, null, { progressCallback: () => --reports < 0 || reads < 0 });
  if (tree && reads >= 0) {
    // The tree reads the text of its nodes in the same way.
    reads = Infinity;
    return tree;
  }
  tree?.delete();
  // The next text would otherwise go on from where this one stopped.
  parser.reset();
  return undefined;
}

/** The mark of garbled text. Giving up on those left open is one step, which takes the square of their number. */
function unpairedBrackets(text: string): number {
  const open: string[] = [];
  let [mismatched, angles] = [0, 0];
  for (const [bracket] of text.matchAll(/[()[\]{}>]|(?<!<)<(?![<=])/g)) {
    if ('<>'.includes(bracket)) angles += bracket === '<' ? 1 : -1;
    else if ('([{'.includes(bracket)) open.push(bracket);
    else if (!['()', '[]', '{}'].includes(`${open.pop()}${bracket}`)) mismatched++;
  }
  return mismatched + open.length + Math.max(angles, 0);
}

/** A query takes the square of the number of loose tokens in one error, and reports no progress meanwhile. */
function isMostlyError(root: TreeSitter.Node): boolean {
  return root.hasError && root.descendantsOfType('ERROR').some(node => (node?.childCount ?? 0) > 5000);
}

function capturesOf({ captures }: TreeSitter.QueryMatch): Captures {
  const nodes: Partial<Record<string, TreeSitter.Node | null>> = {};
  for (const { name, node } of captures) nodes[name] = node;
  // Most declarations have fields with these names, so a query need not capture them.
  const declaration = nodes.function ?? nodes.test ?? nodes.type ?? nodes.value;
  if (declaration) {
    const value = nodes.type ? null : declaration.childForFieldName('value');
    nodes.name ??= declaration.childForFieldName('name');
    nodes.body ??= declaration.childForFieldName('body') ?? value?.childForFieldName('body') ?? value;
  }
  return Object.fromEntries(
    Object.entries(nodes).flatMap(([name, node]) =>
      node ? [[name, { start: node.startIndex, end: node.endIndex }]] : [],
    ),
  );
}
