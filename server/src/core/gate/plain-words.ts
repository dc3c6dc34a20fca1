import type { EvidenceLevel } from '../model/criteria';

const plainWords: Readonly<Record<string, string>> = {
  'static-lint': 'lint',
  'compile-only': 'build',
  'fixture-unit': 'unit test',
  'contract-test': 'contract test',
  'data-bearing-local': 'real data test',
  'live-integration': 'live service test',
  'user-facing-e2e': 'end-to-end test',
  'an overclaim': 'a claim without evidence',
} satisfies Record<EvidenceLevel | 'an overclaim', string>;

// Only whole words, so that a path such as test/contract-test.ts stays as it is.
const term = new RegExp(`(?<= )(?:${Object.keys(plainWords).join('|')})(?=[ ,:]|\\.?$)`, 'g');

/** A sentence of the gate's, for an approver who has not learnt the packs' terms. */
export function inPlainWords(sentence: string): string {
  return sentence.replace(term, found => plainWords[found] ?? found);
}
