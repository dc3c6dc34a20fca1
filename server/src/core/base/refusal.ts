/**
 * Sluice could not do what was asked, for a reason that the user can act on. The message names the
 * next step. Front ends show it as it is and exit 2; any other exception is a bug.
 */
export class Refusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** An input that is there, and is too large or is not UTF-8. */
export class UnreadableInput extends Refusal {
  /** What can be made out of it: nothing of a binary one, and unknown of one that is too large. */
  readonly legible: string | undefined;

  constructor(code: string, message: string, legible?: string) {
    super(code, message);
    this.legible = legible;
  }
}

/** A handler for `catch` that answers a refusal, and lets a bug through. */
export function ifRefused<T>(answer: (refusal: Refusal) => T): (error: unknown) => T {
  return error => {
    if (error instanceof Refusal) return answer(error);
    throw error;
  };
}
