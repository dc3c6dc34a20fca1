// Each of these lists promises, one a line, so that a later build keeps them all if its list has every line.

/** Every key path of a JSON value, with its type. A null promises only its key, and a digest is not a key. */
export function shapeOf(value, path = '') {
  if (value === null) return [path];
  if (Array.isArray(value))
    return [path, `${path}: array`, ...value.flatMap(item => shapeOf(item, `${path}[]`))];
  if (typeof value !== 'object') return [path, `${path}: ${typeof value}`];
  return [
    path,
    ...Object.entries(value).flatMap(([key, item]) =>
      shapeOf(item, `${path}.${key.startsWith('sha256:') ? '*' : key}`),
    ),
  ];
}

/** What a JSON Schema accepts: each key, its types and choices, and whether it may be left out. */
export function acceptedBy(schema, path, { root = schema, load = undefined, seen = [] } = {}) {
  if (typeof schema !== 'object' || seen.includes(schema)) return [];
  const inside = (part, at, home = root) =>
    part ? acceptedBy(part, at, { root: home, load, seen: [...seen, schema] }) : [];
  const { $ref, type = [], properties = {}, required = [], anyOf = [], oneOf = [], allOf = [] } = schema;
  const [file, pointer = ''] = $ref?.split('#') ?? [];
  const home = file ? load(file) : root;
  const referred =
    $ref &&
    pointer
      .split('/')
      .slice(1)
      .reduce((part, key) => part[key], home);
  return [
    ...inside(referred, path, home),
    ...[type].flat().map(each => `${path}: ${each}`),
    ...(schema.enum ?? ('const' in schema ? [schema.const] : [])).map(each => `${path} = ${each}`),
    ...Object.entries(properties).flatMap(([key, part]) => [
      `${path}.${key}`,
      ...(required.includes(key) ? [] : [`${path}.${key} is optional`]),
      ...inside(part, `${path}.${key}`),
    ]),
    ...inside(schema.items, `${path}[]`),
    ...inside(schema.additionalProperties, `${path}.*`),
    ...[...anyOf, ...oneOf, ...allOf].flatMap(part => inside(part, path)),
  ];
}

/** Sorted and distinct, without a bare key that a longer line already promises. */
export function tidied(lines) {
  const implied = new Set(
    lines.flatMap(line =>
      [...line.matchAll(/\.|\[\]|: | is | = /g)].map(({ index }) => line.slice(0, index)),
    ),
  );
  return [...new Set(lines)].filter(line => !implied.has(line)).sort();
}
