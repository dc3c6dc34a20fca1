import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judge } from '../../../server/src/core/gate/judge';
import { isStillToCome } from '../../../server/src/core/gate/reasons';

const quiet = {
  commandLine: words => `sluice ${words}`,
  ...{ runId: '20261225-171453-a3f9c2', isEmpty: false, mayBeEmpty: true, isCriteriaOnly: false },
  ...{
    risk: { level: 'Hill', why: '' },
    brokenBase: [],
    criteriaErrors: [],
    damagedRuns: [],
    unreadReports: [],
    unreviewable: [],
    dismissed: new Set(),
    rejections: [],
  },
  ...{ findings: [], checks: [], overclaims: [], questions: [], approvals: [], voidApprovals: [] },
};
const cliff = { risk: { level: 'Cliff', why: 'It decides who gets in.' } };
const criteriaOnly = { ...cliff, isCriteriaOnly: true };
const finding = (effect, rest = {}) => ({
  findings: [
    {
      ...{ id: effect, fingerprint: `sha256:${effect}`, priority: 'P1', source: 'lint', message: 'Wrong.' },
      ...{ file: 'a.ts', line: 1, column: 1, effect, effect_reason: 'It is so.', triaged_at: null, ...rest },
    },
  ],
});
const check = (kind, status) => ({ checks: [{ kind, name: `The ${kind}`, status, nextStep: 'Run it.' }] });
const approval = (fields, signed = false) => ({
  approvals: [{ approval: { answers: [], dismissed: [], time: '2026-12-25T12:00:00Z', ...fields }, signed }],
});

function merge(...parts) {
  const facts = { ...quiet };
  for (const [key, value] of parts.flatMap(part => Object.entries(part)))
    facts[key] = Array.isArray(value) ? [...facts[key], ...value] : value;
  return facts;
}
const outcome = (...parts) => {
  const { decision, reasons } = judge(merge(...parts));
  return [decision, ...reasons.map(({ code }) => code)].join(' ');
};
/** An approval of all that a person would be shown. */
const approvalOf = (...parts) =>
  approval({ answers: judge(merge(...parts)).forPerson.map(({ key }) => key) });

const rows = [
  ['blocked blocking_finding', finding('blocks')],
  ['blocked verify_failed', check('verify', 'failed')],
  ['blocked eval_failed', check('eval', 'failed')],
  ['blocked rejected', { rejections: [{ runId: quiet.runId, by: 'approver', reason: 'No.' }] }],
  ['blocked criteria_invalid', { criteriaErrors: ['SKILL.md:2: It has no name.'] }],
  ['unchecked gate_not_run', check('gate', 'not_run')],
  ['unchecked review_not_run', check('review', 'not_run')],
  ['unchecked verify_could_not_run', check('verify', 'could_not_run')],
  ['unchecked signature_could_not_run', check('signature', 'could_not_run')],
  ['unchecked damaged_run', { damagedRuns: [{ id: quiet.runId, message: 'It is cut.' }] }],
  ['unchecked broken_base', { brokenBase: ['.sluice/config.json'] }],
  ['unchecked unread_report', { unreadReports: [{ message: 'It is cut.' }] }],
  ['unchecked review_could_not_run', check('review', 'could_not_run')],
  ['needs_approval unreviewable_file', { unreviewable: ['a.bin'] }],
  ['unchecked draft_run', { isDraft: true }],
  ['needs_approval cliff', cliff],
  ['needs_approval dismissed_blocker', finding('dismissed')],
  ['needs_approval outdated_blocker', finding('outdated')],
  ['needs_approval unsupported_finding', finding('needs_approval')],
  ['needs_approval overclaim', { overclaims: [{ code: 'overclaim', message: 'No test ran.' }] }],
  [
    'needs_approval evidence_escalation',
    { overclaims: [{ code: 'evidence_escalation', message: 'No e2e.' }] },
  ],
  ['needs_approval open_question', { questions: ['Which currency?'] }],
  ['allowed', {}],
  [
    'allowed',
    merge(finding('advisory'), finding('pre_existing'), finding('elsewhere'), check('gate', 'passed')),
  ],
];

test.each(rows)('%s', (expected, facts) => {
  expect(outcome(facts)).toBe(expected);
  for (const reason of judge(merge(facts)).reasons) expect(reason.next_step).toMatch(/\w+ \w+/);
  expect(outcome(facts, approvalOf(facts))).toBe(
    expected.startsWith('needs_approval') ? 'allowed' : expected,
  );
});

test('the gravest reason decides, every reason is listed, and an approval covers only what it saw', () => {
  const order = ['blocked', 'unchecked', 'needs_approval', 'allowed'];
  const some = fc.shuffledSubarray(rows.filter(([expected]) => expected !== 'allowed'));
  fc.assert(
    fc.property(some, some, (present, seen) => {
      const open = present.filter(row => !(row[0].startsWith('needs_approval') && seen.includes(row)));
      const factsOf = list => list.map(([, facts]) => facts);
      const { decision, reasons } = judge(merge(...factsOf(present), approvalOf(...factsOf(seen))));
      expect(reasons.map(reason => `${reason.decision} ${reason.code}`).sort()).toEqual(
        open.map(([name]) => name).sort(),
      );
      expect(decision).toBe(order.find(kind => open.some(([name]) => name.startsWith(kind))) ?? 'allowed');
    }),
  );
});

test('an empty change is allowed only where it may be empty', () => {
  expect(outcome({ isEmpty: true })).toBe('allowed');
  expect(outcome({ isEmpty: true, mayBeEmpty: false })).toBe('unchecked empty_change');
});

test('a change to criteria alone can be approved over a broken base and its failing commands', () => {
  const parts = [criteriaOnly, { brokenBase: ['.sluice/config.json'] }, check('verify', 'failed')];
  expect(outcome(...parts)).toBe('needs_approval check_waived cliff');
  expect(outcome(...parts, approvalOf(...parts))).toBe('allowed');
  expect(outcome(...parts, approvalOf(criteriaOnly))).toBe('needs_approval check_waived');
  expect(outcome(criteriaOnly, check('gate', 'could_not_run'), approvalOf(criteriaOnly))).toBe('allowed');
});

test('it still has to pass its own check and evals', () => {
  expect(outcome(criteriaOnly, { criteriaErrors: ['Wrong.'] })).toBe('blocked criteria_invalid cliff');
  expect(outcome(criteriaOnly, check('eval', 'failed'))).toBe('blocked eval_failed cliff');
});

test('a dismissed blocker needs an approval that lists it, and every view is told so', () => {
  const dismissed = { dismissed: new Set(['sha256:blocks']) };
  const listing = approval({ answers: ['dismissed:sha256:blocks'], dismissed: ['sha256:blocks'] });
  expect(outcome(finding('blocks'), dismissed)).toBe('needs_approval dismissed_blocker');
  expect(outcome(finding('blocks'), dismissed, listing)).toBe('allowed');
  expect(outcome(finding('blocks'), listing)).toBe('blocked blocking_finding');
  expect(judge(merge(finding('blocks'), dismissed)).findings).toMatchObject([
    { effect: 'dismissed', blocking: false },
  ]);
});

test('a void approval is mentioned only when a person is needed', () => {
  const voided = { voidApprovals: ['It was revoked.'] };
  expect([outcome(voided), outcome(voided, cliff)]).toEqual([
    'allowed',
    'needs_approval cliff void_approval',
  ]);
});

test('a commit waits for neither slow checks nor a person', () => {
  const later = rows
    .filter(([, facts]) => judge(merge(facts)).reasons.some(isStillToCome))
    .map(([name]) => name);
  expect(later).toEqual(
    rows.map(([name]) => name).filter(name => /^needs_approval|not_run$|unread_report/.test(name)),
  );
});
