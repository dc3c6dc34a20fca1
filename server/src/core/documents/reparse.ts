import { limits } from '../base/limits';
import { type Span, movedSpan } from '../base/span';
import type { Node, Property, StringNode } from '../model/syntax';
import { parseJsonc } from './jsonc';
import { itemsOf } from './tree';

export interface ReparsedItem {
  /** The tree of the whole new text. */
  readonly root: Node;
  readonly index: number;
  /** Where the item was. */
  readonly span: Span;
  /** How far all that follows it has moved. */
  readonly by: number;
}

/**
 * Parses only the object that was edited, in the list at the root's `key`. `root` is the tree of `before`, which
 * must have had no problem. It declines an edit that is anywhere else, or that brings a problem.
 */
export function reparseItem(before: string, root: Node, key: string, text: string): ReparsedItem | undefined {
  const items = itemsOf(root, key);
  const isSame = (start: number, end: number): boolean => before.slice(start, end) === text.slice(start, end);
  const index = items.findIndex(({ span }, at) => !isSame(items[at - 1]?.span.end ?? 0, span.end));
  const old = items[index];
  if (root.kind !== 'object' || old?.kind !== 'object') return undefined;
  const { span } = old;
  const by = text.length - before.length;
  if (!isSame(0, span.start) || before.slice(span.end) !== text.slice(span.end + by)) return undefined;

  const item = parseItem(text, { start: span.start, end: span.end + by });
  if (!item) return undefined;
  const grown = ({ span: { start, end } }: Node): Span => ({ start, end: end + by });
  const own = items.map((each, at) => (at < index ? each : at === index ? item : moved(each, by)));
  const properties = root.properties.map((property): Property => {
    const { value } = property;
    if (value.span.end <= span.start) return property;
    if (value.span.start >= span.end) return movedProperty(property, by);
    return { key: property.key, value: { kind: 'array', span: grown(value), items: own } };
  });
  const whole: Node = { kind: 'object', span: grown(root), properties };
  if (entriesIn(item) > entriesIn(old) && entriesIn(whole) > limits.entries) return undefined;
  return { root: whole, index, span, by };
}

function parseItem(text: string, { start, end }: Span): Node | undefined {
  // The brackets put it as deep as it is in its file.
  const { root, problems } = parseJsonc(`[[${text.slice(start, end)}]]`);
  const [list] = root?.kind === 'array' ? root.items : [];
  const [item] = list?.kind === 'array' ? list.items : [];
  const isWhole = item?.kind === 'object' && item.span.start === 2 && item.span.end === end - start + 2;
  return isWhole && problems.length === 0 ? moved(item, start - 2) : undefined;
}

function moved(node: Node, by: number): Node {
  if (by === 0) return node;
  const span = movedSpan(node.span, by);
  switch (node.kind) {
    case 'object':
      return { kind: 'object', span, properties: node.properties.map(each => movedProperty(each, by)) };
    case 'array':
      return { kind: 'array', span, items: node.items.map(each => moved(each, by)) };
    case 'scalar':
      return { kind: 'scalar', span, value: node.value };
  }
}

function movedProperty({ key, value }: Property, by: number): Property {
  return { key: moved(key, by) as StringNode, value: moved(value, by) };
}

function entriesIn(node: Node): number {
  if (node.kind === 'scalar') return 0;
  const values = node.kind === 'array' ? node.items : node.properties.map(({ value }) => value);
  return values.reduce((sum, value) => sum + entriesIn(value), values.length);
}
