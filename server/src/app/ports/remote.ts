/** The refs of a git remote. Every call uses the network, and none asks for a password. */
export interface Remote {
  /** The commit of each ref under a folder such as `refs/notes/`. */
  refs(folder: string): Promise<ReadonlyMap<string, string>>;
  /** Brings a commit's objects, and moves no ref. */
  fetch(commit: string): Promise<void>;
  /** Points `ref` at a new commit of just these files, unless it is no longer at `expected`. */
  replace(ref: string, expected: string | undefined, files: Readonly<Record<string, string>>): Promise<void>;
}

export type RemoteFile =
  | { readonly kind: 'unreachable' | 'no-commit' }
  | { readonly kind: 'commit'; readonly commit: string; readonly text: string | undefined };
