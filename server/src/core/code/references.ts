import { posix } from 'node:path';
import { literally } from '../base/wording';
import { type Declaration, wordPattern } from './declarations';
import { familyOf, moduleNameOf } from './imports';
import type { SourceFile } from './source-file';

/** A declaration, with the file that it is in. */
export interface Definition {
  readonly file: SourceFile;
  readonly declaration: Declaration;
}

/** One place where a name is written in code. */
export interface Reference {
  readonly file: SourceFile;
  readonly name: string;
  readonly offset: number;
  readonly line: number;
  /** The word before its dot, arrow or double colon. It is "" after a longer expression. */
  readonly receiver: string | undefined;
  readonly isCall: boolean;
}

/** How sure it is that a reference means a definition. No types are worked out, so names and imports decide. */
export const Link = { none: 0, namesake: 1, likely: 2, sure: 3 } as const;
export type Link = (typeof Link)[keyof typeof Link];

const access = /(?:([\w$@]+)(?:\(\))?|[^\s.])\s*(?:[?!&]?\.|\??->|::|\\)\s*\$?$/;

function referenceAt(file: SourceFile, name: string, offset: number): Reference {
  const before = file.bare.slice(Math.max(offset - 80, 0), offset);
  // In these languages an arrow begins a lambda's body or a return type.
  const isArrow = /->\s+$/.test(before) && !/^(?:php|cpp)$/.test(familyOf(file.path) ?? '');
  const found = isArrow || !/[.>:\\]\s*\$?$/.test(before) ? null : access.exec(before);
  return {
    file,
    name,
    offset,
    line: file.lineAt(offset),
    receiver:
      before.endsWith('@') && file.path.endsWith('.rb') ? 'self' : found ? (found[1] ?? '') : undefined,
    isCall: /^\s*(?:(?:::)?<[^()\n]*>|\?\.|!)?\(/.test(
      file.bare.slice(offset + name.length, offset + name.length + 80),
    ),
  };
}

function isUse(file: SourceFile, offset: number): boolean {
  const isVariable = file.bare[offset - 1] === '$' && !file.bare.endsWith('::$', offset);
  return (
    !isVariable &&
    !file.holders(file.lineAt(offset)).some(each => each.offset === offset) &&
    !file.imports().holds(offset)
  );
}

const mostInOneFile = 100;

/** The first places where a file uses these names. Comments, strings, imports and declarations do not count. */
export function referencesIn(file: SourceFile, names: readonly string[]): Reference[] {
  return [...file.bare.matchAll(wordPattern(names))]
    .filter(({ index }) => isUse(file, index))
    .slice(0, mostInOneFile)
    .map(({ 0: name, index }) => referenceAt(file, name, index));
}

/** Every name that these lines use. */
export function referencesOn(file: SourceFile, lines: Iterable<number>): Reference[] {
  const word = file.path.endsWith('.rb') ? /(?<!\w)[A-Za-z_]\w*[?!]?/g : /(?<!\w)[\p{L}_][\p{L}\d_]*/gu;
  return [...lines].flatMap(line => {
    const { start, end } = file.positions.spanOfLine(line);
    return [...file.bare.slice(start, end).matchAll(word)]
      .filter(({ index }) => isUse(file, start + index))
      .map(({ 0: name, index }) => referenceAt(file, name, start + index));
  });
}

/** Every standard library has these, so one means a project's own only where that is sure. */
const commonNames = new Set(
  `get set add put has map filter find push pop append remove delete insert update clear close open read write
  run call apply next keys values items entries length len size count name value key id type data error err new
  string str tostring to_string equals hashcode clone copy format join split replace contains includes
  start stop init log info debug warn test match parse send then catch list path text message result status
  lock unlock wait done default from into iter first last index sort each is_empty isempty context config`.split(
    /\s+/,
  ),
);

const isCommonName = (name: string): boolean => name.length < 3 || commonNames.has(name.toLowerCase());

export const isCompound = (name: string): boolean => /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]/.test(name);

/** How many arguments or parameters follow the name at `offset`. */
export function arityAt({ bare }: SourceFile, offset: number): number {
  const text = bare.slice(offset, offset + 2000);
  let [depth, commas, isEmpty] = [0, 0, true];
  for (const character of text.slice(text.indexOf('(')).replace(/<[\w\s,.?]*>/g, '')) {
    if (')]}'.includes(character) && --depth === 0) break;
    if (depth > 0 && character.trim() !== '') isEmpty = false;
    if ('([{'.includes(character)) depth++;
    if (character === ',' && depth === 1) commas++;
  }
  return isEmpty ? 0 : commas + 1;
}

const selves = new Set(['this', '$this', 'self', 'Self', 'cls', 'static', 'super', 'parent', 'base']);
/** Where a file sees nothing of another without importing it. */
const importing = new Set(['javascript', 'python', 'rust']);
/** Where a member is never used without a receiver. */
const explicitSelf = new Set([...importing, 'go', 'php']);
const mentions = ({ bare }: SourceFile, name: string): boolean => wordPattern([name]).test(bare);
const isBeside = (left: SourceFile, right: SourceFile): boolean =>
  posix.dirname(left.path) === posix.dirname(right.path);

export function linkOf(reference: Reference, definition: Definition): Link {
  const { file, declaration } = definition;
  const holder = file
    .holders(declaration.line)
    .findLast(each => each !== declaration && each.offset < declaration.offset);
  const isLocal = holder?.kind === 'test' || (holder?.kind === 'function' && declaration.kind === 'function');
  if (isLocal && holder.name === declaration.owner && reference.receiver === undefined) {
    const isInside = holder.first <= reference.line && reference.line <= holder.last;
    return reference.file.path === file.path && isInside ? Link.sure : Link.none;
  }
  const link =
    declaration.owner === undefined
      ? linkToTopLevel(reference, definition)
      : linkToMember(reference, definition);
  if (link === Link.sure) return link;
  if (isCommonName(declaration.name))
    return link === Link.likely && reference.isCall ? Link.namesake : Link.none;
  const isHidden = !declaration.exported && link === Link.namesake && !isBeside(reference.file, file);
  const isAnyField =
    link === Link.namesake && !!declaration.owner && !reference.isCall && !isCompound(declaration.name);
  return isHidden || (isAnyField && !file.path.endsWith('.rb')) ? Link.none : link;
}

/** Whether the file has a declaration of its own by that name. A prototype only repeats another's. */
function isShadowed({ file, name }: Reference, isMember: boolean): boolean {
  return file
    .declarations()
    .some(
      each =>
        each.name === name &&
        (each.owner !== undefined) === isMember &&
        !(each.kind === 'function' && file.slice('bare', each.last).trimEnd().endsWith(');')) &&
        !file.imports().holds(each.offset),
    );
}

function linkToTopLevel(reference: Reference, { file: home, declaration }: Definition): Link {
  const { file, name, receiver } = reference;
  const [family = '', imports] = [familyOf(file.path), file.imports()];
  const leadsHome = (word: string): boolean =>
    imports.sourcesOf(word).some(module => imports.leadsTo(module, home.path));
  if (receiver !== undefined) {
    if (receiver === '' || selves.has(receiver)) return Link.none;
    if (receiver === moduleNameOf(home.path) || (family === 'javascript' && leadsHome(receiver)))
      return Link.sure;
    const isPath = /(?:::|\\)$/.test(file.bare.slice(reference.offset - 2, reference.offset));
    // The receiver may be a namespace, or another name for the module.
    const isModule = isPath || imports.sourcesOf(receiver).length > 0 || /^[A-Z]/.test(receiver);
    if (family === 'go')
      return imports.reaches(home.path) && !isBeside(file, home) ? Link.namesake : Link.none;
    return !isModule ? Link.none : imports.reaches(home.path) ? Link.likely : Link.namesake;
  }
  if (file.path === home.path) return Link.sure;
  if (isShadowed(reference, false)) return Link.none;
  if (family === 'go') return isBeside(file, home) ? Link.sure : Link.none;
  if (leadsHome(name)) return Link.sure;
  const sources = imports.sourcesOf(name);
  if (importing.has(family)) {
    // It may come through an index file, an alias or a wildcard.
    if (sources.length > 0) return Link.namesake;
    return imports.isEmpty || /import \*|::\*/.test(file.bare) ? Link.namesake : Link.none;
  }
  if (family === 'cpp' && !declaration.exported) return Link.none;
  if (sources.length > 0) return Link.none;
  return imports.reaches(home.path) ? Link.sure : isBeside(file, home) ? Link.likely : Link.namesake;
}

function linkToMember(reference: Reference, { file: home, declaration }: Definition): Link {
  const { file, name, receiver, offset } = reference;
  const [owner = '', family = ''] = [declaration.owner, familyOf(file.path)];
  const isHome = file.path === home.path;
  const knowsOwner = isHome || mentions(file, owner);
  if (receiver === undefined && declaration.kind === 'value') {
    // A field that is named where its type is built or taken apart, or an enum's member in a switch.
    const isKey = /^\s*[:=](?![:=])/.test(file.bare.slice(offset + name.length, offset + name.length + 4));
    if (isKey && !isHome)
      return knowsOwner ? Link.likely : /^[A-Z_]+$/.test(name) ? Link.namesake : Link.none;
  }
  if (receiver === undefined && explicitSelf.has(family)) return Link.none;
  if (receiver === undefined || selves.has(receiver)) {
    const inside = file.holders(reference.line);
    if (inside.some(each => each.owner === owner || (each.kind === 'type' && each.name === owner)))
      return Link.sure;
    if (isShadowed(reference, true)) return Link.none;
    return knowsOwner ? Link.likely : receiver === undefined ? Link.none : Link.namesake;
  }
  if (family === 'go' && /^[a-z]/.test(owner) && !isBeside(file, home)) return Link.namesake;
  if (receiver !== '' && isInstanceOf(file, receiver, owner)) return Link.sure;
  // In Go and C#, a field may begin with a capital too.
  const isField = (): boolean =>
    family === 'go' ||
    file.declarations().some(each => each.kind === 'value' && each.name === receiver) ||
    (family === 'c-sharp' && file.bare.endsWith(`.${receiver}.`, offset));
  const isOtherType = /^[A-Z][a-z]/.test(receiver) && !isField();
  if (isOtherType || (family === 'go' && file.imports().reaches(`${receiver}/.go`) && !isHome))
    return Link.none;
  return knowsOwner || file.imports().reaches(home.path) ? Link.likely : Link.namesake;
}

/** Whether a variable is named after a type, or is declared or assigned beside its name. */
function isInstanceOf({ bare }: SourceFile, receiver: string, owner: string): boolean {
  const plain = (word: string): string => word.replace(/^m_|[_$@]/g, '').toLowerCase();
  // A "store" may be a MemoryStore, and a "userRepo" a UserRepository, which a "user" is not.
  const [, head = '', last = ''] = (/^(.*?)([A-Z]?[a-z\d]*)$/.exec(owner) ?? []).map(plain);
  const rest = plain(receiver).slice(plain(receiver).startsWith(head) ? head.length : 0);
  if (plain(receiver) === plain(owner) || (rest.length > 3 && last.startsWith(rest) && !isCommonName(rest)))
    return true;
  const [variable, type] = [`(?<![\\w$])${literally(receiver)}(?!\\w)`, `\\bI?${literally(owner)}\\b`];
  const typeFirst = `${type}(?:<[^\\n]{0,80}>)?[ \\t*&?]+${variable}`;
  const nameFirst = `${variable}[ \\t?!:=*&]+(?:new |mut |\\w+\\.|\\w+<)*(?:New)?${type.slice(2)}`;
  return new RegExp(`${typeFirst}|${nameFirst}`).test(bare);
}

/** What is written before the body of the type that holds a member. */
export function headerOf({ file, declaration: { owner = '', line } }: Definition): string {
  const type = file.holders(line).findLast(each => each.kind === 'type' && each.name === owner);
  if (type) return file.slice('bare', type.first, type.signatureEnd);
  const block = file.path.endsWith('.rs')
    ? file.bare.lastIndexOf('\nimpl', file.positions.spanOfLine(line).start)
    : -1;
  return block < 0 ? '' : file.slice('bare', file.lineAt(block + 1));
}

/** Whether one member's type names the other's as its parent. */
export function inherits(child: Definition, { declaration: { owner } }: Definition): boolean {
  return (
    owner !== undefined && owner !== child.declaration.owner && wordPattern([owner]).test(headerOf(child))
  );
}
