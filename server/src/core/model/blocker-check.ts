import type { Digest } from '../base/digest';
import type { ChangeSide } from './lookup';

// Run events hold these shapes for ever. Add optional keys; never rename one or change its meaning.

/** The reasons for which a blocker may be no more than advice. */
export type Refutation = 'wrong' | 'unreachable' | 'older' | 'minor';

export type CheckVerdict = 'confirmed' | 'undecided' | Refutation;

/** Lines that a check cited, as Sluice found them in the file. They are masked. */
export interface Quote {
  readonly file: string;
  readonly side: ChangeSide;
  readonly line: number;
  readonly end_line: number;
  readonly text: string;
}

/** A run of code lines, which can be found again wherever it moves in its file. It holds none of their text. */
export interface Passage {
  readonly file: string;
  readonly side: ChangeSide;
  readonly length: number;
  /** A hash of the first line, which spares hashing at every other. */
  readonly first: string;
  readonly digest: Digest;
}

/** The answer to the second question about a reviewer's blocker. */
export interface BlockerCheck {
  readonly fingerprint: Digest;
  /** What was put to it. Reports with one fingerprint may say different things. */
  readonly claims: readonly Digest[];
  readonly verdict: CheckVerdict;
  readonly reason: string;
  /** The model, or else the reviewer. */
  readonly by: string;
  readonly quotes: readonly Quote[];
  /** The code that the verdict rests on. Only a confirmation outlasts an edit to it. */
  readonly passages: readonly Passage[];
}
