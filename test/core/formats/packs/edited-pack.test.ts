import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limits } from '../../../../server/src/core/base/limits';
import { rereadPerspectivePack } from '../../../../server/src/core/formats/packs/edited-pack';
import { readPerspectivePack } from '../../../../server/src/core/formats/packs/perspective-pack';

const path = '.sluice/perspectives.json';
const read = text => ({ path, text, ...readPerspectivePack({ path, text }) });

const globs = fc.array(fc.constantFrom('src/**', '**/*.ts', 'docs/*', 'a,b', '!x', './y', '仕様/**'), {
  maxLength: 3,
});
const entry = fc.record(
  {
    id: fc.constantFrom('A', 'AA', 'B', 'C', 'D', 'E', 'F', 'P-02', 'P-03a'),
    name: fc.constantFrom('Name', '名前'),
    trigger_paths: fc.oneof(fc.constant(['lib/**', 'bin/*']), globs),
    exclude_paths: fc.constant(['**/*.md']),
    always_paths: fc.constant(['db/**']),
    edit_paths: globs,
    trigger_lines: fc.constantFrom(['todo'], ['('], ['a\\.b']),
    retired: fc.boolean(),
  },
  { requiredKeys: ['id'] },
);
const pack = fc
  .record({
    head: fc.constantFrom({}, { extends: 'builtin' }, { extends: 'builtin@1' }, { stray: 1 }),
    perspectives: fc.array(
      fc.oneof({ arbitrary: entry, weight: 20 }, { arbitrary: fc.constant(7), weight: 1 }),
      { minLength: 1, maxLength: 6 },
    ),
    paths: globs,
    indent: fc.constantFrom(0, 2),
    isWindows: fc.boolean(),
  })
  .map(({ head, perspectives, paths, indent, isWindows }) => {
    const value = {
      pack_id: 'team',
      version: '1.0.0',
      ...head,
      perspectives,
      risk_rules: [{ paths, level: 'Cliff' }],
    };
    const text = JSON.stringify(value, undefined, indent);
    return isWindows ? `\uFEFF${text.replaceAll('\n', '\r\n')}` : text;
  });
const edit = fc.record({
  // Mostly at the start of a string or an object, where an edit can leave the text well formed.
  after: fc.constantFrom(/"id": ?"/g, /[:[,]\s*"/g, /[:[,]\s*"/g, /\{/g, /\}/g, /[^]/g),
  place: fc.nat(),
  removed: fc.constantFrom(0, 0, 0, 1, 1, 2, 30),
  typed: fc.constantFrom(
    '',
    'A',
    'A',
    'B',
    '!',
    ',',
    ' ',
    '\n',
    '"',
    '/**/',
    '//',
    '"quiet":true,',
    '"id":"B",',
    '},{',
    '}],[{',
  ),
});

function typedInto(text, { after, place, removed, typed }) {
  const places = Array.from(text.matchAll(after), match => match.index + match[0].length);
  const at = places[place % places.length] ?? 0;
  return text.slice(0, at) + typed + text.slice(at + removed);
}

/** Selection knows a content trigger's globs by identity, which equality does not show. */
const identities = ({ perspectivePack }) =>
  perspectivePack.perspectives.map(({ triggers, content }) =>
    [...(content?.always ?? []), ...(content?.edits ?? [])].map(glob => triggers.indexOf(glob)),
  );

test('reading only the edited perspective gives what reading the whole pack gives', () => {
  let taken = 0;
  fc.assert(
    fc.property(pack, fc.array(edit, { minLength: 4, maxLength: 8 }), (first, edits) => {
      let earlier = read(first);
      for (const each of edits) {
        const text = typedInto(earlier.text, each);
        const [quick, full] = [rereadPerspectivePack({ path, text }, earlier), read(text)];
        if (quick) {
          taken++;
          expect({ path, text, ...quick }).toStrictEqual(full);
          expect(identities(quick)).toEqual(identities(full));
        }
        // A person mends the syntax, and then types on.
        if (quick || !full.problems.some(({ code }) => code === 'json-syntax') || each.place % 5 === 0)
          earlier = { ...full, ...quick };
      }
    }),
    { numRuns: 400 },
  );
  expect(taken).toBeGreaterThan(400);
});

test.each([
  ['depth', size => `${'['.repeat(size)}${']'.repeat(size)}`, limits.nestingDepth - 3],
  ['entries', size => `[${'0,'.repeat(size)}]`, limits.entries - 4],
])('an edit that takes the whole file past its limit of %s is left to a full reading', (_, filler, most) => {
  const textOf = size => `{"perspectives":[{"id":"A","x":${filler(size)}}]}`;
  const reread = size => rereadPerspectivePack({ path, text: textOf(size) }, read(textOf(1)));
  expect(reread(most)).toBeDefined();
  expect(read(textOf(most + 1)).problems).toMatchObject([{ code: 'limit-exceeded' }]);
  expect(reread(most + 1)).toBeUndefined();
});
