import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';

const names = text => new RegExp(`^${text.replace(/[.()]/g, '\\$&').replace(/\{[^}]+\}/g, '([^/]+)')}$`);

/**
 * The schema with its references followed, and closed to any key that it does not name.
 * A stand-in gives only the keys that Sluice reads, so a reply is `partial`.
 */
function strict(description, schema, partial, depth = 0) {
  const { $ref, type, nullable, required, properties, items, oneOf, anyOf = oneOf, allOf, ...rest } = schema;
  if (depth > 4) return {};
  if ($ref) return strict(description, followed(description, schema), partial, depth);
  const inner = each => strict(description, each, partial, depth + 1);
  const beside = each => strict(description, each, partial, depth);
  const result = {
    ...{ type, enum: rest.enum, format: rest.format === 'date-time' ? rest.format : undefined },
    required: partial ? undefined : required,
    items: items && inner(items),
    anyOf: anyOf?.map(beside),
    allOf: allOf?.map(beside),
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([key, each]) => [key, inner(each)])),
    additionalProperties: !properties,
  };
  return nullable ? { anyOf: [result, { type: 'null' }] } : result;
}

const followed = (description, node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, key) => parent[key], description)
    : node;

/** Gives where a request that `apiServer` recorded, or its answer, departs from an OpenAPI 3.0 description. */
export function departuresFrom(description) {
  const [exact, coercing] = [false, true].map(coerceTypes =>
    addFormats(new Ajv({ strict: false, allErrors: true, coerceTypes })),
  );
  const faults = (ajv, what, schema, value) =>
    ajv.validate(schema, value)
      ? []
      : ajv.errors.map(
          error => `${what}${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`,
        );
  const jsonOf = part => followed(description, part)?.content?.['application/json']?.schema;
  // Of two that match, as /pulls/comments/{id} and /pulls/{number}/{part} might, the more literal is meant.
  const templates = Object.keys(description.paths).sort((a, b) => a.split('{').length - b.split('{').length);

  return ({ method, path, query, body, answer }) => {
    const template = templates.find(
      each => description.paths[each][method.toLowerCase()] && names(each).test(path),
    );
    if (!template) return [`${method} ${path} is not described`];
    const { parameters = [], requestBody, responses } = description.paths[template][method.toLowerCase()];
    const inQuery = parameters.map(each => followed(description, each)).filter(each => each.in === 'query');
    const querySchema = {
      type: 'object',
      required: inQuery.filter(each => each.required).map(each => each.name),
      properties: Object.fromEntries(inQuery.map(each => [each.name, each.schema])),
    };
    const reply = answer?.status < 300 && jsonOf(responses[answer.status]);
    return [
      ...faults(coercing, 'query', strict(description, querySchema), { ...query }),
      ...faults(
        exact,
        'body',
        strict(description, jsonOf(requestBody) ?? { type: 'object', properties: {} }),
        body,
      ),
      ...(answer?.status < 300 && !reply ? [`${answer.status} is not among its answers`] : []),
      ...(reply ? faults(exact, 'answer', strict(description, reply, true), answer.body) : []),
    ].map(fault => `${method} ${template}: ${fault}`);
  };
}
