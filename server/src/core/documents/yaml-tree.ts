import type { CST, ParsedNode, YAMLError } from 'yaml';
import type * as Yaml from 'yaml';
import { lazy } from '../base/collections';
import { limits } from '../base/limits';
import type { Span } from '../base/span';
import type { Problem } from '../model/problem';
import type { Node, Property, ScalarNode } from '../model/syntax';
import { duplicateKeys, tooManyEntries } from './jsonc';
import { problem } from './problems';
import type { ParsedDocument } from './tree';

// Most frontmatter is simple enough never to need it.
const library = lazy(() => require('yaml') as typeof Yaml);

const closers: Readonly<Record<string, string>> = { '"': '"', "'": "'", '[': ']', '{': '}' };
const indentAdvice = 'Check the indentation: keys of one level start in the same column.';
const syntaxMessages: Partial<Record<YAMLError['code'], string>> = {
  BAD_DQ_ESCAPE: 'In double quotes a backslash starts an escape. Use single quotes, or "/" in a path.',
  BLOCK_AS_IMPLICIT_KEY: `A key cannot start inside another key's value. ${indentAdvice}`,
  MULTILINE_IMPLICIT_KEY:
    'Expected "key: value" here. Add the colon, or indent a line that continues a value.',
  TAG_RESOLVE_FAILED: 'YAML reads "!" as the start of a type tag. Put the value in quotes.',
};

/**
 * Parses any YAML, which starts at `base` in its file.
 * `meant` gives, by offset, the values of scalars whose characters were masked.
 */
export function parseFullYaml(
  yaml: string,
  base: number,
  meant?: ReadonlyMap<number, string>,
): ParsedDocument {
  const parser = new (library().Parser)();
  const tokens: CST.Token[] = [];
  let separators = 0;
  for (const lexeme of new (library().Lexer)().lex(yaml)) {
    const start = base + parser.offset;
    // No entry has more than two of these. Counting them stops a huge file long before it is built.
    if (/^[-:,]$/.test(lexeme) && ++separators > 2 * limits.entries)
      return {
        root: undefined,
        problems: [problem('limit-exceeded', { start, end: start }, tooManyEntries)],
      };
    for (const token of parser.next(lexeme)) tokens.push(token);
    // Besides the open collections, the stack holds the document and one scalar.
    if (parser.stack.length > limits.nestingDepth + 2) {
      const message = `Nesting is limited to ${limits.nestingDepth} levels. Flatten this value.`;
      return { root: undefined, problems: [problem('limit-exceeded', { start, end: start }, message)] };
    }
  }
  tokens.push(...parser.end());
  const composer = new (library().Composer)({ uniqueKeys: false, schema: 'core', resolveKnownTags: false });
  const [document, second] = composer.compose(tokens, true, yaml.length);

  const builder = new TreeBuilder(yaml, base, meant);
  const contents = document?.contents;
  const root = contents && contents.range[0] < contents.range[1] ? builder.build(contents, 0) : undefined;
  if (builder.excess) return { root: undefined, problems: [builder.excess] };

  const tags = document?.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED') ?? [];
  const errors = [...(document?.errors ?? []), ...tags].map(error => syntaxProblem(yaml, base, error));
  if (second) {
    const start = base + second.range[0];
    const span = { start, end: Math.min(start + 3, base + yaml.length) };
    errors.push(
      problem('yaml-syntax', span, 'A second YAML document starts here. Remove the line that splits them.'),
    );
  }
  if (builder.unclosed && errors.length > 0) errors.push(builder.unclosed);
  // After the first error the parser is guessing, and its guesses would bury the real mistake.
  const [first] = [...builder.danglingAliases, ...errors].sort((a, b) => a.span.start - b.span.start);
  return { root, problems: first ? [first] : builder.duplicates };
}

function syntaxProblem(yaml: string, base: number, { code, message, pos }: YAMLError): Problem {
  const start = Math.min(pos[0], yaml.length);
  const [line = ''] = yaml.slice(start, pos[1]).split(/[\r\n]/, 1);
  const advice = code === 'BAD_INDENT' ? ` ${indentAdvice}` : '';
  const text = syntaxMessages[code] ?? `This is not valid YAML: ${message.replace(/\.$/, '')}.${advice}`;
  return problem('yaml-syntax', { start: base + start, end: base + start + line.length }, text);
}

/** Converts the library's nodes, and replaces each alias by the node that it names. */
class TreeBuilder {
  readonly duplicates: Problem[] = [];
  readonly danglingAliases: Problem[] = [];
  unclosed: Problem | undefined;
  excess: Problem | undefined;
  readonly #anchors = new Map<string, { node: Node; aliases: number; entries: number }>();
  /** Counts the aliases inside an alias too, since those are what multiply. */
  #aliases = 0;
  #entries = 0;

  constructor(
    private readonly yaml: string,
    private readonly base: number,
    private readonly meant: ReadonlyMap<number, string> | undefined,
  ) {}

  /** `fallback` is where a value that was left out would be. */
  build(parsed: ParsedNode | null, fallback: number): Node {
    if (!parsed) return { kind: 'scalar', span: { start: fallback, end: fallback }, value: null };
    const [aliases, entries] = [this.#aliases, this.#entries];
    const node = this.#convert(parsed, this.#spanOf(parsed));
    if (parsed.anchor)
      this.#anchors.set(parsed.anchor, {
        node,
        aliases: this.#aliases - aliases,
        entries: this.#entries - entries,
      });
    return node;
  }

  #convert(parsed: ParsedNode, span: Span): Node {
    if (library().isAlias(parsed)) return this.#resolve(parsed.source, span);
    if (library().isScalar(parsed) ? parsed.type?.startsWith('QUOTE') : parsed.flow)
      this.#requireClosed(span);
    if (!library().isScalar(parsed)) this.#count(parsed.items.length, span);
    if (library().isSeq(parsed))
      return { kind: 'array', span, items: parsed.items.map(item => this.build(item, span.start)) };
    if (!library().isMap(parsed)) {
      return {
        kind: 'scalar',
        span,
        value: this.meant?.get(span.start) ?? (parsed.value as ScalarNode['value']),
      };
    }
    const properties = parsed.items.map((pair): Property => {
      const key = this.build(pair.key, span.start);
      const name =
        key.kind === 'scalar' ? String(key.value) : this.yaml.slice(pair.key.range[0], pair.key.range[1]);
      return {
        key: { kind: 'scalar', span: key.span, value: name },
        value: this.build(pair.value, key.span.end),
      };
    });
    for (const duplicate of duplicateKeys(properties)) this.duplicates.push(duplicate);
    return { kind: 'object', span, properties: withMerges(properties) };
  }

  #count(entries: number, { start }: Span): void {
    this.#entries += entries;
    if (this.#entries > limits.entries)
      this.excess ??= problem('limit-exceeded', { start, end: start }, tooManyEntries);
  }

  /** The library reports where it gave up, which can be far from the character that has no partner. */
  #requireClosed({ start, end }: Span): void {
    const opener = this.yaml.charAt(start - this.base);
    const closer = closers[opener];
    if (closer === undefined || (end > start + 1 && this.yaml[end - this.base - 1] === closer)) return;
    const message = `This ${opener} is never closed. Add ${closer}, and indent any further lines of the value deeper than its key.`;
    this.unclosed ??= problem('yaml-syntax', { start, end: start + 1 }, message);
  }

  #resolve(name: string, span: Span): Node {
    const anchor = this.#anchors.get(name);
    if (!anchor) {
      const message =
        'YAML reads a leading "*" as an alias, and no anchor has this name. Put the value in quotes.';
      this.danglingAliases.push(problem('yaml-syntax', span, message));
      return { kind: 'scalar', span, value: `*${name}` };
    }
    this.#count(anchor.entries, span);
    this.#aliases += anchor.aliases + 1;
    if (this.#aliases > limits.yamlAliases) {
      const message = `A file is limited to ${limits.yamlAliases} YAML aliases. Write the values out.`;
      this.excess ??= problem('limit-exceeded', span, message);
    }
    return this.excess ? { kind: 'scalar', span, value: null } : anchor.node;
  }

  #spanOf(parsed: ParsedNode): Span {
    const start = Math.min(parsed.range[0], this.yaml.length);
    let end = Math.max(Math.min(endOf(parsed), this.yaml.length), start);
    // To YAML a full-width space is text, so trimEnd() would take too much.
    while (end > start && ' \t\r\n'.includes(this.yaml.charAt(end - 1))) end--;
    return { start: this.base + start, end: this.base + end };
  }
}

/** The library's range of a block runs on through the comments that follow it. */
function endOf(parsed: ParsedNode): number {
  const item =
    (library().isSeq(parsed) || library().isMap(parsed)) && !parsed.flow ? parsed.items.at(-1) : undefined;
  const last = item && 'key' in item ? (item.value ?? item.key) : item;
  return last ? endOf(last) : parsed.range[1];
}

/** Applies `<<: *defaults`, which the hosts' parsers support. */
function withMerges(properties: readonly Property[]): readonly Property[] {
  const merge = properties.find(({ key }) => key.value === '<<')?.value;
  if (!merge) return properties;
  const own = properties.filter(({ key }) => key.value !== '<<');
  const seen = new Set(own.map(({ key }) => key.value));
  const inherited = (merge.kind === 'array' ? merge.items : [merge])
    .flatMap(source => (source.kind === 'object' ? source.properties : []))
    .filter(({ key }) => seen.size < seen.add(key.value).size);
  return [...own, ...inherited];
}
