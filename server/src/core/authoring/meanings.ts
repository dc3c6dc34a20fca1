import { bullets, code, literal, paragraphs } from '../base/markdown';
import { problemCodes } from '../base/problem-codes';
import { Entry } from '../formats/packs/entries';
import { standards, techniques } from '../formats/packs/standards';
import type { JsonSchema, Suggests } from '../model/syntax';
import { type Mention, isBuiltin } from './ids';

// What a value means, in Markdown. Completion lists these, and hover looks one up.

/** The values that Sluice knows without reading any file. */
export function vocabulary(suggests: Suggests | undefined): Map<string, string> {
  switch (suggests) {
    case 'standard':
      return mapValues(standards, ({ summary, url }) => paragraphs(summary, url && `<${url}>`));
    case 'technique':
      return mapValues(techniques, summary => summary);
    case 'problem-code':
      return mapValues(problemCodes, ({ summary, severity }) => `${summary} Usual severity: ${severity}.`);
    default:
      return new Map();
  }
}

function mapValues<T>(
  table: Readonly<Record<string, T>>,
  describe: (entry: T) => string,
): Map<string, string> {
  return new Map(Object.entries(table).map(([name, entry]) => [name, describe(entry)]));
}

export function choicesOf(schema: JsonSchema | undefined): Map<unknown, string | undefined> {
  const values = schema?.enum ?? (schema?.type === 'boolean' ? [true, false] : []);
  return new Map(values.map((value, index) => [value, schema?.enumDescriptions?.[index]]));
}

/** The entry that these definitions of one id add up to: the first, over any built-in one. */
export function describeEntry(
  definitions: readonly Mention[],
): { name?: string; markdown: string } | undefined {
  const [own] = definitions;
  if (!own?.entry) return undefined;
  const builtin = definitions.find(({ file }) => isBuiltin(file));
  const entry = new Entry(
    { source: own.file, node: own.entry },
    builtin && { source: builtin.file, node: builtin.entry },
  );
  const stated = (
    label: string,
    key: string,
    show: (text: string) => string = literal,
  ): string | undefined => {
    const text = entry.text(key);
    return text && `${label}${show(text)}`;
  };
  const name = entry.text('name');
  const origin = builtin
    ? `Overrides the built-in entry, in ${code(own.file.path)}.`
    : `In ${code(own.file.path)}.`;
  const markdown = paragraphs(
    `${code(own.id)}${name?.trim() ? ` **${literal(name.trim())}**` : ''}`,
    entry.scalar('retired') === true && 'Retired.',
    stated('', 'description'),
    bullets(entry.texts('llm_focus').map(literal)),
    stated('Evidence: ', 'evidence_level', code),
    stated('Proves: ', 'proves'),
    stated('Does not prove: ', 'does_not_prove'),
    stated('Runs: ', 'command', code),
    own === builtin ? 'Built in.' : origin,
  );
  return { name: name ?? entry.text('description'), markdown };
}
