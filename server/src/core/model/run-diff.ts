import type { ChangedFile } from './change';

/** One version of a file, as git names it. */
export interface Version {
  readonly blob: string;
  readonly mode: string;
}

export type BlobContent =
  | { readonly kind: 'text'; readonly text: string; readonly isMasked?: true }
  /** `legible` is what can be made out of text that is not UTF-8. */
  | { readonly kind: 'binary' | 'too-large'; readonly legible?: string | undefined }
  /** Neither git, the working tree nor an approval has it. */
  | { readonly kind: 'lost' };

/** The two sides of one file in a diff. A side that does not exist is absent. */
export interface FilePair {
  readonly file: ChangedFile;
  readonly before: Version | undefined;
  readonly after: Version | undefined;
  /** Why it shows more than its author's own edits. */
  readonly caveat?: string | undefined;
}

/** `base` is a rebase, or a merge from the base, that touched the change's files. */
export type DiffCause = 'edit' | 'base' | 'rules';

/** How the present change differs from one that was approved. */
export interface VoidApproval {
  readonly run_id: string;
  readonly approver: string;
  readonly causes: readonly DiffCause[];
  /** The causes, as the end of a sentence. */
  readonly why: string;
  /** The files that differ from the approved ones. Null when those are not known. */
  readonly differing: readonly string[] | null;
}
