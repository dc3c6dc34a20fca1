import type { DefinedError, ErrorObject } from 'ajv';
import type { Span } from '../base/span';
import { count, oneOf } from '../base/wording';
import type { Problem } from '../model/problem';
import type { JsonSchema, Node, StringNode, Validator } from '../model/syntax';
import { problem, replacement } from './problems';
import { didYouMean } from './suggestion';
import { contentSpan, isString, propertyOf, valueOf } from './tree';

export interface Validated<T> {
  /** Present only when the schema holds. */
  readonly value: T | undefined;
  readonly problems: Problem[];
}

/** The value that an error is about, and what to call it. */
interface LocatedValue {
  readonly text: string;
  readonly node: Node;
  readonly key: StringNode | undefined;
  readonly name: string;
}

const typeNames: Readonly<Record<string, string>> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
};

/** Validates a tree, and puts each failure on the characters that caused it. */
export function validateTree<T>(text: string, root: Node, validate: Validator<T>): Validated<T> {
  const value = valueOf(root);
  if (validate(value)) return { value, problems: [] };

  const errors = validate.errors ?? [];
  // A value of the wrong type fails its other rules too, and saying so adds nothing.
  const mistyped = new Set(errors.filter(error => error.keyword === 'type').map(error => error.instancePath));
  const problems = errors
    .filter(error => error.keyword === 'type' || !mistyped.has(error.instancePath))
    .flatMap(error => describe(error, locate(text, root, error.instancePath)));
  return { value: undefined, problems };
}

function locate(text: string, root: Node, pointer: string): LocatedValue {
  let subject: LocatedValue = { text, node: root, key: undefined, name: 'The file' };
  for (const step of pointer.split('/').slice(1)) {
    const { node, name } = subject;
    const property = propertyOf(node, step.replaceAll('~1', '/').replaceAll('~0', '~'));
    const item = node.kind === 'array' ? node.items[Number(step)] : undefined;
    if (property)
      subject = { text, node: property.value, key: property.key, name: `"${property.key.value}"` };
    else if (item) subject = { text, node: item, key: undefined, name: `Each item of ${name}` };
  }
  return subject;
}

function describe(reported: ErrorObject, subject: LocatedValue): Problem[] {
  const error = reported as DefinedError;
  const schema = error.parentSchema as JsonSchema;
  const invalid = (rule: string): Problem[] => [
    problem('invalid-value', spanOf(subject), `${subject.name} ${rule}.`),
  ];
  switch (error.keyword) {
    case 'additionalProperties':
      return unknownKey(
        subject.text,
        subject.node,
        error.params.additionalProperty,
        Object.keys(schema.properties ?? {}),
      );
    case 'required':
      return missingKey(subject.node, error.params.missingProperty, schema);
    case 'type':
      return [wrongType(subject, [schema.type ?? []].flat())];
    case 'enum':
      return [notAllowed(subject, schema.enum ?? [])];
    case 'pattern':
      return invalid(schema.patternErrorMessage ?? `must match ${error.params.pattern}`);
    case 'minItems':
      return invalid(`needs at least ${count(error.params.limit, 'item')}`);
    case 'minimum':
      return invalid(`must be at least ${error.params.limit}`);
    case 'maximum':
      return invalid(`must be at most ${error.params.limit}`);
    default:
      return invalid(error.message ?? 'is not valid');
  }
}

/** A whole object or list is too much to underline, and a missing value too little, so those get their key. */
function spanOf({ node, key }: LocatedValue): Span {
  return key && (node.kind !== 'scalar' || node.span.start === node.span.end) ? key.span : node.span;
}

export function unknownKey(text: string, owner: Node, name: string, known: readonly string[]): Problem[] {
  const key = propertyOf(owner, name)?.key;
  if (!key) return [];
  const guess = didYouMean(
    name,
    known.filter(candidate => !propertyOf(owner, candidate)),
  );
  if (!guess)
    return [
      problem('unknown-key', key.span, `"${name}" is not a known key. Remove it, or use ${oneOf(known)}.`),
    ];
  const fix = replacement(`Change to "${guess.text}"`, contentSpan(text, key), guess.text, guess.certain);
  return [
    problem('unknown-key', key.span, `"${name}" is not a known key. Did you mean "${guess.text}"?`, fix),
  ];
}

/** Says nothing when the key is there but misspelt, since the misspelling is reported with its fix. */
export function missingKey(owner: Node, name: string, schema: JsonSchema): Problem[] {
  const keys = owner.kind === 'object' ? owner.properties.map(({ key }) => key) : [];
  const misspelt = keys.some(key => !schema.properties?.[key.value] && didYouMean(key.value, [name]));
  if (misspelt && schema.additionalProperties === false) return [];
  const span = propertyOf(owner, 'id')?.value.span ?? keys[0]?.span ?? owner.span;
  const purpose = schema.properties?.[name]?.description?.split(/(?<=\.) /)[0] ?? '';
  return [problem('missing-key', span, `Add "${name}", which is required. ${purpose}`.trim())];
}

function wrongType(subject: LocatedValue, types: readonly string[]): Problem {
  const { text, node } = subject;
  const message = `${subject.name} must be ${types.map(type => typeNames[type] ?? type).join(' or ')}.`;
  const report = problem.bind(undefined, 'wrong-type', spanOf(subject), message);
  const written = text.slice(node.span.start, node.span.end);
  if (node.kind !== 'scalar' || node.value === null || written.includes('\n')) return report();

  if (types.includes('array') && isString(node)) {
    return report(replacement('Put it in a list', node.span, `[${JSON.stringify(node.value)}]`));
  }
  if (types.includes('string')) return report(replacement('Add quotes', node.span, JSON.stringify(written)));
  const literal = types.includes('boolean') ? /^(true|false)$/ : /^(0|[1-9]\d*)$/;
  return isString(node) && !types.includes('object') && literal.test(node.value)
    ? report(replacement('Remove the quotes', node.span, node.value))
    : report();
}

function notAllowed(subject: LocatedValue, allowed: readonly unknown[]): Problem {
  const { text, node } = subject;
  const message = `${subject.name} must be ${oneOf(allowed)}.`;
  const guess = isString(node) ? didYouMean(node.value, allowed.map(String)) : undefined;
  if (!guess || !isString(node)) return problem('invalid-value', spanOf(subject), message);
  const fix = replacement(`Change to "${guess.text}"`, contentSpan(text, node), guess.text, guess.certain);
  const hint = allowed.length > 1 ? ` Did you mean "${guess.text}"?` : '';
  return problem('invalid-value', node.span, message + hint, fix);
}
