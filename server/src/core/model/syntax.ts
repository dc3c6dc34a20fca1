import type { ErrorObject } from 'ajv';
import type { Span } from '../base/span';

/** JSON and YAML both parse to this tree, so that validation and editor features are written once. */
export type Node = ObjectNode | ArrayNode | ScalarNode;

export interface ObjectNode {
  readonly kind: 'object';
  readonly span: Span;
  readonly properties: readonly Property[];
}

export interface Property {
  readonly key: StringNode;
  readonly value: Node;
}

export interface ArrayNode {
  readonly kind: 'array';
  readonly span: Span;
  readonly items: readonly Node[];
}

export interface ScalarNode {
  readonly kind: 'scalar';
  /** Includes any quotes. A missing value is a null with an empty span. */
  readonly span: Span;
  readonly value: string | number | boolean | null;
}

export interface StringNode extends ScalarNode {
  readonly value: string;
}

/** What an editor can offer for a value beyond its schema's own keys and enums. */
export type Suggests =
  'glob' | 'standard' | 'technique' | 'perspective-id' | 'pattern-id' | 'class-id' | 'problem-code';

/** The part of JSON Schema that Sluice's schemas use. They hold no `$ref`, so a walk needs no resolver. */
export interface JsonSchema {
  readonly title?: string;
  readonly description?: string;
  readonly type?: string | readonly string[];
  readonly enum?: readonly unknown[];
  readonly enumDescriptions?: readonly string[];
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: boolean | JsonSchema;
  readonly items?: JsonSchema;
  /** Completes the sentence "<key> ..." when `pattern` fails. */
  readonly patternErrorMessage?: string;
  readonly suggests?: Suggests;
}

export interface Validator<T> {
  (value: unknown): value is T;
  errors?: ErrorObject[] | null;
}

/** What the editor features need of a file, whether or not it loads. */
export interface Syntax {
  readonly language: 'json' | 'yaml';
  readonly root: Node | undefined;
  readonly schema: JsonSchema;
}
