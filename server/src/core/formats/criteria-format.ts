import type { FileKind, ParsedFile, ReadOptions, Reference, Source } from '../model/criteria';
import type { RuleKind } from '../model/rule';

/** How a host lets one file pull in another. */
export interface ImportSyntax {
  readonly find: (source: Source) => Reference[];
  /** How many imports in a row the host follows, if an imported file can import others. */
  readonly hops?: number;
}

/** All that tells one host's rule files from another's, but for their fields. */
export interface RuleHost {
  readonly kind: FileKind;
  /** The product, as in "Claude Code loads it". */
  readonly name: string;
  /** Globs with no braces before their first wildcard. Under one that starts with `**`, a file is for its own subtree. */
  readonly locations: readonly string[];
  readonly endings?: readonly string[];
  /** Further files, as in `CriteriaFormat`. Each is for the folder that it is in. */
  readonly discover?: CriteriaFormat['discover'];
  readonly imports?: ImportSyntax;
  readonly sizeLimit?: {
    readonly most: number;
    readonly unit: 'bytes' | 'characters';
    /** Completes "This file has 40000 bytes, and ...". */
    readonly effect: string;
  };
  readonly dropsComments?: boolean;
  /** Reads a file as if it were at the root. Without it, the whole file is one rule that is always on. */
  readonly read?: (source: Source) => ParsedFile;
}

/** One kind of criteria file: where it is found and how it is read. */
export interface CriteriaFormat {
  readonly kind: FileKind;
  /** Globs of its usual places. Config can replace them. */
  readonly locations: readonly string[];
  /** Globs by which `check` knows such a file when it is named, wherever it is. */
  readonly endings?: readonly string[];
  /** Further files, for a host whose discovery depends on the rest of the tree. */
  readonly discover?: (paths: readonly string[]) => readonly string[];
  /** For a host's own rule files. */
  readonly host?: RuleHost;
  readonly read: (source: Source, options: ReadOptions) => ParsedFile;
  /** What `read` would give, made from the reading of an earlier text. It may decline. */
  readonly reread?: (source: Source, earlier: Source & ParsedFile) => ParsedFile | undefined;
}

export function ruleKey(kind: RuleKind, file: string, id: string): string {
  return `${kind}:${file}#${id}`;
}
