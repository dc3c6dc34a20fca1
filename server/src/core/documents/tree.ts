import type { Span } from '../base/span';
import type { Problem } from '../model/problem';
import type { Node, ObjectNode, Property, StringNode } from '../model/syntax';

/** Parsing never fails: it gives as much of the tree as it could recover, and what was wrong. */
export interface ParsedDocument {
  readonly root: Node | undefined;
  readonly problems: readonly Problem[];
}

export function isString(node: Node | undefined): node is StringNode {
  return node?.kind === 'scalar' && typeof node.value === 'string';
}

/** Searching a large object once for each of its keys would take minutes, so it gets an index. */
const mostKeysToSearch = 50;
const indexes = new WeakMap<ObjectNode, ReadonlyMap<string, Property>>();

/** The last of a repeated key, which is the one that takes effect. */
export function propertyOf(node: Node | undefined, key: string): Property | undefined {
  if (node?.kind !== 'object') return undefined;
  if (node.properties.length > mostKeysToSearch) {
    if (!indexes.has(node)) indexes.set(node, new Map(node.properties.map(each => [each.key.value, each])));
    return indexes.get(node)?.get(key);
  }
  // The commonest call of a keystroke, and `findLast` is several times slower.
  let found: Property | undefined;
  for (const property of node.properties) if (property.key.value === key) found = property;
  return found;
}

export function fieldOf(node: Node | undefined, key: string): Node | undefined {
  return propertyOf(node, key)?.value;
}

export function stringOf(node: Node | undefined, key: string): StringNode | undefined {
  const field = fieldOf(node, key);
  return isString(field) ? field : undefined;
}

export function itemsOf(node: Node | undefined, key: string): readonly Node[] {
  const field = fieldOf(node, key);
  return field?.kind === 'array' ? field.items : [];
}

export function stringsOf(node: Node | undefined, key: string): StringNode[] {
  return itemsOf(node, key).filter(isString);
}

export function valueOf(node: Node): unknown {
  switch (node.kind) {
    case 'object': {
      const fields: Record<string, unknown> = {};
      for (const { key, value } of node.properties) {
        // Assigning this one key would set the prototype. For the rest, assigning is several times quicker.
        if (key.value === '__proto__')
          Object.defineProperty(fields, key.value, {
            value: valueOf(value),
            enumerable: true,
            configurable: true,
          });
        else fields[key.value] = valueOf(value);
      }
      return fields;
    }
    case 'array':
      return node.items.map(valueOf);
    case 'scalar':
      return node.value;
  }
}

/** Whether two trees hold the same data, whatever their comments, layout and order of keys. */
export function isSameValue(left: Node, right: Node | undefined): boolean {
  if (left === right) return true;
  if (left.kind === 'scalar') return right?.kind === 'scalar' && left.value === right.value;
  if (left.kind === 'array') {
    return (
      right?.kind === 'array' &&
      left.items.length === right.items.length &&
      left.items.every((item, index) => isSameValue(item, right.items[index]))
    );
  }
  return (
    right?.kind === 'object' &&
    left.properties.length === right.properties.length &&
    left.properties.every(({ key, value }) => isSameValue(value, fieldOf(right, key.value)))
  );
}

/** The characters of a string without its quotes. */
export function contentSpan(text: string, node: StringNode): Span {
  const { start, end } = node.span;
  const quote = text[start];
  if (quote !== '"' && quote !== "'") return node.span;
  return { start: start + 1, end: end > start + 1 && text[end - 1] === quote ? end - 1 : end };
}
