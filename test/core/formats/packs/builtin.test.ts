import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { assembleCriteria } from '../../../../server/src/core/criteria/assemble';
import {
  builtinPerspectivesSource,
  builtinTestsSource,
} from '../../../../server/src/core/formats/packs/builtin';
import {
  builtinPerspectivePack,
  readPerspectivePack,
} from '../../../../server/src/core/formats/packs/perspective-pack';
import { builtinTestPack, readTestPack } from '../../../../server/src/core/formats/packs/test-pack';
import { PathIndex } from '../../../../server/src/core/globs/path-index';
import { select } from '../../../../server/src/core/selection/select';

const criteria = assembleCriteria([]);
const selectionFor = path => select(criteria, new PathIndex([path]), []);
const firedBy = path => selectionFor(path).rules.filter(({ fires }) => fires).length;
const sources = [
  ...['src/cart.ts', 'lib/cart.js', 'shop/cart.py', 'internal/cart/cart.go', 'src/cart.rs'],
  'src/main/java/shop/Cart.java',
];

test('the built-in packs load with no problem', () => {
  expect(readPerspectivePack(builtinPerspectivesSource).problems).toEqual([]);
  expect(readTestPack(builtinTestsSource).problems).toEqual([]);
});

test('version 1 is the text that was released', () => {
  expect([builtinPerspectivePack(1).digest, builtinTestPack(1).digest]).toEqual([
    'sha256:33a95fd1a3bfa16165af7345352f8b915cb0e380d441c7727ad72b469c1f45f1',
    'sha256:0f771e4cd9d1254601a86a599ddd85fb591bfbbfc014b37e4006769ca81b6733',
  ]);
});

test('both versions have the same risk rules, under the ids that an exemption can name', () => {
  const [first, second] = ([1, 2] as const).map(version =>
    builtinPerspectivePack(version).riskRules.map(({ id, level, reason, triggers }) => [
      id,
      level,
      reason,
      triggers.map(({ text }) => text),
    ]),
  );
  expect(first).toEqual(second);
});

test('they hold every id', () => {
  const perspectives = '01 02 03a 03b 04 05 06 07 08a 08b 09a 09b 10 11 12a 12b 13 14 15 16'.split(' ');
  expect(criteria.rules.map(({ id }) => id)).toEqual(perspectives.map(id => `P-${id}`));
  expect(criteria.testPacks[0]!.patterns.map(({ id }) => id)).toEqual(
    Array.from({ length: 23 }, (_, index) => `TP-${String(index + 1).padStart(2, '0')}`),
  );
});

test.each(sources)('%s, with no lines to read, fires all that code can and requires unit tests', path => {
  expect(selectionFor(path).rules.flatMap(({ fires, rule }) => (fires ? [] : rule.id))).toEqual(['P-13']);
  expect(selectionFor(path).tests[0]!.selected[0]).toMatchObject({
    pattern: { id: 'TP-11' },
    basis: 'required',
  });
});

test.each(['README.md', 'docs/guide.md', 'docs/auth.md', 'docs/api.rst'])('%s fires at most 5', path => {
  expect(firedBy(path)).toBeGreaterThan(0);
  expect(firedBy(path)).toBeLessThanOrEqual(5);
});

test.each(
  Object.entries({
    Cliff: [
      ...[
        'src/auth/session.ts',
        'app/permissions.py',
        'db/migrations/002.sql',
        'infra/main.tf',
        'Dockerfile',
      ],
      ...[
        'src/main/resources/db/migration/V2__add.sql',
        '.github/workflows/ci.yml',
        '.gitlab-ci.yml',
        '.env',
      ],
      ...['AGENTS.md', '.sluice/config.json', 'team/review-perspective-pack.json', 'skills/a/SKILL.md'],
    ],
    Hill: [
      ...sources,
      'src/author.ts',
      'test/auth.test.ts',
      'models/orders.sql',
      'requirements.txt',
      'x.bin',
    ],
    Plain: ['README.md', 'docs/auth.md', 'LICENSE', 'docs/images/flow.png'],
  }),
)('%s paths of common stacks', (level, paths) => {
  expect(paths.filter(path => selectionFor(path).risk.level !== level)).toEqual([]);
});

describe.each(['config', 'perspective-pack', 'test-pattern-pack'])('the %s schema', name => {
  const undescribed = (schema, at) =>
    Object.entries<{ description?; items? }>(schema.properties ?? {}).flatMap(([key, field]) => [
      ...(field.description ? [] : [`${at}.${key}`]),
      ...undescribed(field.items ?? field, `${at}.${key}`),
    ]);

  test('describes every field', () => {
    const schema = JSON.parse(
      readFileSync(new URL(`../../../../schemas/${name}.schema.json`, import.meta.url), 'utf8'),
    );
    expect(schema.properties).toHaveProperty('schema_version');
    expect(undescribed(schema, name)).toEqual([]);
  });
});
