import type { Span } from '../base/span';

export interface Secret {
  readonly ruleId: string;
  /** What it looks like, such as "a private key". It never holds any of the scanned text. */
  readonly what: string;
  /** The secret itself, without the name that it is assigned to. */
  readonly span: Span;
}

export function secret(ruleId: string, what: string, start: number, length: number): Secret {
  return { ruleId, what, span: { start, end: start + length } };
}

/** The source of the embedded scan's findings. */
export const secretScanName = 'sluice-secrets';
