import { isEmpty, mapFields } from '../../documents/host-fields';
import { problem, replacement } from '../../documents/problems';
import { didYouMean } from '../../documents/suggestion';
import { contentSpan, isString, propertyOf, stringOf } from '../../documents/tree';
import type { Problem } from '../../model/problem';
import type { JsonSchema, Node } from '../../model/syntax';

/** Forgives what AI Quality Pilot forgives: an empty optional key, `" StdOut"`, and an exit code in quotes. */
export function normalise(node: Node, schema: JsonSchema | undefined): Node {
  if (!schema) return node;
  if (node.kind === 'array') return { ...node, items: node.items.map(item => normalise(item, schema.items)) };
  if (node.kind === 'scalar') return node;
  const expectsNumber = /^\s*(?:exit_code|duration_ms)\s*$/i.test(stringOf(node, 'type')?.value ?? '');
  return mapFields(node, (key, value) => {
    if (isEmpty(value) && !schema.required?.includes(key)) return undefined;
    if (!isString(value)) return normalise(value, schema.properties?.[key]);
    if (key === 'type' || key === 'operator') return { ...value, value: value.value.trim().toLowerCase() };
    const isNumeric = key === 'expected_exit_code' || (key === 'expected' && expectsNumber);
    return isNumeric && /^\s*[-+]?\d+(?:\.\d+)?\s*$/.test(value.value)
      ? { ...value, value: Number(value.value) }
      : value;
  });
}

/** Any key is allowed, so only one that is very near an absent known key is worth a word. */
export function misspeltKeys(text: string, node: Node, { items, properties }: JsonSchema): Problem[] {
  if (node.kind === 'array') return items ? node.items.flatMap(item => misspeltKeys(text, item, items)) : [];
  if (node.kind !== 'object' || !properties) return [];
  const absent = Object.keys(properties).filter(name => !propertyOf(node, name));
  return node.properties.flatMap(({ key, value }): Problem[] => {
    if (Object.hasOwn(properties, key.value)) return misspeltKeys(text, value, properties[key.value] ?? {});
    const guess = didYouMean(key.value, absent);
    if (!guess?.certain) return [];
    const fix = replacement(`Change to "${guess.text}"`, contentSpan(text, key), guess.text, false);
    const message = `"${key.value}" has no effect. Did you mean "${guess.text}"?`;
    return [{ ...problem('unknown-key', key.span, message, fix), severity: 'warning' }];
  });
}
