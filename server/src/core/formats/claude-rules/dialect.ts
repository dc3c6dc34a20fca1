import { type Dialect, literalStart } from '../../globs/host-globs';

/** `paths`, in Claude Code's rules and skills alike. */
export const claudeDialect: Dialect = {
  commas: 'separate',
  translate: literalStart,
  negation:
    'Claude Code documents no "!" in "paths", so do not count on it to exclude. List only the paths you want.',
};

export const pathsSynonyms: ReadonlyMap<string, string> = new Map([
  ['globs', 'paths'],
  ['applyTo', 'paths'],
]);
