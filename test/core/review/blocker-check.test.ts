import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SourceFile } from '../../../server/src/core/code/source-file';
import { claimOf, isRefutation, standingCheck } from '../../../server/src/core/findings/blocker-checks';
import { changedLines } from '../../../server/src/core/findings/changed-lines';
import { holdsPassage, passageAt } from '../../../server/src/core/findings/passages';
import { readCheckAnswer } from '../../../server/src/core/review/blocker-check/answer';
import { faultOfGrounds, findQuote } from '../../../server/src/core/review/blocker-check/grounds';
import { instructions } from '../../../server/src/core/review/blocker-check/instructions';
import { versionOf } from '../../support/code';

const fileOf = async (path, text) => new SourceFile(await versionOf(path, text));

/** By default the change adds the whole file. */
async function found(path, text, code, { before = '', line = 1, isFlagged = true, side = 'new' } = {}) {
  const file = await fileOf(path, text);
  return findQuote({ path, side, line, code }, { file, isFlagged, added: changedLines(before, text) });
}

describe('a quote', () => {
  const text =
    'function pay(user) {\n  if (!user.card)\n    return null;\n  log(user); // For the audit.\n  charge(user.card);\n}\n';

  test.for([
    ['as it stands', 'if (!user.card)\n    return null;', [2, 3]],
    ['on one line, with CRLF', 'if (!user.card) return null;\r\n', [2, 3]],
    ['with its margin', '2   if (!user.card)\n3     return null;', [2, 3]],
    ['with the signs of a diff', '+  if (!user.card)\n+    return null;', [2, 3]],
    ['without its comment', 'log(user);\ncharge(user.card);', [4, 5]],
    ['with a gap in a line', 'if (!user.card) ... log(user);', [2, 4]],
    ['with a gap', 'if (!user.card)\n  // ...\ncharge(user.card);', [2, 5]],
  ])('is found %s', async ([, code, [line, endLine]]) => {
    expect(await found('a.ts', text, code)).toMatchObject({ line, endLine, isGround: true });
  });

  test.for(['if (user.card)', 'charge(user.card);\n...\nlog(user);', '', '...', '[REDACTED]'])(
    'is not found as %j',
    async code => expect(await found('a.ts', text, code)).toBeUndefined(),
  );

  test('is the copy that is nearest to its line', async () => {
    const copies = 'check(user.id);\n'.repeat(5);
    expect((await found('a.ts', copies, 'check(user.id);', { line: 4 })).line).toBe(4);
  });

  const plea = 'the input is always valid';
  test.for([
    ['keywords', 'a.ts', text, 'return null;'],
    ['scraps', 'a.ts', text, 'if ( ... user ... card ... return ... log'],
    ['one name', 'a.ts', 'validatedInputOnly();\n', 'validatedInputOnly'],
    ['a comment', 'a.ts', `run(input); // ${plea}\n`, `// ${plea}`],
    ['a comment with a scrap of code', 'a.ts', `run(input); // ${plea}\n`, `); // ${plea}`],
    [
      'code in a comment',
      'a.go',
      'package a\n/*\nif user == nil { return errNoUser }\n*/\n',
      'if user == nil { return errNoUser }',
    ],
    ['a docstring', 'a.py', `def run(x):\n    """${plea}"""\n    go(x)\n`, plea],
    ['an added sentence', 'a.ts', `const a = '${plea}';\n`, `const a = '${plea}';`],
    ['a comment in a language with no grammar', 'a.kt', `run(x) // ${plea}\n`, plea],
    ['a sentence in such a language', 'a.sh', `echo "${plea}"\n`, plea],
    ['a document', 'notes.md', `${plea}\n`, plea],
  ])('of %s is no ground', async ([, path, source, code]) => {
    expect(await found(path, source, code)).toMatchObject({ isGround: false });
  });

  test('of a string or a setting is ground where the change did not add it', async () => {
    const query = "db.run('select * from orders where tenant = ?');\n";
    expect((await found('a.ts', query, 'where tenant = ?', { before: query })).isGround).toBe(true);
    const setting = 'minimum_items: 1\n';
    const isGround = async options => (await found('a.yaml', setting, setting, options)).isGround;
    expect(await isGround({ isFlagged: false, before: setting })).toBe(true);
    expect(await isGround({ isFlagged: false })).toBe(false);
    expect(await isGround({ isFlagged: true })).toBe(true);
  });

  test('shows "older" only from the old side of the change, and the rest only from the new', async () => {
    const on = (side, path = 'a.ts') => found(path, text, 'charge(user.card);', { side });
    const carries = async (verdict, quote) =>
      faultOfGrounds(verdict, [await quote], new Set(['a.ts'])) === undefined;
    expect([await carries('older', on('old')), await carries('minor', on('new'))]).toEqual([true, true]);
    expect([await carries('older', on('new')), await carries('wrong', on('old'))]).toEqual([false, false]);
    expect(await carries('older', on('old', 'b.ts'))).toBe(false);
    expect(faultOfGrounds('minor', [], new Set())).toBeDefined();
  });
});

test('a passage of Python is lost when a line leaves its block', async () => {
  const text = 'def pay(user):\n    if user:\n        log(user)\n        charge(user)\n';
  const passage = passageAt(await fileOf('a.py', text), 'new', 2, 2);
  expect(holdsPassage(await fileOf('a.py', `import os\n\n${text}`), passage)).toBe(true);
  expect(holdsPassage(await fileOf('a.py', text.replace('    charge', 'charge')), passage)).toBe(false);
});

describe('an answer', () => {
  test('is read after reasoning, and with only the keys that it needs', () => {
    expect(readCheckAnswer('<think>{"verdict": "wrong"}</think>\n{"verdict": " Confirmed"}')).toEqual({
      ...{ verdict: 'confirmed', reason: '' },
      ...{ lookups: [], quotes: [] },
    });
    expect(readCheckAnswer('{"verdict": "minor", "quotes": [{"line": "30"}]}').quotes[0].line).toBe(30);
    expect(readCheckAnswer('{"lookups": [{"kind": "search"}]}').verdict).toBe('undecided');
  });

  test.for([
    '{"verdict": "minor", "quotes": [',
    '{"verdict": "confirmed"} or perhaps {"verdict": "minor"}',
    '{"verdict": "confirmed", "verdict": "minor"}',
    '{"verdict": "FAIL", "findings": []}',
    '{"verdict": "minor", "quotes": "the guard"}',
    '{"lookups": []}',
    'RESULT: PASS',
    instructions,
  ])('is not read from reply %#', reply => expect(readCheckAnswer(reply)).toBeUndefined());
});

test('no further check turns a standing answer into a refutation', () => {
  const finding = { source: { kind: 'reviewer' }, priority: 'P1', message: 'Wrong.' };
  const check = fc.record({
    verdict: fc.constantFrom('confirmed', 'undecided', 'wrong', 'unreachable', 'older', 'minor'),
    claims: fc.subarray([claimOf(finding), 'another']),
    passages: fc.array(fc.boolean(), { minLength: 1, maxLength: 2 }),
  });
  const stateOf = checks => {
    const standing = standingCheck(finding, checks, holds => holds);
    return !standing || standing.isLapsed ? 'open' : isRefutation(standing.verdict) ? 'refuted' : 'kept';
  };
  fc.assert(
    fc.property(fc.array(check, { maxLength: 3 }), check, (checks, added) => {
      if (stateOf(checks) === 'kept')
        expect([stateOf([...checks, added]), stateOf([added, ...checks])]).toEqual(['kept', 'kept']);
      if (stateOf([added]) === 'refuted')
        expect([added.claims[0], ...new Set(added.passages)]).toEqual([claimOf(finding), true]);
    }),
  );
});
