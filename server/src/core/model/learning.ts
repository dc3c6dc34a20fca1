import type { RequiredCheck } from './required-check';

export interface LessonScope {
  readonly fired: ReadonlySet<string>;
  /** Rules that exist and do not fire on this change. */
  readonly silent: ReadonlySet<string>;
  readonly paths: ReadonlySet<string>;
}

/** The lessons that bear on a change, as lines for its brief. */
export type Lessons = (relevance: LessonScope) => string[];

/** The evals of a change that requires them. */
export interface EvalOutcome {
  readonly cases: number;
  readonly check: RequiredCheck;
  readonly unproven: readonly string[];
}
