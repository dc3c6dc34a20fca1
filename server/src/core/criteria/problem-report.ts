import type { Config } from '../../generated/config';
import { byCodeUnit } from '../base/collections';
import type { ProblemCode, Severity } from '../base/problem-codes';
import type { FileProblem } from '../model/problem';
import type { FileRegion, Locate } from './locator';

export interface ProblemReport extends FileRegion {
  readonly severity: Severity;
  readonly code: ProblemCode;
  readonly message: string;
  /** Whether `check --fix` fixes it. */
  readonly fixable: boolean;
}

/** Applies the config's severities, and sorts by place. */
export function adjustProblems(problems: readonly FileProblem[], config: Config): FileProblem[] {
  return problems
    .flatMap(found => {
      const severity = config.problems?.[found.code] ?? found.severity;
      return severity === 'off' ? [] : [{ ...found, severity }];
    })
    .sort((left, right) => byCodeUnit(left.file, right.file) || left.span.start - right.span.start);
}

export function reportProblem(found: FileProblem, locate: Locate): ProblemReport {
  const { severity, code, message, fixes } = found;
  return { ...locate(found), severity, code, message, fixable: fixes.some(fix => fix.automatic) };
}
