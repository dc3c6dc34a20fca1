import { type ProblemCode, type Severity, problemCodes } from '../base/problem-codes';
import type { Span } from '../base/span';
import type { Fix, Problem } from '../model/problem';

export function problem(code: ProblemCode, span: Span, message: string, ...fixes: readonly Fix[]): Problem {
  return { code, severity: problemCodes[code].severity, span, message, fixes };
}

export function replacement(title: string, span: Span, text: string, automatic = true): Fix {
  return { title, edits: [{ span, text }], automatic };
}

export function hasErrors(problems: readonly { readonly severity: Severity }[]): boolean {
  return problems.some(({ severity }) => severity === 'error');
}
