import type { PathIndex } from '../../../../core/globs/path-index';
import type { Objection } from '../candidate';

export interface Manifest {
  /** From the repository's root, and "" for the root itself. */
  readonly folder: string;
  readonly text: string;
  /** The files under its folder, relative to it. */
  readonly files: readonly string[];
  /** The repository's files. */
  readonly tree: PathIndex;
  /** The text of one of `files`, if its ecosystem asked for it. */
  readonly read: (path: string) => string | undefined;
}

export interface EntryPoint {
  readonly kind: 'script' | 'target' | 'program';
  readonly name: string;
  /** Absent when a name in it is not safe for a shell. */
  readonly command: string | undefined;
  readonly objection: Objection | undefined;
  readonly needs?: string;
}

export interface ManifestFormat {
  readonly manifests: readonly string[];
  /** The endings of its source files. */
  readonly endings: readonly string[];
  /** A glob for the files that it must read besides its manifest. */
  readonly reads?: string;
  /** Throws `SyntaxError` for a manifest that does not parse. */
  entryPoints(manifest: Manifest): EntryPoint[];
  /** How to run one test file, whose path is relative to the manifest. */
  readonly tests?: {
    readonly files: RegExp;
    command(manifest: Manifest, path: string): string | Objection;
  };
}

/** Whether a file of this name lies beside the manifest, or at the root, as a workspace's lock file does. */
export function hasNearby({ files, tree }: Manifest, name: string): boolean {
  return files.includes(name) || tree.has(name);
}
