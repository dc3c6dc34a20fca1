import { expect, test } from 'vitest';
import { formatOf } from '../../../server/src/core/formats/criteria-formats';
import { ruleSamples } from '../../support/rule-samples';

function* undescribed(schema, path) {
  for (const [key, field] of Object.entries(schema.properties ?? schema.items?.properties ?? {})) {
    if (!field.description) yield `${path}.${key}`;
    yield* undescribed(field, `${path}.${key}`);
  }
}

test.each(ruleSamples)('%s at %s describes every field', (kind, path, text) => {
  expect([...undescribed(formatOf(kind).read({ path, text }, {}).syntax.schema, '')]).toEqual([]);
});
