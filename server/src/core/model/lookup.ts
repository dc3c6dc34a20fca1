export type ChangeSide = 'new' | 'old';

/** Also the arguments of the `look_up` tool, so it is flat. */
export interface LookupRequest {
  readonly kind: 'function' | 'definitions' | 'references' | 'lines' | 'search';
  /** The file to read, the file in which a name was seen, or the file or folder to search. */
  readonly path?: string | undefined;
  readonly line?: number | undefined;
  readonly end_line?: number | undefined;
  /** A name, such as `total` or `Cart.total`, or the text to search for. */
  readonly text?: string | undefined;
  readonly side?: ChangeSide | undefined;
  readonly offset?: number | undefined;
}

/** A run of a file's lines, masked. */
export interface Excerpt {
  readonly path: string;
  readonly side: ChangeSide;
  /** Of the first of `lines`. */
  readonly line: number;
  readonly lines: readonly string[];
  /** The declaration that it is, or is in. */
  readonly symbol?: string | undefined;
}

export interface LookupResult {
  readonly excerpts: readonly Excerpt[];
  /** Why there is nothing, or what was left out. */
  readonly note?: string | undefined;
  readonly next_offset?: number | undefined;
}

/** What it takes to judge a claim about one place in the code. */
export interface Surroundings {
  readonly after: readonly Excerpt[];
  readonly before: readonly Excerpt[];
  readonly definitions: readonly Excerpt[];
  readonly callers: readonly Excerpt[];
}

/** 1-based, with both ends included. */
export interface LineRange {
  readonly first: number;
  readonly last: number;
}
