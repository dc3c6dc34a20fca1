/**
 * A JSON Schema for structured output. OpenAI, Anthropic, Google and Ollama all take one in which every
 * object is closed and requires all of its keys, and which has no `$ref`, pattern or range.
 */
export type ReplySchema = Readonly<Record<string, unknown>>;

/** Models fill in the keys in this order. */
export function closedObject(properties: Readonly<Record<string, ReplySchema>>): ReplySchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

export const listOf = (items: ReplySchema): ReplySchema => ({ type: 'array', items });

export const orNull = (schema: ReplySchema): ReplySchema => ({ anyOf: [schema, { type: 'null' }] });
