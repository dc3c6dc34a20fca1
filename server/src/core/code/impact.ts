import { squeeze } from './code-lines';
import { type ChangedContract, type ContractChange, type EditedFile } from './contracts';
import { wordPattern } from './declarations';
import { familyOf } from './imports';
import { isTestPath } from './languages';
import { type Definition, Link, type Reference, isCompound, referencesIn, referencesOn } from './references';
import { numbersIn } from './source-file';
import { assignedIn } from './telling-lines';

// A weight, from 0 to about 10, says how likely it is that some code shows a fault which the diff does not.

export const contractChanges: Readonly<
  Record<ContractChange, { readonly weight: number; readonly says: string }>
> = {
  removed: { weight: 10, says: 'is removed' },
  async: { weight: 10, says: 'changes whether it is asynchronous' },
  signature: { weight: 9, says: 'has a new signature' },
  value: { weight: 9, says: 'has a new value or type' },
  nullable: { weight: 9, says: 'changes what it returns' },
  throws: { weight: 8, says: 'changes how it fails' },
  returns: { weight: 8, says: 'changes what it returns' },
  documented: { weight: 8, says: 'changes what it promises' },
  variant: { weight: 7, says: 'is a new member' },
  override: { weight: 6, says: 'is new' },
  body: { weight: 5, says: 'has changed' },
  optional: { weight: 3, says: 'has a new optional parameter' },
  member: { weight: 3, says: 'has changed' },
};

export const heaviestFirst = (
  left: { readonly weight: number },
  right: { readonly weight: number },
): number => right.weight - left.weight;

export const linkWeights: Readonly<Record<Link, number>> = {
  [Link.none]: 0,
  [Link.namesake]: 0.6,
  [Link.likely]: 0.85,
  [Link.sure]: 1,
};

/** What a caller writes when it is ready for such a change. */
const readiness: Partial<Record<ContractChange, RegExp>> = {
  async: /\bawait\b|\.then\(/,
  nullable: /\b(?:null|nullptr|NULL|nil|None|undefined|unless)\b|[?&]\.|\?\?|\bif\s*\(?\s*(?:!|not\b)/,
};
const dispatching = /\b(?:switch|case|match|when)\b|=>|^\s*\S+\s*:\s/;

function suspicionOf({ file, line }: Reference, { change, hints, subject }: ChangedContract): number {
  const statement = file.statementAt(line, 3);
  const holder = file.enclosing(line);
  const { first, last } = file.around(line, 3, 20, holder);
  const isHinted = hints.length > 0 && wordPattern(hints).test(file.slice('code', first, last));
  if (change === 'variant') {
    const range = holder ?? { first, last };
    if (wordPattern([subject.declaration.name]).test(file.slice('bare', range.first, range.last))) return 0.2;
    return dispatching.test(file.slice('bare', line)) && isHinted ? 1.3 : isHinted ? 0.7 : 0.45;
  }
  const isReady = readiness[change]?.test(
    file.slice('bare', statement.first, statement.last + (change === 'async' ? 0 : 2)),
  );
  return (
    (isHinted ? 1.4 : 1) *
    (isReady ? 0.6 : 1) *
    (change === 'member' && holder?.kind !== 'function' ? 0.7 : 1)
  );
}

/** Weighs the users of one contract. A use that is written like an earlier one adds less, so the odd one comes early. */
export function weighUses<T extends { readonly found: Reference; readonly link: Link }>(
  uses: readonly T[],
  contract: ChangedContract,
  isInDiff: (reference: Reference) => boolean,
): (T & { readonly weight: number })[] {
  const counts = new Map<unknown, number>();
  const countOf = (key: unknown): number => counts.set(key, (counts.get(key) ?? -1) + 1).get(key) ?? 0;

  return uses
    .map(use => {
      const place = (isTestPath(use.found.file.path) ? 0.3 : 1) * (isInDiff(use.found) ? 0.4 : 1);
      return { ...use, weight: linkWeights[use.link] * place * suspicionOf(use.found, contract) };
    })
    .sort(heaviestFirst)
    .map(use => {
      const { file, line } = use.found;
      const shape = squeeze(file.slice('bare', line, line + 1).replace(/[A-Za-z_$][\w$.]*/g, 'x'));
      const [alike, beside] = [countOf(shape), countOf(file)];
      return { ...use, weight: use.weight * Math.max(0.8 ** alike, 0.5) * Math.max(0.95 ** beside, 0.7) };
    })
    .sort(heaviestFirst)
    .map((use, rank) => ({ ...use, weight: use.weight * Math.max(0.9 ** rank, 0.5) }));
}

export interface UsedName {
  readonly reference: Reference;
  readonly weight: number;
  /** Whether a changed line writes to it, which its other users may then notice. */
  readonly isAssigned: boolean;
}

/** A field with no comment, value or doubt about being there says no more than its name. */
export function weightOfDefinition({ file, declaration: { kind, first, last } }: Definition): number {
  const isBare = kind === 'value' && first === last && file.topOf(first, 1) === first;
  return isBare && !/[=?#(]|\/[/*]|\b(?:null|None|Option\w*)\b/.test(file.slice('text', first)) ? 0.4 : 1;
}

export function weightOfName({ isCall, name, receiver, file }: Reference): number {
  if (/^[A-Z][A-Z\d_]+$/.test(name)) return 0.9;
  if (isCall) return 1;
  const isImported = file.imports().sourcesOf(name).length > 0;
  if (receiver !== undefined) return file.path.endsWith('.rb') ? 1 : 0.6;
  if (/^[A-Z]/.test(name)) return 0.4;
  // Ruby calls without brackets.
  if (isImported || file.path.endsWith('.rb')) return 0.6;
  // Any other is most likely a local variable.
  const mayBeShared =
    isCompound(name) && !['javascript', 'python', 'php'].includes(familyOf(file.path) ?? '');
  return mayBeShared || file.topLevelNames().has(name) ? 0.55 : 0;
}

/** The first use of each name that now comes from another module. */
function reimported({ old, now, lines }: EditedFile): Reference[] {
  if (!old || !now) return [];
  const names = lines
    .filter(
      ({ action, number }) =>
        action === 'added' && now.imports().holds(now.positions.spanOfLine(number).end - 1),
    )
    .flatMap(({ code }) => code.match(/[\w$]+/g) ?? []);
  return [...new Set(names)].slice(0, 100).flatMap(name => {
    const [was, is] = [old, now].map(file => file.imports().sourcesOf(name).join());
    return was && is && was !== is ? referencesIn(now, [name]).slice(0, 1) : [];
  });
}

/** The names whose definitions bear on a file's changed lines, the heaviest use of each. */
export function usedNames({ old, now, lines }: EditedFile): UsedName[] {
  if (!now) return [];
  const numbers = (action: string): number[] =>
    lines.filter(each => each.action === action).map(({ number }) => number);
  const isCode = (line: number): boolean => now.holders(line).every(({ kind }) => kind !== 'test');
  const added = new Set(numbers('added').filter(isCode));
  const [fresh, gone] = [referencesOn(now, added), old ? referencesOn(old, numbers('removed')) : []];
  const [freshNames, goneNames] = [
    new Set(fresh.map(({ name }) => name)),
    new Set(gone.map(({ name }) => name)),
  ];

  // Unchanged lines count too, where they finish a changed statement or take what a changed line made.
  const near = new Map<number, number>();
  const note = (line: number, weight: number): unknown =>
    near.set(line, Math.max(near.get(line) ?? 0, weight));
  for (const { line, code } of lines.filter(({ line }) => isCode(line)).slice(0, 200)) {
    const holder = now.enclosing(line);
    if (holder?.kind !== 'function') continue;
    const made = assignedIn(code);
    for (const each of numbersIn(now.around(line, 4, 20, holder)))
      note(each, made.length > 0 && each > line && wordPattern(made).test(now.slice('bare', each)) ? 5 : 2.5);
    for (const each of numbersIn({ first: now.statementAt(line, 12).first, last: line - 1 }))
      if (/\([^()]*$/.test(now.slice('bare', each))) note(each, 6);
  }

  const isAssigned = ({ file, offset, name, receiver }: Reference): boolean =>
    receiver !== undefined &&
    /^\s*[-+*|]?=(?![=>])/.test(file.bare.slice(offset + name.length, offset + name.length + 5));
  const used = [
    ...reimported({ old, now, lines }).map(reference => ({ reference, weight: 7.5, isAssigned: false })),
    ...fresh.map(reference => ({
      reference,
      weight: goneNames.has(reference.name) ? 6 : 7.5,
      isAssigned: isAssigned(reference),
    })),
    ...gone
      .filter(({ name }) => !freshNames.has(name))
      .map(reference => ({ reference, weight: 4.5, isAssigned: isAssigned(reference) })),
    ...referencesOn(now, near.keys()).map(reference => ({
      reference,
      weight: near.get(reference.line) ?? 0,
      isAssigned: false,
    })),
  ];
  const heaviest = new Map<string, UsedName>();
  for (const each of used) {
    const { name, receiver } = each.reference;
    const [key, weight] = [`${receiver} ${name}`, each.weight * weightOfName(each.reference)];
    if (weight > (heaviest.get(key)?.weight ?? 0)) heaviest.set(key, { ...each, weight });
  }
  return [...heaviest.values()];
}
