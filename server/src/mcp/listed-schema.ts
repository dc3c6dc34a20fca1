import type { JsonSchema } from '../core/model/syntax';

/** The part of OpenAPI's schema that Gemini's function declarations take, which other providers take too. */
export interface ListedSchema {
  readonly type: string;
  readonly description?: string | undefined;
  readonly nullable?: true | undefined;
  readonly enum?: readonly string[] | undefined;
  readonly items?: ListedSchema | undefined;
  readonly properties?: Readonly<Record<string, ListedSchema>> | undefined;
  readonly required?: readonly string[] | undefined;
}

/**
 * What a model is shown of a schema: each key's usual type, and none of its bounds. Calls are checked against the
 * whole schema, whose messages give the place and the fix.
 */
export function listedSchema(
  schema: JsonSchema & Pick<ListedSchema, 'nullable'>,
  isDescribed: (key: string) => boolean = () => true,
  key?: string,
): ListedSchema {
  const types = [schema.type ?? 'string'].flat();
  const nullable = types.includes('null') || undefined;
  const words = schema.enum?.filter(value => typeof value === 'string');
  const properties = Object.entries(schema.properties ?? {}).filter(([name]) => name !== 'schema_version');
  const type = types.find(each => each !== 'null') ?? 'string';
  // Gemini's enums hold only strings, and a validator would refuse a null that its enum lacks.
  const description =
    nullable && words
      ? `One of ${words.join(', ')}.`
      : key !== undefined && isDescribed(key)
        ? schema.description
        : undefined;
  return {
    type,
    description,
    nullable: nullable ?? schema.nullable,
    enum: nullable ? undefined : words,
    items: type === 'array' && schema.items ? listedSchema(schema.items, isDescribed) : undefined,
    properties:
      properties.length > 0
        ? Object.fromEntries(
            properties.map(([name, value]) => [name, listedSchema(value, isDescribed, name)]),
          )
        : undefined,
    required: schema.required,
  };
}
