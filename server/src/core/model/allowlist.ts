import type { LinePattern } from './rule';

/** One allowlist of a gitleaks config. */
export interface SecretAllowlist {
  /** The ids of the gitleaks rules that it is for. With none, it is for all. */
  readonly rules: readonly string[];
  /** Whether each kind of check that it has must hold, and not only one. */
  readonly needsAll: boolean;
  /** A change under review is none of them. */
  readonly namesCommits: boolean;
  readonly paths: readonly LinePattern[];
  readonly regexes: readonly LinePattern[];
  readonly target: 'secret' | 'match' | 'line';
  /** In lower case. */
  readonly stopwords: readonly string[];
}

/** A fingerprint in `.gitleaksignore`. */
export interface IgnoredSecret {
  /** The commit whose lines it counts, if it names one. */
  readonly commit: string | undefined;
  readonly path: string;
  readonly rule: string;
  readonly line: number;
}
