import type { Span } from '../base/span';

export interface Secret {
  readonly ruleId: string;
  /** Never holds any of the scanned text. */
  readonly message: string;
  /** The secret itself, without the name that it is assigned to. */
  readonly span: Span;
}

export function secret(ruleId: string, what: string, start: number, length: number): Secret {
  const message = `This looks like ${what}. Remove it, read it from the environment instead, and replace it if it was ever shared.`;
  return { ruleId, message, span: { start, end: start + length } };
}
