/** Tokenisers differ, so this errs high: three ASCII characters to a token, and any other character to one. */
export const weightPerToken = 3;

/** A size in fractions of a token, so that the weights of pieces add up to that of their whole. */
export function weightOf(text: string): number {
  return text.length + (weightPerToken - 1) * text.replace(/[^\u0080-\uFFFF]+/g, '').length;
}

export function estimateTokens(text: string): number {
  return Math.ceil(weightOf(text) / weightPerToken);
}

/** Estimates, so that the two can be compared whatever the model. */
export interface TokenTally {
  readonly sent: number;
  /** By leaving out what was reviewed before. */
  readonly saved: number;
}
