import type { Span } from '../base/span';
import type { CodeSymbol, Facts, Grammar } from '../model/facts';

/** The same for a file checked out on Windows as on Linux. */
export const plainText = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

const declarationKinds = ['test', 'function', 'type', 'value', 'scope'] as const;

/**
 * One match of a language's query.
 * - `test`, `function`, `type` and `value` are declarations, with a `name` and perhaps a `body` and an `owner`.
 *   A `scope` lends its name to what it holds, and is no symbol itself.
 * - `public` marks a declaration that needs no keyword to be so, and `export` a name that is exported apart
 *   from its declaration. Nothing inside `local` is exported.
 * - `hide` and `show` are markers, such as `private:`, that hold for the members after them.
 */
export type Captures = Partial<
  Record<
    | (typeof declarationKinds)[number]
    | ('name' | 'body' | 'owner' | 'public' | 'export' | 'local' | 'hide' | 'show')
    | ('import' | 'comment' | 'string' | 'loop'),
    Span
  >
>;

interface Declared {
  readonly name: string;
  /** What is written before the name. */
  readonly modifiers: string;
  readonly isMember: boolean;
}

const notPrivate = ({ modifiers }: Declared): boolean => !/\bprivate\b/.test(modifiers);
const saysPublic = ({ modifiers }: Declared): boolean => /\b(?:public|protected)\b/.test(modifiers);
const isOpenMember = (each: Declared): boolean => each.isMember && !each.name.startsWith('#');

const isPublicIn: Readonly<Record<Grammar, (declared: Declared) => boolean>> = {
  typescript: isOpenMember,
  tsx: isOpenMember,
  python: ({ name }) => !name.startsWith('_') || name.endsWith('__'),
  go: ({ name }) => /^\p{Lu}/u.test(name),
  java: saysPublic,
  'c-sharp': saysPublic,
  rust: ({ modifiers }) => /^pub\s/.test(modifiers),
  cpp: ({ modifiers, isMember }) => isMember || !/\bstatic\b/.test(modifiers),
  php: () => true,
  ruby: () => true,
};

interface Declaration extends Omit<CodeSymbol, 'kind'> {
  readonly kind: (typeof declarationKinds)[number];
}

const keyOf = ({ start, end }: Span): string => `${start} ${end}`;
const outermostFirst = (left: Span, right: Span): number => left.start - right.start || right.end - left.end;

export function factsOf(
  grammar: Grammar,
  text: string,
  matches: readonly Captures[],
  isBroken: boolean,
): Facts {
  const all = (name: keyof Captures): Span[] =>
    matches.flatMap(match => match[name] ?? []).sort(outermostFirst);
  const comments = all('comment');
  const documentation = new Set(comments.map(keyOf));
  return {
    symbols: symbolsOf(grammar, text, matches, all),
    imports: all('import').map(span => ({
      module: text.slice(span.start, span.end).replace(/^["'`<]|["'`>]$/g, ''),
      span,
    })),
    comments,
    strings: all('string').filter(span => !documentation.has(keyOf(span))),
    loops: all('loop'),
    isBroken,
  };
}

function symbolsOf(
  grammar: Grammar,
  text: string,
  matches: readonly Captures[],
  all: (name: keyof Captures) => Span[],
): CodeSymbol[] {
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const marked = new Set(all('public').map(keyOf));
  const exports = new Map(all('export').map(span => [textOf(span), span]));
  const local = all('local');

  const found: Declaration[] = [];
  const open: { readonly declaration: Declaration; isHiding: boolean }[] = [];
  for (const { match, kind, span } of inOrder(matches)) {
    while ((open.at(-1)?.declaration.span.end ?? Infinity) <= span.start) open.pop();
    const holder = open.at(-1);
    if (kind === 'hide' || kind === 'show') {
      if (holder) holder.isHiding = kind === 'hide';
      continue;
    }
    const { name: nameSpan, body, owner } = match;
    if (!nameSpan) continue;
    const parent = holder?.declaration;
    const own = textOf(nameSpan).replace(/^["'`]|["'`]$/g, '');
    const declared = { name: own, modifiers: text.slice(span.start, nameSpan.start), isMember: !!parent };
    const isPublic =
      (marked.has(keyOf(span)) || isPublicIn[grammar](declared) || (!parent && exports.has(own))) &&
      notPrivate(declared);
    const isReachable =
      (!parent || (parent.exported && parent.kind !== 'function' && !holder.isHiding)) &&
      !local.some(({ start, end }) => start <= span.start && span.end <= end);
    const prefix = owner ? textOf(owner) : parent?.name;
    const declaration = {
      name: prefix === undefined || kind === 'test' ? own : `${prefix}.${own}`,
      kind,
      span,
      nameSpan,
      signature: { start: span.start, end: body?.start ?? span.end },
      exported: kind !== 'test' && isReachable && (isPublic || kind === 'scope'),
    };
    found.push(declaration);
    open.push({ declaration, isHiding: false });
  }

  // A name that is exported and not declared here comes from another module.
  for (const { name } of found) exports.delete(name);
  const passedOn = [...exports].map(([name, span]): CodeSymbol => ({
    name,
    kind: 'value',
    span,
    nameSpan: span,
    signature: span,
    exported: true,
  }));
  return [...found.filter((each): each is CodeSymbol => each.kind !== 'scope'), ...passedOn].sort(
    (left, right) => outermostFirst(left.span, right.span),
  );
}

interface Captured {
  readonly match: Captures;
  readonly kind: Declaration['kind'] | 'hide' | 'show';
  readonly span: Span;
}

/** Two patterns can match one declaration. The earlier kind wins, and then the shorter signature. */
function inOrder(matches: readonly Captures[]): Captured[] {
  const bySpan = new Map<string, Captured>();
  for (const kind of [...declarationKinds, 'hide', 'show'] as const) {
    for (const match of matches) {
      const span = match[kind];
      if (!span) continue;
      const key = keyOf(span);
      const known = bySpan.get(key);
      const isShorter = (match.body?.start ?? Infinity) < (known?.match.body?.start ?? Infinity);
      if (!known || (known.kind === kind && isShorter)) bySpan.set(key, { match, kind, span });
    }
  }
  return [...bySpan.values()].sort((left, right) => outermostFirst(left.span, right.span));
}
