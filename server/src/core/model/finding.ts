import type { Digest } from '../base/digest';
import type { Priority } from '../base/levels';
import type { Region } from '../base/lines';
import type { Severity } from '../base/problem-codes';

export interface FindingSource {
  readonly name: string;
  /** A tool is deterministic, so its word is enough to block. A reviewer has to give reasons. */
  readonly kind: 'tool' | 'reviewer';
  readonly model?: string;
}

/** A range in a file as it was reviewed. It holds none of the file's text. */
export interface Anchor {
  /** The digest of the file's outline. */
  readonly outline: Digest;
  readonly line: number;
  /** UTF-16 units from the end of the line's indentation, so negative inside the indentation. */
  readonly offset: number;
  readonly end_line: number;
  readonly end_offset: number;
  /** A hash of the lines with their white space, where a change to that matters too. */
  readonly exact?: string;
}

export interface SuggestedEdit {
  readonly anchor: Anchor;
  /** Whether the line end that follows the anchor is replaced too. */
  readonly through_line_end: boolean;
  /** With LF line ends. */
  readonly text: string;
}

export interface SuggestedFix {
  readonly description?: string;
  /** They do not overlap, and apply to the finding's file, all or none. */
  readonly edits: readonly SuggestedEdit[];
}

export interface Reasoning {
  readonly violated_invariant?: string;
  /** How the fault is reached or whom it harms. It is prose, not a file's path. */
  readonly affected_path?: string;
  readonly evidence?: string;
  readonly checker_candidate?: string;
  /** A remedy in words, as opposed to a suggested replacement. */
  readonly advice?: string;
}

export interface Finding extends Reasoning {
  /** The first 12 digits of the fingerprint. */
  readonly id: string;
  /** Unique within a report, and the same in a later report while the flagged text stands. */
  readonly fingerprint: Digest;
  readonly source: FindingSource;
  readonly rule_id?: string;
  readonly priority: Priority;
  readonly message: string;
  /** A path of the repository. With neither `anchor` nor `unplaced`, the whole file is meant. */
  readonly file?: string;
  readonly anchor?: Anchor;
  /** Why there is no place, and where the report said it was. Always present when `file` is not. */
  readonly unplaced?: string;
  /** A tool found it in code that the change does not touch. */
  readonly pre_existing: boolean;
  /** The rule that a reviewer cites, or the perspectives that a tool serves. */
  readonly perspective_ids: readonly string[];
  readonly cites_unfired_rule: boolean;
  /** It stands for a reviewer's `RESULT: FAIL`. */
  readonly failed_verdict?: true;
  /** Why its source sets it aside. */
  readonly suppression?: string;
  /** An http or https address. */
  readonly help_url?: string;
  readonly suggestion?: SuggestedFix;
}

/** A problem or a finding, as the SARIF and GitHub writers take it. */
export interface Annotation {
  readonly source: string;
  readonly ruleId?: string;
  readonly level: Severity;
  readonly message: string;
  /** Relative, with forward slashes. */
  readonly file?: string;
  readonly region?: Region;
  readonly fingerprint?: string;
  /** Why it is set aside. */
  readonly suppression?: string;
  readonly helpUrl?: string;
}
