import type { Span } from '../base/span';

export type Grammar =
  'typescript' | 'tsx' | 'python' | 'go' | 'java' | 'rust' | 'c-sharp' | 'cpp' | 'php' | 'ruby';

export interface CodeSymbol {
  /** With the names of what holds it, as in `Cart.total`. */
  readonly name: string;
  readonly kind: 'function' | 'type' | 'value' | 'test';
  readonly span: Span;
  readonly nameSpan: Span;
  /** The declaration without its body. */
  readonly signature: Span;
  /** Whether code outside its file or package can use it. */
  readonly exported: boolean;
}

/** What one text says, whatever its path. Offsets are into the text as `plainText` gives it. */
export interface Facts {
  /** In order, each before those that it holds. */
  readonly symbols: readonly CodeSymbol[];
  readonly imports: readonly { readonly module: string; readonly span: Span }[];
  readonly comments: readonly Span[];
  readonly strings: readonly Span[];
  readonly loops: readonly Span[];
  /** Whether it has a syntax error, which may hide some symbols. */
  readonly isBroken: boolean;
}
