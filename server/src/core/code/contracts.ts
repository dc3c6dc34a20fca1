import { groupBy } from '../base/collections';
import type { LineRange } from '../model/lookup';
import { squeeze } from './code-lines';
import { type Declaration, fullName } from './declarations';
import type { ChangedLine } from './edit';
import { type Definition, isCompound } from './references';
import type { SourceFile } from './source-file';

/** A file's two sides and the changed lines to go by. A side that does not exist is absent. */
export interface EditedFile {
  readonly old: SourceFile | undefined;
  readonly now: SourceFile | undefined;
  readonly lines: readonly ChangedLine[];
}

export type ContractChange =
  | 'removed'
  | 'async'
  | 'signature'
  | 'optional'
  | 'value'
  | 'nullable'
  | 'throws'
  | 'returns'
  | 'documented'
  | 'body'
  | 'variant'
  | 'member';

/** Something that other code may rely on, and that the change alters. */
export interface ChangedContract {
  readonly change: ContractChange;
  readonly subject: Definition;
  /** Those whose references show the effect. For a new member they are its type and its siblings. */
  readonly usedAs: readonly Definition[];
  /** Words that suggest that a user relies on what changed, such as a key that is gone. */
  readonly hints: readonly string[];
}

const wordsOf = (text: string): string[] => text.match(/[A-Za-z_]\w{2,}/g) ?? [];
const textOf = (lines: readonly ChangedLine[]): string => lines.map(({ code }) => code).join('\n');
const isWithin = ({ first, last }: LineRange, line: number): boolean => first <= line && line <= last;

export const throwing = /\b(?:throw|raise|panic|reject|bail|Err|Errorf|errors\.New)\b/;
const returning = /\b(?:return|yield|resolve)\b/;
const nothing = /\b(?:null|nullptr|NULL|nil|None|undefined|Optional)\b|\breturn\s*;?\s*$|\breturn -1\b/m;
const keywords = new Set(
  'return const let var new throw raise else for while try catch except await async this self not and def int true false null nil None err'.split(
    ' ',
  ),
);

/** Each changed line under the outermost function or value that holds it, or else its type. Decorators count. */
function byDeclaration(
  file: SourceFile | undefined,
  lines: readonly ChangedLine[],
): Map<Declaration, ChangedLine[]> {
  const held = lines.flatMap(line => {
    let number = line.number;
    while (file && number < line.number + 5 && /^\s*@\w+\S*(?:\(.*\))?\s*$/.test(file.slice('code', number)))
      number++;
    const holders = file?.holders(number) ?? [];
    if (holders.some(({ kind }) => kind === 'test')) return [];
    const outer = holders.find(({ kind }) => kind === 'function') ?? holders.at(-1);
    // One line may declare several members, and a function may declare others that it hands out.
    const beside = holders.filter(each => each.line === number || (each.kind === 'function' && !!outer));
    const isAttribute = (each: Declaration): boolean => each.kind === 'value' && each.line === number;
    return [
      ...new Set([
        ...(outer ? [outer] : []),
        ...beside.filter(each => each.kind !== 'value' || isAttribute(each)),
      ]),
    ].map(declaration => ({ declaration, line }));
  });
  return new Map(
    [...groupBy(held, ({ declaration }) => declaration)].map(([key, each]) => [
      key,
      each.map(({ line }) => line),
    ]),
  );
}

export function changedContracts({ old, now, lines }: EditedFile): ChangedContract[] {
  if (!old) return [];
  const [removed, added] = [
    byDeclaration(
      old,
      lines.filter(({ action }) => action === 'removed'),
    ),
    byDeclaration(
      now,
      lines.filter(({ action }) => action === 'added'),
    ),
  ];
  const keyOf = (each: Declaration): string => `${each.kind === 'type'} ${fullName(each)}`;
  const [before, after] = [groupBy(old.declarations(), keyOf), groupBy(now?.declarations() ?? [], keyOf)];
  const contracts: ChangedContract[] = [];
  for (const [key, touched] of groupBy([...added.keys(), ...removed.keys()], keyOf)) {
    // Of overloads, the ones that the change touches are compared.
    const pick = (all: Declaration[] | undefined): Declaration | undefined =>
      all?.find(each => touched.includes(each)) ?? all?.at(-1);
    const [was, is] = [pick(before.get(key)), pick(after.get(key))];
    if (was && (!is || !now)) {
      const subject = { file: old, declaration: was };
      contracts.push({ change: 'removed', subject, usedAs: [subject], hints: [] });
    } else if (is && now && !was) {
      contracts.push(...newMember({ file: now, declaration: is }, old));
    } else if (is && now && was) {
      const [from, to] = [
        { file: old, declaration: was },
        { file: now, declaration: is },
      ];
      contracts.push(altered(from, to, removed.get(was) ?? [], added.get(is) ?? []));
    }
  }
  return contracts;
}

function signatureOf({ file, declaration }: Definition): string {
  const text = file.slice('code', file.topOf(declaration.first, 5), declaration.signatureEnd);
  // The body may begin on the signature's line.
  return squeeze(text)
    .replace(/(?<=\)[^()]*)(?:\{[^]*|=>[^]*)$/, '')
    .replace(/,(?=\))/g, '');
}

/** Whether the new signature is the old one with optional parameters at its end. */
function onlyAddsOptions(was: string, is: string): boolean {
  const end = was.lastIndexOf(')');
  if (end < 0 || !is.startsWith(was.slice(0, end)) || !is.endsWith(was.slice(end))) return false;
  const added = is.slice(end, is.length - was.length + end);
  return (
    (added.startsWith(',') || was[end - 1] === '(') &&
    /^,?[^,]*(?:[=?*]|\.\.\.|:[^,]*=)/.test(added) &&
    !/^,?\w+ ?\*\w/.test(added)
  );
}

function altered(
  was: Definition,
  is: Definition,
  removed: readonly ChangedLine[],
  added: readonly ChangedLine[],
): ChangedContract {
  const { file, declaration } = is;
  const [gone, come] = [textOf(removed), textOf(added)];
  const kept = new Set(wordsOf(file.slice('code', declaration.first, declaration.last)));
  const keys =
    declaration.kind === 'value' ? [...`${gone}\n${come}`.matchAll(/\b(\w{3,60})['"]?\s*(?::|=>)/g)] : [];
  const hints = [...wordsOf(gone).filter(word => !kept.has(word)), ...keys.map(([, key = '']) => key)];
  return {
    change: kindOfChange(was, is, gone, come, added),
    subject: is,
    usedAs: [is],
    hints: [...new Set(hints)].filter(word => !keywords.has(word) && word !== declaration.name).slice(0, 20),
  };
}

function kindOfChange(
  was: Definition,
  is: Definition,
  gone: string,
  come: string,
  added: readonly ChangedLine[],
): ContractChange {
  const { file, declaration } = is;
  if (declaration.kind === 'value') return 'value';
  const [before, after] = [signatureOf(was), signatureOf(is)];
  const differs = (pattern: RegExp, left: string, right: string): boolean =>
    pattern.test(left) !== pattern.test(right);
  if (differs(/\basync\b|\b(?:Promise|Task|\w*Future)</, before, after)) return 'async';
  if (before !== after && !onlyAddsOptions(before, after)) return 'signature';
  if (declaration.kind === 'type') return 'member';
  // In Rust and Ruby the last expression is the result.
  const hasTail = /\.(?:rs|rb)$/.test(file.path) || declaration.last - declaration.signatureEnd < 2;
  const isResult = ({ code, number }: ChangedLine): boolean =>
    returning.test(file.slice('bare', statementAt(file, number).first, number)) ||
    (hasTail && number >= declaration.last - 2 && !code.trimEnd().endsWith(';'));
  const results = textOf(added.filter(isResult));
  const oldResults = gone
    .split('\n')
    .filter(line => returning.test(line))
    .join('\n');

  if (differs(nothing, oldResults, results) && !file.path.endsWith('.go')) return 'nullable';
  if (throwing.test(`${gone}\n${come}`)) return 'throws';
  if (results !== '' || oldResults !== '') return 'returns';
  if (commentOf(was) !== commentOf(is)) return 'documented';
  return before === after ? 'body' : 'optional';
}

/** What is written above a function, or at the start of its body. */
function commentOf({ file, declaration: { first, signatureEnd, last } }: Definition): string {
  let end = signatureEnd;
  while (end < last && file.path.endsWith('.py') && file.slice('code', end + 1).trim() === '') end++;
  return squeeze(
    `${file.slice('text', file.topOf(first, 30), first - 1)} ${file.slice('text', signatureEnd + 1, end)}`,
  );
}

/** Code that goes through an enum's members, or builds a type, knows nothing of a new one. */
function newMember(subject: Definition, old: SourceFile): ChangedContract[] {
  const { file, declaration } = subject;
  const { owner, kind, line, name } = declaration;
  const known = new Set(old.declarations().map(fullName));
  const type = file.declarations().find(each => each.kind === 'type' && each.name === owner);
  const isCapitalised = (word: string): boolean => /^[A-Z]/.test(word);
  const header = type ? file.slice('bare', type.first, type.signatureEnd) : '';
  // Constants that stand together and begin alike serve as an enum. The longest shared beginning names it.
  const neighbours = file
    .declarations()
    .filter(each => known.has(fullName(each)) && Math.abs(each.line - line) <= 12);
  const prefix = [...name.matchAll(/(?<=_)[A-Za-z]|(?<=[a-z])[A-Z]/g)]
    .map(({ index }) => name.slice(0, index))
    .findLast(start => neighbours.filter(each => each.name.startsWith(start)).length > 1);
  const isSibling = (each: Declaration): boolean =>
    /enum/i.test(header) ||
    (owner === undefined &&
      prefix !== undefined &&
      each.name.startsWith(prefix) &&
      neighbours.includes(each)) ||
    (owner !== undefined && /^[A-Z\d_]+$/.test(name + each.name));
  const siblings = file
    .declarations()
    .filter(each => each.kind === 'value' && each.owner === owner && known.has(fullName(each)))
    .filter(each => kind === 'value' && isCapitalised(each.name) === isCapitalised(name) && isSibling(each))
    .sort((left, right) => Math.abs(left.line - line) - Math.abs(right.line - line));
  const isAbstract = /\b(?:interface|trait|abstract|ABC|Protocol)\b/.test(header);
  const types = type && known.has(fullName(type)) && (kind === 'value' || isAbstract) ? [type] : [];
  const usedAs = [...siblings.slice(0, 3), ...types].map(each => ({ file, declaration: each }));
  const hints = siblings.slice(0, 20).map(each => each.name);
  return usedAs.length > 0
    ? [{ change: siblings.length > 0 ? 'variant' : 'member', subject, usedAs, hints }]
    : [];
}

/** The lines of the statement that a line is in, as far as brackets and operators tell. */
export function statementAt(file: SourceFile, line: number, most = 6): LineRange {
  const depthOf = (number: number): number => {
    const text = file.slice('bare', number);
    const opened = text.match(/[([]|(?<=(?:return|[=(,:])\s*)\{(?=\s*$)/g)?.length ?? 0;
    return opened - (text.match(/[)\]]/g)?.length ?? 0);
  };
  const goesOn = (number: number): boolean =>
    /(?:[(,[=+&|.\\?]|(?:return|[=(,])\s*\{)\s*$/.test(file.slice('bare', number)) ||
    /^\s*(?:\??\.|->|[?:]\s|&&|\|\|)/.test(file.slice('bare', number + 1));
  let [first, last] = [line, line];
  while (line - first < most && first > 1 && goesOn(first - 1)) first--;
  for (let depth = depthOf(line); last - line < most && last < file.lineCount && (depth > 0 || goesOn(last));)
    depth += depthOf(++last);
  return { first, last };
}

/**
 * Strings, keys and error types that the change takes out of a file, each with the line where it was. Other code
 * may still spell them, and no compiler would say so.
 */
export function lostWords({ old, now, lines }: EditedFile): Map<string, number> {
  const lost = new Map<string, number>();
  if (!old || !now) return lost;
  const isCode = old.facts !== undefined;
  for (const { code, line, number } of lines.filter(({ action }) => action === 'removed')) {
    if (old.imports().holds(old.positions.spanOfLine(number).end - 1)) continue;
    const strings = [...code.matchAll(/(["'`])([\w/][\w./:\- ]{2,58}\w)\1|(?<![:\w]):(\w{4,})/g)];
    const keys = [...code.matchAll(/\b(\w{4,60})\s*(?::(?!:)|=(?!=))/g)];
    for (const word of [
      ...strings.map(([, , text, symbol]) => text ?? symbol ?? ''),
      ...keys.flatMap(({ 1: key = '', 0: text }) =>
        (isCode && text.endsWith('=')) || !isCompound(key) ? [] : key,
      ),
    ])
      if (!now.code.includes(word)) lost.set(word, line);
    const thrown = /\b(?:throw|raise)\s+(?:new\s+)?[\w.\\:]*?(\w+(?:Error|Exception))\b|\b(Err[A-Z]\w+)/.exec(
      code,
    );
    const [type, holder] = [thrown?.[1] ?? thrown?.[2], now.enclosing(line)];
    if (
      type &&
      holder &&
      isWithin(holder, line) &&
      !now.slice('code', holder.first, holder.last).includes(type)
    )
      lost.set(type, line);
  }
  return lost;
}
