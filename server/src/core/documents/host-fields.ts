import type { Severity } from '../base/problem-codes';
import { type Span, startOfFile } from '../base/span';
import type { Problem } from '../model/problem';
import type { JsonSchema, Node, ObjectNode, StringNode, Validator } from '../model/syntax';
import { problem, replacement } from './problems';
import { unknownKey, validateTree } from './schema-problems';
import { didYouMean } from './suggestion';
import { contentSpan, propertyOf, stringOf } from './tree';

const mostUnknownKeys = 100;

/** How a host treats the keys of a file. */
export interface HostFields {
  /** Every key that Sluice knows here, which can be more than `validate` covers. */
  readonly schema: JsonSchema;
  readonly validate: Validator<unknown>;
  /** Of a value that breaks the schema. */
  readonly invalid: Severity;
  readonly unknown: Severity;
  /** What becomes of an unknown key, and what to do about it. */
  readonly unknownAdvice: string;
  /** Other hosts' names for a key of this one. */
  readonly synonyms?: ReadonlyMap<string, string>;
}

/** Checks a tree against a host's schema, at the severities that the host's loader implies. */
export function checkFields(text: string, written: Node, host: HostFields): Problem[] {
  const root = withFewUnknownKeys(written, host.schema);
  const invalid = validateTree(text, root, host.validate).problems.filter(
    ({ code }) => code !== 'unknown-key',
  );
  return [...withSeverity(host.invalid, invalid), ...unknownKeys(text, root, host.schema, host)];
}

/** Each unknown key is compared with all the others, so thousands of them would stall the editor. */
function withFewUnknownKeys(root: Node, { properties = {} }: JsonSchema): Node {
  if (root.kind !== 'object' || root.properties.length <= mostUnknownKeys) return root;
  let unknown = 0;
  return mapFields(root, (key, value) =>
    Object.hasOwn(properties, key) || ++unknown <= mostUnknownKeys ? value : undefined,
  );
}

function unknownKeys(text: string, node: Node, schema: JsonSchema, host: HostFields): Problem[] {
  const { items, properties } = schema;
  if (node.kind === 'array')
    return items?.properties ? node.items.flatMap(item => unknownKeys(text, item, items, host)) : [];
  if (node.kind !== 'object' || !properties) return [];
  return node.properties.flatMap(({ key, value }) => {
    const known = Object.hasOwn(properties, key.value) ? properties[key.value] : undefined;
    if (known) return unknownKeys(text, value, known, host);
    if (schema.additionalProperties !== false) return [];
    // The absence of a required key is not reported beside its misspelling, so this must weigh as much.
    const standsIn = didYouMean(key.value, schema.required?.filter(name => !propertyOf(node, name)) ?? []);
    const severity = standsIn && host.invalid === 'error' ? 'error' : host.unknown;
    return [{ ...describeUnknown(text, node, key, Object.keys(properties), host), severity }];
  });
}

function describeUnknown(
  text: string,
  owner: Node,
  key: StringNode,
  known: string[],
  host: HostFields,
): Problem {
  const meant = host.synonyms?.get(key.value);
  if (meant !== undefined && !propertyOf(owner, meant)) {
    const message = `"${key.value}" is another host's key, and does not limit this rule to any paths. Write "${meant}".`;
    return problem(
      'unknown-key',
      key.span,
      message,
      replacement(`Change to "${meant}"`, contentSpan(text, key), meant),
    );
  }
  const [misspelt] = didYouMean(key.value, known) ? unknownKey(text, owner, key.value, known) : [];
  return misspelt?.fixes[0]
    ? misspelt
    : problem('unknown-key', key.span, `"${key.value}" is not a known key. ${host.unknownAdvice}`);
}

export function withSeverity(severity: Severity, problems: readonly Problem[]): Problem[] {
  return problems.map(each => ({ ...each, severity }));
}

/** For a host that loads a file however it is written. Only a limit of Sluice's own is then an error. */
export function tolerated(problems: readonly Problem[]): Problem[] {
  return problems.map(found =>
    found.severity === 'error' && found.code !== 'limit-exceeded' ? { ...found, severity: 'warning' } : found,
  );
}

/** The keys of a document. One with none is an empty set of them, at `span`. */
export function fieldsOf(root: Node | undefined, span: Span = startOfFile): ObjectNode {
  return root?.kind === 'object' ? root : { kind: 'object', span, properties: [] };
}

export function notFields(root: Node | undefined): Problem[] {
  if (!root || root.kind === 'object') return [];
  return [problem('wrong-type', root.span, 'Expected keys and values, each on a line such as "key: value".')];
}

/** The same keys with other values. A key is dropped when `change` gives none. */
export function mapFields(
  owner: ObjectNode,
  change: (key: string, value: Node) => Node | undefined,
): ObjectNode {
  const properties = owner.properties.flatMap(({ key, value }) => {
    const changed = change(key.value, value);
    return changed ? [{ key, value: changed }] : [];
  });
  return { ...owner, properties };
}

export function isEmpty(node: Node): boolean {
  return node.kind === 'scalar' && node.value === null;
}

/** Measures the value as YAML folds it, in code points. */
export function tooLong(owner: Node | undefined, key: string, limit: number, effect: string): Problem[] {
  const node = stringOf(owner, key);
  if (!node || node.value.length <= limit) return [];
  const { length } = Array.from(node.value);
  const message = `"${key}" has ${length} characters, and ${effect} ${limit}. Shorten it.`;
  return length > limit ? [problem('text-too-long', node.span, message)] : [];
}

/**
 * A file's problems in text order. A tree that YAML could only guess at says nothing about its fields,
 * and a value that several aliases share is reported once.
 */
export function settleProblems(syntax: readonly Problem[], fields: readonly Problem[]): Problem[] {
  const guessed = syntax.some(({ code }) => unreadable.has(code));
  const all = guessed ? syntax : [...syntax, ...fields];
  const distinct = new Map(all.map(each => [`${each.span.start} ${each.message}`, each]));
  return [...distinct.values()].sort((left, right) => left.span.start - right.span.start);
}

const unreadable: ReadonlySet<Problem['code']> = new Set([
  'yaml-syntax',
  'limit-exceeded',
  'wrong-type',
  'frontmatter-missing',
  'frontmatter-language',
]);
