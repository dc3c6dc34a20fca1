import type { Links } from '../../core/base/links';

export type FileContent =
  | {
      readonly kind: 'text';
      /** As saved, with any byte order mark. */
      readonly text: string;
      /** Where the text really is, when the path is a symbolic link. */
      readonly target?: string | undefined;
    }
  | {
      readonly kind: 'unreadable' | 'too-large';
      readonly reason: string;
      /** Git does not have the blob. */
      readonly isMissing?: true;
      /** What can be made out of text in another encoding. It is for searching, and must never be saved. */
      readonly legible?: () => string;
    };

/** The text in which to look for a secret or a finding's lines. */
export function searchable(content: FileContent | undefined): string | undefined {
  return content?.kind === 'text' ? content.text : content?.legible?.();
}

/** Files as of one moment: a commit, the index, or what is on disk. Paths are relative and use `/`. */
export interface Snapshot {
  /** Each path once. */
  list(): Promise<readonly string[]>;
  /** A path that does not exist is absent from the result. Links are followed only within the snapshot. */
  read(paths: readonly string[], maxBytes: number): Promise<ReadonlyMap<string, FileContent>>;
  /** The symbolic links that git lists. A folder outside any repository has none. */
  links?(): Promise<Links>;
  /** The ids of those paths that git stores as plain files. A snapshot of the disk has none. */
  blobIds?(paths: readonly string[]): Promise<ReadonlyMap<string, string>>;
}
