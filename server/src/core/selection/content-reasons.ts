import { count } from '../base/wording';
import type { Match, PathIndex } from '../globs/path-index';
import type { ContentTriggers, Glob, PathSet } from '../model/rule';

/** Says so when some matches fire only because their lines could not be read. */
export function doubtAbout({ content }: PathSet, matches: readonly Match[]): string[] {
  const unread = matches.filter(({ glob, cause }) =>
    cause ? cause.kind === 'unread' : content && !content.always.includes(glob),
  );
  return unread.length === 0
    ? []
    : [`The lines of ${count(unread.length, 'file')} were not read, so the path decides alone.`];
}

/** Why nothing fires, when it is the lines and not the paths that do not match. */
export function noTriggerIn(
  { content, triggers, excludes }: PathSet,
  changed: PathIndex,
): string | undefined {
  const covered = content ? changed.select({ triggers, excludes }).length : 0;
  return covered > 0
    ? `It covers ${count(covered, 'changed file')}, but no changed line triggers it.`
    : undefined;
}

/** What a change needs, beyond being at a path that this glob matches. */
export function needsOf({ always, edits }: ContentTriggers, glob: Glob): 'nothing' | 'an edit' | 'a trigger' {
  return always.includes(glob) ? 'nothing' : edits.includes(glob) ? 'an edit' : 'a trigger';
}

/** Why a path is in a set, when its lines are not known. */
export function whyByPath({ content }: PathSet, { glob, expansion }: Match): string {
  const conditions = {
    nothing: '',
    'an edit': ' It fires unless only comments or whitespace change.',
    'a trigger': ' It fires only if a changed line triggers it.',
  };
  return `It matches ${expansion}.${conditions[content ? needsOf(content, glob) : 'nothing']}`;
}
