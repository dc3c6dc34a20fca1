import { posix } from 'node:path';
import { tolerated } from '../../documents/host-fields';
import { parseJsonc } from '../../documents/jsonc';
import { contentSpan, fieldOf, isString, itemsOf, stringOf, stringsOf } from '../../documents/tree';
import { type Dialect, bareNameAnywhere, readGlobs } from '../../globs/host-globs';
import type { ParsedFile, Source } from '../../model/criteria';
import type { Rule } from '../../model/rule';
import type { Node } from '../../model/syntax';
import { always, byPaths, never, withExclusions } from './fields-reader';
import { wholeFileRule } from './host-format';
import { referenceTo } from './import-syntax';
import { listedRule } from './listed-rule';

const dialect: Dialect = { commas: 'literal', translate: text => bareNameAnywhere(text.replace(/^!/, '')) };
const alwaysOn = always('Greptile always loads it.');

/** Any of Greptile's files: `rules.md`, `config.json`, `files.json`, or the older `greptile.json`. */
export function readGreptile(source: Source): ParsedFile {
  const { path, text } = source;
  const whole = (body: string): Rule =>
    wholeFileRule({ kind: 'greptile', name: 'Greptile' }, { path, text: body });
  if (path.endsWith('.md')) return { problems: [], rules: [whole(text)] };
  const { root, problems } = parseJsonc(text);
  const context = fieldOf(root, 'customContext');

  const entries = [...itemsOf(root, 'rules'), ...itemsOf(context, 'rules')].map((entry, index) => {
    const globs = readGlobs(source, fieldOf(entry, 'scope'), dialect);
    const [named, wording] = [stringOf(entry, 'id'), isString(entry) ? entry : stringOf(entry, 'rule')];
    const rule = listedRule(source, 'greptile', {
      id: named?.value.trim() || `rules[${index}]`,
      span: named ? contentSpan(text, named) : entry.span,
      text: wording?.value ?? '',
      triggers: globs.usable,
      activation: isSwitchedOff(entry)
        ? never('"enabled" is false.')
        : globs.globs.length > 0
          ? byPaths
          : alwaysOn,
    });
    return { globs, rule: withExclusions(rule) };
  });

  const folder = posix.dirname(path).replace(/\.greptile$/, '');
  const files = [...itemsOf(root, 'files'), ...itemsOf(context, 'files')].flatMap(entry => {
    const node = stringOf(entry, 'path');
    return node ? [{ node, description: stringOf(entry, 'description')?.value ?? '' }] : [];
  });
  const general = [
    stringOf(root, 'instructions')?.value ?? '',
    ...files.map(({ node, description }) => `- ${node.value}: ${description}`),
  ].join('\n');
  return {
    rules: [...(general.trim() === '' ? [] : [whole(general)]), ...entries.map(({ rule }) => rule)],
    references: files.map(({ node }) => referenceTo(node.value, contentSpan(text, node), [folder])),
    disabledRules: stringsOf(root, 'disabledRules').map(node => ({
      id: node.value,
      span: contentSpan(text, node),
    })),
    globs: entries.flatMap(({ globs }) => globs.globs),
    problems: [
      ...problems.flatMap(found => (found.code === 'json-syntax' ? found : tolerated([found]))),
      ...entries.flatMap(({ globs }) => globs.problems),
    ],
  };
}

function isSwitchedOff(entry: Node): boolean {
  const enabled = fieldOf(entry, 'enabled');
  return enabled?.kind === 'scalar' && enabled.value === false;
}
