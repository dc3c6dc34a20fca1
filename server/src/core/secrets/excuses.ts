import { groupBy } from '../base/collections';
import type { Allowlists } from './allowlists';
import type { LocatedSecret } from './locate';

/** Why a secret may be harmless. The base's word settles that, and the change's own only asks a person. */
interface Excuse {
  readonly by: 'base' | 'change';
  readonly reason: string;
}

export interface Allowances {
  readonly allowlists: Allowlists;
  /** The values in this file that a fingerprint stands for, each with the file that lists it. */
  readonly ignored: ReadonlyMap<string, string>;
}

export interface FileSecrets {
  readonly path: string;
  /** The same, unless the change renames the file. */
  readonly oldPath: string;
  readonly before: readonly LocatedSecret[];
  readonly after: readonly LocatedSecret[];
  readonly isOnChangedLine: (secret: LocatedSecret) => boolean;
}

export interface AddedSecret {
  readonly secret: LocatedSecret;
  readonly excuse: Excuse | undefined;
}

/**
 * The secrets that a change adds to a file. What the base says of a line, by a marker or a fingerprint, it says
 * of the value that it had there, so no other value can take over that place.
 */
export function addedSecrets(file: FileSecrets, base: Allowances, own: Allowances): AddedSecret[] {
  const { path, oldPath, before, after } = file;
  const oldValues = new Set(before.map(({ value }) => value));
  const isAdded = (secret: LocatedSecret): boolean =>
    file.isOnChangedLine(secret) ||
    // A new name can make a value a secret, as `.env` does, or take it out of an allowed folder.
    (path !== oldPath &&
      (!oldValues.has(secret.value) ||
        (base.allowlists.allowing(oldPath, secret) !== undefined &&
          base.allowlists.allowing(path, secret) === undefined)));

  const commentOn = (at: string, secret: LocatedSecret): string | undefined =>
    secret.marker === undefined ? base.allowlists.allowing(at, secret) : `"${secret.marker}"`;
  // Each of the base's markers covers one copy of its value, and those on untouched lines are taken.
  const copies = groupBy(before, ({ value }) => value);
  const takesMarker = (secret: LocatedSecret): boolean => {
    const rest = copies.get(secret.value) ?? [];
    while (rest.length > 0) if (commentOn(oldPath, rest.pop() as LocatedSecret) !== undefined) return true;
    return false;
  };
  const added = new Set(after.filter(isAdded));
  const addedValues = new Set([...added].map(({ value }) => value));
  for (const secret of after)
    if (!added.has(secret) && addedValues.has(secret.value) && commentOn(path, secret) !== undefined)
      takesMarker(secret);

  const excuseFor = (secret: LocatedSecret): Excuse | undefined => {
    const allowing = (at: string): string | undefined =>
      base.allowlists.allowing(at, secret, { uncommented: true });
    const list = allowing(path);
    if (list !== undefined)
      return path === oldPath || oldValues.has(secret.value) || allowing(oldPath) !== undefined
        ? { by: 'base', reason: `The base's ${list} allows it.` }
        : { by: 'change', reason: `This change moves its file to where ${list} allows it.` };
    const ignoring = base.ignored.get(secret.value);
    if (ignoring !== undefined) return { by: 'base', reason: `The base's ${ignoring} lists it.` };

    const comment = commentOn(path, secret);
    if (comment !== undefined) {
      const marker = secret.marker === undefined ? `a comment that ${comment} allows` : comment;
      return takesMarker(secret)
        ? { by: 'base', reason: `The base marks it with ${marker}.` }
        : { by: 'change', reason: `Only this change marks it with ${marker}.` };
    }
    const proposed = own.allowlists.allowing(path, secret) ?? own.ignored.get(secret.value);
    return proposed === undefined
      ? undefined
      : { by: 'change', reason: `Only this change's own ${proposed} allows it.` };
  };
  return [...added].map(secret => ({ secret, excuse: excuseFor(secret) }));
}
