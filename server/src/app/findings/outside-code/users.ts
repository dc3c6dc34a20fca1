import type { ChangedContract, EditedFile } from '../../../core/code/contracts';
import { changedContracts } from '../../../core/code/contracts';
import { fullName } from '../../../core/code/declarations';
import { onOneLine } from '../../../core/code/excerpts';
import { contractChanges, weighUses } from '../../../core/code/impact';
import { isTestPath } from '../../../core/code/languages';
import { type Definition, Link, type Reference, inherits } from '../../../core/code/references';
import { fewestLinesOfUse, linesOfDefinition, linesOfUse } from '../../../core/code/telling-lines';
import type { Linked } from '../../workspace/code-search';
import { type Survey, placeOf, secondHand } from './survey';

export interface WeighedContract extends ChangedContract {
  readonly weight: number;
  readonly heading: string;
}

const mostUsers = 30;
const usersInFull = 4;

export function contractsOf(files: readonly EditedFile[]): WeighedContract[] {
  const declared = new Set(files.flatMap(({ now }) => now?.declarations().map(fullName) ?? []));
  return files.flatMap(changedContracts).map(contract => {
    const { change, subject, usedAs } = contract;
    const { declaration, file } = subject;
    const { weight, says } = contractChanges[change];
    const hasMoved = change === 'removed' && declared.has(fullName(declaration));
    const place =
      change === 'removed' ? `${fullName(declaration)} (${onOneLine(file.path)})` : placeOf(subject);
    const users = usedAs.includes(subject) ? 'Its users' : 'The users of its type';
    return {
      ...contract,
      weight: weight * (hasMoved ? 0.4 : 1) * (declaration.exported ? 1 : 0.9),
      heading: `${place} ${hasMoved ? 'has moved' : says}. ${users}:`,
    };
  });
}

/** Gives the users that hand the change on to their own. */
export async function addUsers(
  survey: Survey,
  contract: WeighedContract,
  mostFiles: number,
): Promise<WeighedContract[]> {
  const { subject, heading, hints, change } = contract;
  const { declaration: own, file: home } = subject;
  const isOwn = ({ file, line }: Reference): boolean =>
    change !== 'removed' && file.path === home.path && own.first <= line && line <= own.last;
  const users: Linked<Reference>[] = [];
  for (const definition of contract.usedAs) {
    const { references, unread } = await survey.search.referencesTo(definition, mostFiles, hints);
    users.push(...references.filter(({ found }) => !isOwn(found)).slice(0, 200));
    if (unread > 0 || users.length > mostUsers) survey.unfinished.add(placeOf(subject));
  }
  const weighed = weighUses(users, contract, ({ file, line }) => survey.isShown(file, line));
  for (const [rank, { found, link, weight }] of weighed.slice(0, mostUsers).entries()) {
    const lines = (rank < usersInFull ? linesOfUse : fewestLinesOfUse)(found.file, found.line, hints);
    survey.add(found, { ...lines, heading, weight: contract.weight * weight }, link);
  }
  return users.flatMap(({ found, link }) => (link === Link.namesake ? [] : handedOn(contract, found)));
}

/** A wrapper passes on what it gets, and so may any function beside the changed one. */
function handedOn(contract: WeighedContract, { file, line }: Reference): WeighedContract[] {
  const holder = file.enclosing(line);
  if (!holder || holder.kind === 'type' || holder.kind === 'test' || isTestPath(file.path)) return [];
  const statement = file.slice('bare', file.statementAt(line).first, line);
  const isWrapper = holder.kind === 'value' || /\breturn\b/.test(statement) || holder.last - holder.first < 4;
  if (!isWrapper && file.path !== contract.subject.file.path) return [];
  const subject = { file, declaration: holder };
  const heading = `${placeOf(subject)} uses ${fullName(contract.subject.declaration)}. Its users:`;
  const weight = contract.weight * secondHand * (isWrapper ? 1 : secondHand);
  return [{ ...contract, subject, usedAs: [subject], weight, heading }];
}

/** What must agree with it: a method that it overrides or that overrides it, or the same constant elsewhere. */
export async function addCounterparts(
  survey: Survey,
  { subject, weight, change }: WeighedContract,
): Promise<void> {
  const { file: home, declaration: own } = subject;
  const isConstant = change === 'value' && /^[A-Z\d]+_[A-Z\d_]+$/.test(own.name);
  if (!isConstant && (own.kind !== 'function' || own.owner === undefined)) return;
  const agrees = (other: Definition): boolean =>
    isConstant ? other.file.path !== home.path : inherits(other, subject) || inherits(subject, other);
  const others = (await survey.search.declarations(own.name, isConstant ? undefined : home, 4))
    .filter(({ file, declaration }) => !isTestPath(file.path) && !survey.isShown(file, declaration.line))
    .filter(agrees);
  const heading = `${placeOf(subject)} is also declared in:`;
  for (const [rank, other] of others.entries()) {
    const lead = { ...linesOfDefinition(other), heading, weight: weight * 0.7 * 0.8 ** rank };
    survey.add({ file: other.file, line: other.declaration.line }, lead);
  }
}
