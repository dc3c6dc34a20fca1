import { type TestDesign, validate } from '../../generated/test-design';
import { oneOf } from '../base/wording';
import { syntaxRefusal, tryParseObject } from '../documents/strict-json';
import { conform } from '../formats/report-format';
import type { TestSelection } from '../selection/tests';

export interface DesignFault {
  readonly code: 'pattern_unanswered' | 'pattern_unknown' | 'wrong_evidence_level' | 'designed_and_skipped';
  readonly pattern_id: string;
  readonly message: string;
}

/** Throws a `Refusal` that gives the place of the fault. */
export function readTestDesign(saved: string): TestDesign {
  const text = saved.replace(/^\uFEFF/, '');
  const json = tryParseObject(text);
  if (!json) throw syntaxRefusal(text);
  return conform(validate, json);
}

/** Holds a design to the selection, and gives the scope that the design itself leaves unproven. */
export function checkTestDesign(
  design: TestDesign,
  selections: readonly TestSelection[],
): { faults: DesignFault[]; unproven_scope: string[] } {
  const faults: DesignFault[] = [];
  const fault = (code: DesignFault['code'], id: string, message: string): void => {
    faults.push({ code, pattern_id: id, message });
  };
  const known = selections.flatMap(({ pack }) => pack.patterns);
  const designed = new Set(design.tests.map(test => test.pattern_id));
  const answered = new Set([...designed, ...design.skipped_tests.map(test => test.pattern_id)]);

  const asked = selections.flatMap(({ selected }) => selected.filter(({ isPastMax }) => !isPastMax));
  for (const id of new Set(asked.map(({ pattern }) => pattern.id))) {
    if (!answered.has(id))
      fault('pattern_unanswered', id, `${id} is selected. Design a test for it, or skip it with a reason.`);
  }
  for (const id of answered) {
    if (!known.some(pattern => pattern.id === id))
      fault('pattern_unknown', id, `No test pack defines ${JSON.stringify(id)}. Use an id from the preview.`);
  }
  design.tests.forEach(({ pattern_id: id, expected_evidence_level: level }, index) => {
    const levels = known.filter(pattern => pattern.id === id).map(pattern => pattern.evidenceLevel);
    if (levels.length > 0 && !levels.includes(level))
      fault(
        'wrong_evidence_level',
        id,
        `tests[${index}] expects "${level}", but ${id} proves ${oneOf([...new Set(levels)])}. Correct the level or the pattern.`,
      );
  });
  for (const { pattern_id: id } of design.skipped_tests) {
    if (designed.has(id))
      fault('designed_and_skipped', id, `${id} is both designed and skipped. Remove one of the two.`);
  }

  const skipped = design.skipped_tests.map(({ pattern_id: id, reason }) => `${id} was skipped: ${reason}`);
  return { faults, unproven_scope: [...new Set([...skipped, ...design.carried_unproven_scope])] };
}
