import type { Approval } from '../../generated/approval';

export type Purpose = Approval['purpose'];

/** How an approval came about. It is kept beside the approval, whose own keys an earlier version checks strictly. */
export interface ApprovalNotes {
  /** The run whose approval was voided, and which this one was read against. */
  readonly follows?: string | undefined;
  /** The Cliff files that were not ticked as viewed. Absent where nothing can be ticked, as in a terminal. */
  readonly unviewed?: readonly string[] | undefined;
}

/** A well-formed approval file. Until its signature is verified, it is only a claim. */
export interface ApprovalFile extends ApprovalNotes {
  readonly path: string;
  readonly approval: Approval;
  /** The commit that the approved change started from, where the file says. It explains, and binds nothing. */
  readonly baseCommit: string | undefined;
  readonly message: Uint8Array;
  readonly signature: string;
}

export interface ValidApproval extends ApprovalNotes {
  readonly approval: Approval;
  readonly approver: string;
  readonly signed: boolean;
}

export interface Receipt<Claims extends object = Record<string, unknown>> {
  readonly version: number;
  /** Tells keys apart without revealing them. */
  readonly key_id: string;
  readonly claims: Claims;
  /** HMAC-SHA256, in hex, of the canonical JSON of every other field. */
  readonly mac: string;
}
