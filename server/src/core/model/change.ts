import type { Digest } from '../base/digest';
import type { ApprovalFile } from './approval';

export type Scope =
  | { readonly kind: 'working' }
  | { readonly kind: 'staged' }
  | { readonly kind: 'base'; readonly ref: string };

/** One path's difference, as git would store it. The side that does not exist is all zeros. */
export interface ChangeEntry {
  readonly path: string;
  /** One character for each byte of the name, because two names that are not UTF-8 can decode alike. */
  readonly pathBytes: string;
  readonly oldMode: string;
  readonly oldBlob: string;
  readonly newMode: string;
  readonly newBlob: string;
}

export interface ChangedFile {
  readonly path: string;
  readonly status: 'added' | 'modified' | 'deleted' | 'renamed';
  readonly old_path?: string;
  /** It is or was a submodule or a symbolic link, and so may stand for a whole folder. */
  readonly kind?: 'submodule' | 'link';
  /** Changed only in an editor's buffer so far, and so not in the digest. */
  readonly unsaved?: true;
}

/** A path whose edits git does not report. */
export interface HiddenPath {
  readonly path: string;
  readonly reason: string;
}

export interface ChangeBase {
  /** What the change is measured from. Absent before the first commit. */
  readonly commit: string | undefined;
  /** Whose criteria judge the change. Under `--base` it is the tip, so that an old fork cannot pick old rules. */
  readonly criteriaCommit: string | undefined;
}

export interface Change {
  readonly scope: Scope;
  readonly base: ChangeBase;
  /** A rename is a deletion and an addition here. */
  readonly entries: readonly ChangeEntry[];
  readonly files: readonly ChangedFile[];
  readonly digest: Digest;
  /** A clean filter applies and was not run, so the digest may not be that of the commit. */
  readonly provisional: boolean;
  readonly hidden: readonly HiddenPath[];
  /** Signed approvals that the change adds. They are about the change, and so no part of it. */
  readonly approvals: readonly ApprovalFile[];
}

/** A changed file with its diff, or with the reason why it has none. */
export type FileDiff = { readonly file: ChangedFile } & (
  { readonly diff: string } | { readonly reason: string }
);
