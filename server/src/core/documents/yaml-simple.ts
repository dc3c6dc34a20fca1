import type { Node, ObjectNode, Property, ScalarNode } from '../model/syntax';

interface YamlLine {
  readonly indent: number;
  readonly content: string;
  /** The offset of the content in the file. */
  readonly start: number;
  readonly blanksAbove: number;
}

const deepestIndent = 12;
const keyPattern = /^([A-Za-z][\w-]{0,99}):(?: +|$)/;
const notText = /^(?:true|false|null)$/i;
// eslint-disable-next-line no-control-regex
const unusualCharacter = /[\0-\t\v\f\x0E-\x1F\x7F-\xA0\u2028\u2029\uFEFF]/;

/**
 * Most frontmatter is keys, lists and plain text, and the YAML library spends longer on those than
 * Sluice spends on the rest of a check. This reads that subset to the same tree, and declines anything
 * else, mistakes included. A property test holds it to the library's result.
 */
export function parseSimpleYaml(yaml: string, base: number): ObjectNode | undefined {
  if (unusualCharacter.test(yaml)) return undefined;
  // Reversed, so that the next line is taken with pop().
  const lines = contentLines(yaml, base).reverse();
  const root = readObject(lines, 0);
  return lines.length === 0 ? root : undefined;
}

function contentLines(yaml: string, base: number): YamlLine[] {
  const lines: YamlLine[] = [];
  let offset = base;
  let blanksAbove = 0;
  for (const raw of yaml.split('\n')) {
    const line = raw.endsWith('\r') ? raw.slice(0, -1) : raw;
    const indent = line.search(/[^ ]|$/);
    if (line !== '') lines.push({ indent, content: line.slice(indent), start: offset + indent, blanksAbove });
    blanksAbove = line === '' ? blanksAbove + 1 : 0;
    offset += raw.length + 1;
  }
  return lines;
}

/** The next line that is not a comment. */
function peek(lines: YamlLine[]): YamlLine | undefined {
  while (lines.at(-1)?.content.startsWith('#')) lines.pop();
  return lines.at(-1);
}

function readObject(lines: YamlLine[], indent: number): ObjectNode | undefined {
  const properties = new Map<string, Property>();
  const start = peek(lines)?.start ?? 0;
  let end = start;
  for (let line = peek(lines); line?.indent === indent; line = peek(lines)) {
    const [prefix, name] = keyPattern.exec(line.content) ?? [];
    if (prefix === undefined || name === undefined || notText.test(name) || properties.has(name))
      return undefined;
    lines.pop();
    const written = line.content.slice(prefix.length);
    const at = line.start + prefix.length;
    const value =
      written === ''
        ? readBlock(lines, indent)
        : /^[|>]-?$/.test(written)
          ? readParagraph(lines, indent, written, at)
          : readInline(written, at);
    if (!value) return undefined;
    const span = { start: line.start, end: line.start + name.length };
    properties.set(name, { key: { kind: 'scalar', span, value: name }, value });
    end = value.span.end;
  }
  return end > start
    ? { kind: 'object', span: { start, end }, properties: [...properties.values()] }
    : undefined;
}

function readBlock(lines: YamlLine[], parentIndent: number): Node | undefined {
  const first = peek(lines);
  if (!first || first.indent < parentIndent || first.indent > deepestIndent) return undefined;
  if (!first.content.startsWith('- '))
    return first.indent > parentIndent ? readObject(lines, first.indent) : undefined;

  const items: Node[] = [];
  for (
    let line = peek(lines);
    line?.indent === first.indent && line.content.startsWith('- ');
    line = peek(lines)
  ) {
    const inner = { ...line, indent: line.indent + 2, content: line.content.slice(2), start: line.start + 2 };
    const isObject = keyPattern.test(inner.content);
    lines.pop();
    if (isObject) lines.push(inner);
    const item = isObject ? readObject(lines, inner.indent) : readScalar(inner.content, inner.start);
    if (!item) return undefined;
    items.push(item);
  }
  return { kind: 'array', span: { start: first.start, end: items.at(-1)?.span.end ?? first.start }, items };
}

/** A block scalar that starts on its first line. */
function readParagraph(
  lines: YamlLine[],
  parentIndent: number,
  header: string,
  start: number,
): Node | undefined {
  const indent = lines.at(-1)?.indent ?? 0;
  let value = '';
  let above: YamlLine | undefined;
  for (let line = lines.at(-1); line && line.indent > parentIndent; line = lines.at(-1)) {
    const { blanksAbove, content } = line;
    if (line.indent < indent || /^$| $/.test(content) || (!above && blanksAbove > 0)) return undefined;
    // A line end next to a line that is indented further is never folded.
    const folds = header.startsWith('>') && line.indent === indent && above?.indent === indent;
    if (above) value += '\n'.repeat(blanksAbove + Number(!folds)) || ' ';
    value += ' '.repeat(line.indent - indent) + content;
    above = lines.pop();
  }
  if (!above) return undefined;
  const span = { start, end: above.start + above.content.length };
  return { kind: 'scalar', span, value: header.endsWith('-') ? value : `${value}\n` };
}

function readInline(written: string, start: number): Node | undefined {
  if (!written.startsWith('[')) return readScalar(written, start);
  if (!/^\[[\w ,'"./*-]+\]$/.test(written)) return undefined;
  const items: Node[] = [];
  let offset = start + 1;
  for (const part of written.slice(1, -1).split(',')) {
    const item = readScalar(part.trim(), offset + part.search(/\S/));
    if (!item) return undefined;
    items.push(item);
    offset += part.length + 1;
  }
  return { kind: 'array', span: { start, end: start + written.length }, items };
}

function readScalar(written: string, start: number): ScalarNode | undefined {
  const value = scalarValue(written);
  return value === undefined
    ? undefined
    : { kind: 'scalar', span: { start, end: start + written.length }, value };
}

function scalarValue(written: string): string | boolean | undefined {
  if (written.startsWith('"')) return /^"[^"\\]*"$/.test(written) ? written.slice(1, -1) : undefined;
  if (written.startsWith("'")) {
    const closed = /^'[^']*'$/.test(
      `'${written.slice(1, -1).replaceAll("''", '')}${written.slice(1).slice(-1)}`,
    );
    return closed ? written.slice(1, -1).replaceAll("''", "'") : undefined;
  }
  if (written === 'true' || written === 'false') return written === 'true';
  const startsAsText = /^(?:[A-Za-z\u3001-\uFAFF]|\d+\.\d+\.\d)/.test(written);
  return startsAsText && !notText.test(written) && !/: | #|[:\s]$/.test(written) ? written : undefined;
}
