export interface RelatedTest {
  readonly file: string;
  /** The shortest chain from what the test uses to a changed file, which is the last. */
  readonly via: readonly string[];
  /** What that changed file is: the test itself, code or data, a lockfile, or the settings of a runner or package. */
  readonly cause: 'test' | 'code' | 'lockfile' | 'config';
}

export interface UnresolvedImport {
  readonly file: string;
  /** As written. Null when it is computed, or when the file could not be read. */
  readonly import: string | null;
}

export interface RelatedTests {
  /** Nearest first. */
  readonly related: readonly RelatedTest[];
  /** Changed source that no test reaches. A `note` says why Sluice cannot tell. */
  readonly unreached: readonly { readonly file: string; readonly note?: string }[];
  /** Each may hide a chain from some test to the change. */
  readonly unresolved: readonly UnresolvedImport[];
}

/** A command with `{tests}` that the change calls for. */
export interface RelatedCommand {
  readonly key: string;
  readonly pattern_id: string | null;
  readonly files: readonly string[];
}

/** What a text says that it uses, whatever its path. */
export interface ScannedFile {
  /** Null stands for one that is computed. */
  readonly imports: readonly (string | null)[];
  readonly hasTests?: true;
}
