import { digestOf } from '../../../../server/src/core/base/digest';
import { buildPublication } from '../../../../server/src/extras/publishing/core/build';
import { contractOf } from '../../../support/cases';
import { totalCase } from '../../../support/publishing';

export const commit = 'a'.repeat(40);
export const destination = { tracker: 'gitea', url: 'http://127.0.0.1:1', project: 'team/shop' };
export const machine = { root: '/srv/build/shop', folders: ['/data/ci'], people: [], credentials: [] };
export const issue = { number: 1, title: 'Two mugs cost 24', body: 'Should be 25.', duplicate_of: null };

export const finding = (message, rest = {}) => ({
  ...{
    message,
    priority: 'P2',
    source: 'lint',
    source_kind: 'reviewer',
    rule_id: null,
    effect: 'advisory',
    placement: 'placed',
  },
  ...{ file: 'a.ts', line: 3, end_line: 3, column: 1, fingerprint: digestOf(message), ...rest },
});

export const caseIn = (state, truth_status = 'PASS') => ({
  state,
  contract: contractOf(totalCase(1)),
  result: { status: truth_status, truth_status, evidence_level: 'fixture-unit', blocked: null, commands: [] },
});

export const text = Array.from({ length: 40 }, (_, index) => `line(${index + 1});\n`).join('');

/** Lines 3 and 4 of a.ts are new, and a line above 20 is removed. So the diff shows 1 to 7, and 17 to 22. */
export const source = {
  text,
  hunks: [
    { start: 3, end: 5 },
    { start: 20, end: 20 },
  ],
};

export const material = changes => ({
  ...{ changeDigest: `sha256:${'c'.repeat(64)}`, commit, branch: 'feature', baseBranch: 'main', machine },
  ...{ verdict: { decision: 'allowed', reasons: [] }, risk: 'Hill', isDraftPullRequest: false },
  ...{ checks: [], evidence: [], unproven: [], findings: [finding('Wrong.')], openIssues: [issue] },
  ...{ sources: new Map([['a.ts', source]]), replacements: new Map(), fired: [] },
  casesByIssue: new Map([[1, [caseIn('fresh')]]]),
  ...changes,
});

export const build = (wanted, { tracker = 'gitea', ...changes } = {}) =>
  buildPublication(wanted, { ...destination, tracker }, material(changes));
