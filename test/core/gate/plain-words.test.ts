import { expect, test } from 'vitest';
import { inPlainWords } from '../../../server/src/core/gate/plain-words';

test.each([
  [
    'The work claims fixture-unit evidence, but has only static-lint.',
    'The work claims unit test evidence, but has only lint.',
  ],
  ['A reviewer found an overclaim: it is fast', 'A reviewer found a claim without evidence: it is fast'],
  ['Not scanned: contract-test.ts, a/fixture-unit', 'Not scanned: contract-test.ts, a/fixture-unit'],
])('%s', (sentence, plain) => expect(inPlainWords(sentence)).toBe(plain));
