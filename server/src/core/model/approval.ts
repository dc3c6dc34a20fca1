import type { Approval } from '../../generated/approval';

export type Purpose = Approval['purpose'];

/** A well-formed approval file. Until its signature is verified, it is only a claim. */
export interface ApprovalFile {
  readonly path: string;
  readonly approval: Approval;
  /** The commit that the approved change started from, where the file says. It explains, and binds nothing. */
  readonly baseCommit: string | undefined;
  readonly message: Uint8Array;
  readonly signature: string;
}

export interface ValidApproval {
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
