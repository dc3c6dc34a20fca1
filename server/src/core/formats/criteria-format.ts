import type { FileKind, ParsedFile, ReadOptions, Source } from '../model/criteria';
import type { RuleKind } from '../model/rule';

/** One kind of criteria file: where it is found and how it is read. */
export interface CriteriaFormat {
  readonly kind: FileKind;
  /** Globs of its usual places. Config can replace them. */
  readonly locations: readonly string[];
  /** Globs by which `check` knows such a file when it is named, wherever it is. */
  readonly endings?: readonly string[];
  /** Further files, for a host whose discovery depends on the rest of the tree. */
  readonly discover?: (paths: readonly string[]) => readonly string[];
  readonly read: (source: Source, options: ReadOptions) => ParsedFile;
}

export function ruleKey(kind: RuleKind, file: string, id: string): string {
  return `${kind}:${file}#${id}`;
}
