import { schema, validate } from '../../../generated/config';
import { splitCommand } from '../../base/commands';
import { problemCodes } from '../../base/problem-codes';
import { problem, replacement } from '../../documents/problems';
import { didYouMean } from '../../documents/suggestion';
import { contentSpan, fieldOf, isString, itemsOf, stringOf } from '../../documents/tree';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Node, StringNode } from '../../model/syntax';
import { readJsonFile } from '../json-file';
import { Entry, duplicateIds } from '../packs/entries';

export const configPath = '.sluice/config.json';

/** Each guess looks at every problem code. */
const mostGuesses = 100;

export function readConfig(source: Source): ParsedFile {
  const { syntax, root, value, globs, problems } = readJsonFile(source, schema, validate);
  const adjusted = fieldOf(root, 'problems');
  let guesses = 0;
  for (const { key } of adjusted?.kind === 'object' ? adjusted.properties : []) {
    if (Object.hasOwn(problemCodes, key.value)) continue;
    const span = contentSpan(source.text, key);
    const guess = didYouMean(key.value, guesses++ < mostGuesses ? Object.keys(problemCodes) : []);
    const advice = guess ? `Did you mean "${guess.text}"?` : 'Each problem shows its code.';
    const fixes = guess ? [replacement(`Change to "${guess.text}"`, span, guess.text, guess.certain)] : [];
    problems.push(
      problem('unknown-code', span, `No problem has the code "${key.value}". ${advice}`, ...fixes),
    );
  }
  const commands = [
    stringOf(root, 'setup'),
    ...itemsOf(root, 'gates').map(gate => stringOf(gate, 'command')),
  ];
  const all = [
    ...problems,
    ...duplicateIds(new Entry({ source, node: root }).entries('gates'), 'gate'),
    ...commands.flatMap(commandProblems),
  ];
  const reported = new Set(all.map(({ span }) => span.start));
  const nuls = textsIn(root)
    .filter(node => node.value.includes('\0') && !reported.has(node.span.start))
    .map(({ span }) =>
      problem('invalid-value', span, 'This holds a NUL character, which no path or command can. Remove it.'),
    );
  return { syntax, globs, problems: [...all, ...nuls], config: value };
}

function textsIn(node: Node | undefined): StringNode[] {
  if (node?.kind === 'object') return node.properties.flatMap(({ value }) => textsIn(value));
  if (node?.kind === 'array') return node.items.flatMap(textsIn);
  return isString(node) ? [node] : [];
}

function commandProblems(node: StringNode | undefined): Problem[] {
  const split = node?.value.trim() ? splitCommand(node.value) : undefined;
  return node && split?.kind === 'refused' ? [problem('invalid-value', node.span, split.reason)] : [];
}
