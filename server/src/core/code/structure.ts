import { groupBy } from '../base/collections';
import type { Span } from '../base/span';
import type { CodeSymbol } from '../model/facts';
import { squeeze } from './code-lines';
import type { ChangedLine, Side } from './edit';
import { isTestPath, languageOf } from './languages';
import { dependenciesIn } from './manifests';

/** `code_changed` and `test_changed` are what `code_without_test` is worked out from, across files. */
export interface StructuralChange {
  readonly kind:
    | 'public_signature'
    | 'public_removed'
    | 'public_moved'
    | 'public_added'
    | 'new_import'
    | 'new_dependency'
    | 'test_removed'
    | 'loop_changed'
    | 'code_changed'
    | 'test_changed';
  /** Of the symbol, module or package. */
  readonly name: string | undefined;
  /** In the file as it is now. */
  readonly line: number;
}

export interface ChangedFunction {
  readonly name: string;
  readonly status: 'added' | 'modified' | 'removed';
  readonly line: number;
}

const symbolsOf = ({ facts }: Side): readonly CodeSymbol[] => facts?.symbols ?? [];
const lineOf = ({ positions }: Side, { start }: Span): number => positions.positionAt(start).line;

function firstChangeIn(side: Side, { start, end }: Span): ChangedLine | undefined {
  const last = side.positions.positionAt(end).line;
  for (let line = side.positions.positionAt(start).line; line <= last; line++)
    if (side.changed.has(line)) return side.changed.get(line);
  return undefined;
}

/** A syntax error can hide a symbol from the parser, so one counts as new or gone only if its name's line is. */
function onlyIn(side: Side, other: Side, test: (symbol: CodeSymbol) => boolean): [CodeSymbol, ChangedLine][] {
  const names = new Set(symbolsOf(other).map(({ name }) => name));
  return symbolsOf(side).flatMap(symbol => {
    const line = test(symbol) && !names.has(symbol.name) && firstChangeIn(side, symbol.nameSpan);
    return line ? [[symbol, line]] : [];
  });
}

export function structureOf(old: Side, now: Side): StructuralChange[] {
  if (old.changed.size + now.changed.size === 0) return [];
  const noted = (kind: StructuralChange['kind'], found: [CodeSymbol, ChangedLine][]): StructuralChange[] =>
    found.map(([{ name }, { line }]) => ({ kind, name, line }));
  const isExported = ({ exported }: CodeSymbol): boolean => exported;
  const isTest = ({ kind }: CodeSymbol): boolean => kind === 'test';
  const isTestGone = now.path === '' && !old.facts && isTestPath(old.path) && languageOf(old.path).isProgram;
  return [
    ...noted('public_removed', onlyIn(old, now, isExported)),
    ...alteredExports(old, now),
    ...noted('public_added', onlyIn(now, old, isExported)),
    ...noted('test_removed', onlyIn(old, now, isTest)),
    ...(isTestGone ? [{ kind: 'test_removed', name: undefined, line: 1 } as const] : []),
    ...newNames('new_import', old, now, ({ facts }) => facts?.imports ?? []),
    ...newNames('new_dependency', old, now, ({ path, code }) => dependenciesIn(path, code)),
    ...changedLoop(now),
    // A deleted file leaves nothing to test.
    ...(now.path === '' ? [] : codeOrTests([now, old])),
  ];
}

/** Symbols that both sides have. Overloads share a name, and each old one must still be there. */
function alteredExports(old: Side, now: Side): StructuralChange[] {
  const current = groupBy(symbolsOf(now), ({ name }) => name);
  const signatureOf = ({ code }: Side, { signature }: CodeSymbol): string =>
    squeeze(code.slice(signature.start, signature.end)).replace(/,(?=[)>\]}])|(?:[;,]|\bend)$/g, '');
  return symbolsOf(old).flatMap((symbol): StructuralChange[] => {
    const { name, exported, signature } = symbol;
    const namesakes = (exported && current.get(name)) || [];
    const [first] = namesakes;
    if (!first) return [];
    if (!namesakes.some(each => each.exported)) {
      const isCertain = !now.facts?.isBroken || firstChangeIn(old, signature);
      return isCertain ? [{ kind: 'public_removed', name, line: lineOf(now, first.nameSpan) }] : [];
    }
    const changed =
      namesakes.map(each => firstChangeIn(now, each.signature)).find(Boolean) ??
      firstChangeIn(old, signature);
    return changed && !namesakes.some(each => signatureOf(now, each) === signatureOf(old, symbol))
      ? [{ kind: 'public_signature', name, line: changed.line }]
      : [];
  });
}

function newNames(
  kind: StructuralChange['kind'],
  old: Side,
  now: Side,
  list: (side: Side) => readonly { readonly module: string; readonly span: Span }[],
): StructuralChange[] {
  const known = new Set(list(old).map(({ module }) => module));
  return list(now)
    .filter(({ module, span }) => !known.has(module) && firstChangeIn(now, span))
    .map(({ module, span }) => ({ kind, name: module, line: lineOf(now, span) }));
}

/** The first added line that a loop repeats, with the function that holds it. */
function changedLoop(side: Side): StructuralChange[] {
  let searched = 0;
  for (const loop of side.facts?.loops ?? []) {
    if (loop.start < searched) continue;
    searched = loop.end;
    const changed = firstChangeIn(side, loop);
    if (!changed) continue;
    const holding = symbolsOf(side).filter(({ span }) => span.start <= loop.start && loop.end <= span.end);
    if (holding.some(({ kind }) => kind === 'test')) continue;
    const name = holding.findLast(({ kind }) => kind === 'function')?.name;
    return [{ kind: 'loop_changed', name, line: changed.line }];
  }
  return [];
}

/** Each changed line, with the symbols that hold it, outermost first. */
function* holders(side: Side): Generator<[ChangedLine, readonly CodeSymbol[]]> {
  const symbols = symbolsOf(side);
  let [open, next] = [[] as CodeSymbol[], 0];
  for (const changed of side.changed.values()) {
    const { start, end } = side.positions.spanOfLine(changed.number);
    while ((symbols[next]?.span.start ?? Infinity) <= end) open.push(symbols[next++] as CodeSymbol);
    open = open.filter(({ span }) => span.end > start);
    yield [changed, open];
  }
}

function codeOrTests(sides: readonly Side[]): StructuralChange[] {
  const found = new Map<StructuralChange['kind'], StructuralChange>();
  for (const side of sides) {
    const isTestFile = isTestPath(side.path);
    if (!isTestFile && !languageOf(side.path).isProgram) continue;
    for (const [{ line }, symbols] of holders(side)) {
      const kind = isTestFile || symbols.some(each => each.kind === 'test') ? 'test_changed' : 'code_changed';
      // A function says more than the import above it.
      const name = symbols.findLast(each => each.kind === 'function')?.name;
      if (!found.has(kind) || (name && !found.get(kind)?.name)) found.set(kind, { kind, name, line });
    }
  }
  return [...found.values()];
}

export function changedFunctions(old: Side, now: Side): ChangedFunction[] {
  const found = new Map<string, ChangedFunction>();
  for (const [side, other, alone] of [
    [now, old, 'added'],
    [old, now, 'removed'],
  ] as const) {
    const own = new Set(onlyIn(side, other, () => true).map(([{ name }]) => name));
    for (const [{ line }, symbols] of holders(side)) {
      const name = symbols.findLast(({ kind }) => kind === 'function' || kind === 'test')?.name;
      if (name !== undefined && !found.has(name))
        found.set(name, { name, status: own.has(name) ? alone : 'modified', line });
    }
  }
  return [...found.values()].sort((left, right) => left.line - right.line);
}
