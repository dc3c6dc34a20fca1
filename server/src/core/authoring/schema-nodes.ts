import type { PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile } from '../model/criteria';
import type { JsonSchema, Node, ObjectNode, ScalarNode, Suggests, Syntax } from '../model/syntax';

/** A criteria file as it is being edited, with what lies around it. */
export interface EditedFile {
  readonly file: CriteriaFile;
  readonly criteria: Criteria;
  /** Every path in the repository. Absent outside one. */
  readonly tree: PathIndex | undefined;
}

/** A key or a scalar value, with what the file's schema says of it. */
export interface SchemaNode {
  readonly role: 'key' | 'value';
  readonly node: ScalarNode;
  /** The key that it is, or that it lies under. */
  readonly key: string;
  /** The schema of that key. */
  readonly field: JsonSchema | undefined;
  /** The schema of the value itself, which in a list is that of the items. */
  readonly schema: JsonSchema | undefined;
  readonly suggests: Suggests | undefined;
  readonly owner: ObjectNode;
  readonly ownerSchema: JsonSchema | undefined;
}

export function schemaNodesOf(syntax: Syntax | undefined): SchemaNode[] {
  return syntax?.root?.kind === 'object' ? nodesInObject(syntax.root, syntax.schema) : [];
}

export function fieldSchema(owner: JsonSchema | undefined, key: string): JsonSchema | undefined {
  if (owner?.properties && Object.hasOwn(owner.properties, key)) return owner.properties[key];
  return typeof owner?.additionalProperties === 'object' ? owner.additionalProperties : undefined;
}

export function allows(schema: JsonSchema | undefined, type: string): boolean {
  return [schema?.type].flat().includes(type);
}

function nodesInObject(owner: ObjectNode, ownerSchema: JsonSchema | undefined): SchemaNode[] {
  return owner.properties.flatMap(({ key, value }): SchemaNode[] => {
    const field = fieldSchema(ownerSchema, key.value);
    const common = { key: key.value, field, owner, ownerSchema };
    const within = (node: Node, schema: JsonSchema | undefined): SchemaNode[] => {
      if (node.kind === 'object') return nodesInObject(node, schema);
      if (node.kind === 'array') return node.items.flatMap(item => within(item, schema?.items));
      // On an object, `suggests` describes its keys.
      const suggests = allows(schema, 'object') ? undefined : schema?.suggests;
      return [{ ...common, role: 'value', node, schema, suggests }];
    };
    const own: SchemaNode = {
      ...common,
      role: 'key',
      node: key,
      schema: field,
      suggests: ownerSchema?.suggests,
    };
    return [own, ...within(value, field)];
  });
}
