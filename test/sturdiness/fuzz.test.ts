// Other hosts' files, reports and cases are fuzzed beside their own tests. These are the rest of the readers.
import { readFileSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../server/src/core/base/refusal';
import { applyEdits } from '../../server/src/core/base/span';
import { readTestDesign } from '../../server/src/core/evidence/test-design';
import { readApprovalFile } from '../../server/src/core/formats/approval/approval-file';
import { formatOf } from '../../server/src/core/formats/criteria-formats';
import { readPilotConfig } from '../../server/src/core/formats/pilot/config';
import { readPlan } from '../../server/src/core/review/plan';
import { parseBundle } from '../../server/src/core/runs/bundle';

const fixtures = fileURLToPath(new URL('../fixtures/v1/', import.meta.url));
const fixture = pattern =>
  readFileSync(
    fixtures + readdirSync(fixtures, { recursive: true }).find(path => pattern.test(path)),
    'utf8',
  );
const pieces = [
  ...'{}[]",:\\/*!#\n\r\t\0 -',
  '\uFEFF',
  '\u3000',
  '😀',
  '\uD83D',
  '日本',
  'null',
  '1e999',
  '"id"',
  '"__proto__"',
  '//',
  '/*',
];

/** The text with a few stretches replaced, by punctuation or by other parts of itself. */
function damaged(text) {
  const offset = fc.nat(text.length);
  const own = fc.tuple(offset, fc.nat(60)).map(([start, length]) => text.slice(start, start + length));
  const edit = fc.tuple(offset, fc.nat(12), fc.oneof(fc.constantFrom('', ...pieces), own));
  return fc
    .array(edit, { minLength: 1, maxLength: 4 })
    .map(edits =>
      edits.reduce((result, [at, cut, piece]) => result.slice(0, at) + piece + result.slice(at + cut), text),
    );
}

test.each([
  ['perspective_pack', /perspectives\.json$/],
  ['test_pack', /test-patterns\.json$/],
  ['config', /config\.json$/],
  ['signers', /allowed_signers$/],
])('any damage to a %s gives problems and fixes inside the text', (kind, name) => {
  fc.assert(
    fc.property(damaged(fixture(name)), text => {
      const { problems, globs = [] } = formatOf(kind).read({ path: 'file', text }, {});
      const fixes = problems.flatMap(problem => problem.fixes);
      const spans = [...problems, ...globs, ...fixes.flatMap(({ edits }) => edits)].map(({ span }) => span);
      expect(spans.filter(({ start, end }) => !(start >= 0 && start <= end && end <= text.length))).toEqual(
        [],
      );
      for (const { edits } of fixes) expect(applyEdits(text, edits)).not.toBe(text);
    }),
    { numRuns: 300 },
  );
});

test.each([
  ['plan', readPlan, () => '{"riskLevel":"Hill","verify":[{"command":"npm test"}],"questions":["Why?"]}'],
  ['test design', readTestDesign, () => fixture(/test-design/)],
  ['exported run', parseBundle, () => fixture(/export/)],
  ['signed approval', text => readApprovalFile('file', text), () => fixture(/approvals.\d.*\.json$/)],
  [
    "Pilot's config",
    readPilotConfig,
    () => 'paths:\n  cases: qa/cases\nruntime:\n  fixture_paths: [a, b]\n  environment_confirmed: yes\n',
  ],
])('a damaged %s is read or refused, and never crashes', (_, read, sample) => {
  expect(() => read(sample())).not.toThrow();
  fc.assert(
    fc.property(damaged(sample()), text => {
      try {
        read(text);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    { numRuns: 200 },
  );
});
