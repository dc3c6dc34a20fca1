import type { ProblemCode, Severity } from '../base/problem-codes';
import type { Span, TextEdit } from '../base/span';

export interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  /** Whether the intent is clear enough for `check --fix` and fix-all to apply it unseen. */
  readonly automatic: boolean;
}

export interface Problem {
  readonly code: ProblemCode;
  readonly severity: Severity;
  readonly span: Span;
  /** Plain text: what is wrong, then what to do. */
  readonly message: string;
  readonly fixes: readonly Fix[];
}

export interface FileProblem extends Problem {
  readonly file: string;
}
