import { groupBy } from '../base/collections';

import { squeeze } from './code-lines';
import { type Declaration, fullName } from './declarations';
import type { ChangedLine } from './edit';
import { type Definition, headerOf } from './references';
import { type SourceFile, numbersIn } from './source-file';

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
  | 'override'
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
  const [before, after] = [
    groupBy(old?.declarations() ?? [], keyOf),
    groupBy(now?.declarations() ?? [], keyOf),
  ];
  const known = new Set(old?.declarations().map(fullName));
  const contracts: ChangedContract[] = [];
  for (const [key, touched] of groupBy([...added.keys(), ...removed.keys()], keyOf)) {
    // Of overloads, the ones that the change touches are compared.
    const pick = (all: Declaration[] | undefined): Declaration | undefined =>
      all?.find(each => touched.includes(each)) ?? all?.at(-1);
    const [was, is] = [pick(before.get(key)), pick(after.get(key))];
    if (old && was && !is) {
      const subject = { file: old, declaration: was };
      contracts.push({ change: 'removed', subject, usedAs: [subject], hints: [] });
    } else if (is && now && !was) {
      contracts.push(...newMember({ file: now, declaration: is }, known));
    } else if (old && was && now && is) {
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
  // Most of a long value is as it was, and its hints tell whom the rest concerns.
  if (declaration.kind === 'value') return declaration.last - declaration.first < 15 ? 'value' : 'body';
  const [before, after] = [signatureOf(was), signatureOf(is)];
  const differs = (pattern: RegExp, left: string, right: string): boolean =>
    pattern.test(left) !== pattern.test(right);
  if (differs(/\basync\b|\b(?:Promise|Task|\w*Future)</, before, after)) return 'async';
  if (before !== after && !onlyAddsOptions(before, after)) return 'signature';
  if (declaration.kind === 'type') return 'member';
  // In Rust and Ruby the last expression is the result.
  const hasTail = /\.(?:rs|rb)$/.test(file.path) || declaration.last - declaration.signatureEnd < 2;
  const isResult = ({ code, number }: ChangedLine): boolean =>
    returning.test(file.slice('bare', file.statementAt(number).first, number)) ||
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

const hasParent =
  /\b(?:class\s+\w+\s*(?:\((?!ABC|Protocol)\w|:\s*\w|<\s)|implements\s|class\s.*\sextends\s|impl\b.*\sfor\s)/;

/** Code that goes through an enum's members, or builds a type, knows nothing of a new one. A parent may have rules for it. */
function newMember(subject: Definition, known: ReadonlySet<string>): ChangedContract[] {
  const { file, declaration } = subject;
  const { owner, kind, line, name } = declaration;
  const type = file.holders(line).findLast(each => each.kind === 'type' && each.name === owner);
  const isCapitalised = (word: string): boolean => /^[A-Z]/.test(word);
  const header = headerOf(subject);
  if (kind === 'function' && hasParent.test(header))
    return [{ change: 'override', subject, usedAs: [], hints: [] }];
  // Constants that stand together and begin alike serve as an enum. The longest shared beginning names it.
  const { first, last } = type ? file.around(line, 60, 60, type) : file.around(line, 12, 12);
  const neighbours = [...new Set(numbersIn({ first, last }).flatMap(each => file.holders(each)))].filter(
    each => known.has(fullName(each)),
  );
  const prefix = [...name.matchAll(/(?<=_)[A-Za-z]|(?<=[a-z])[A-Z]/g)]
    .map(({ index }) => name.slice(0, index))
    .filter((_, index, all) => 3 * (index + 1) > all.length)
    .findLast(start => neighbours.filter(each => each.name.startsWith(start)).length > 1);
  const isSibling = (each: Declaration): boolean =>
    /enum/i.test(header) ||
    (owner === undefined && prefix !== undefined && each.name.startsWith(prefix)) ||
    (owner !== undefined && /^[A-Z\d_]+$/.test(name + each.name));
  const siblings = neighbours
    .filter(each => each.kind === 'value' && each.owner === owner)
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
