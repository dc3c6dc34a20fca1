import { count } from '../base/wording';
import type { Match, PathIndex } from '../globs/path-index';
import type { ChangeClass, TestPack, TestPattern } from '../model/criteria';
import { doubtAbout, noTriggerIn } from '../selection/content-reasons';
import { type RuleFilter, selectRule } from '../selection/rules';
import { selectTests } from '../selection/tests';
import { type Definition, homeOf } from './definitions';

const matchesListed = 20;

export interface Firing {
  /** Whether it fires, is active or is selected. Null when the change could not be read. */
  readonly applies: boolean | null;
  readonly reasons: readonly string[];
  readonly matches: readonly {
    readonly file: string;
    readonly pattern: string;
    readonly line?: number | undefined;
    readonly trigger?: string | undefined;
  }[];
}

/** What a change makes of a definition. `changed` is the change's paths, or why they are not known. */
export function verdictOn(definition: Definition, changed: PathIndex | string, filter: RuleFilter): Firing {
  if (definition.standing !== 'in_force') return verdict(false, [whyNotInForce(definition)]);
  if (typeof changed === 'string') return verdict(null, [changed]);
  if (definition.type === 'rule') {
    const { fires, reasons, matches } = selectRule(definition.entry, changed, filter);
    return verdict(fires, reasons, matches);
  }
  if (changed.paths.length === 0) return verdict(false, ['Nothing has changed.']);
  return definition.type === 'change_class'
    ? classVerdict(definition.entry, changed)
    : patternVerdict(definition.entry, definition.pack, changed);
}

function verdict(
  applies: boolean | null,
  reasons: readonly string[],
  matches: readonly Match[] = [],
): Firing {
  const listed = matches.slice(0, matchesListed).map(({ path, expansion, cause }) => ({
    file: path,
    pattern: expansion,
    line: cause?.line,
    trigger: cause?.trigger,
  }));
  return { applies, reasons, matches: listed };
}

function whyNotInForce(definition: Definition): string {
  const home = homeOf(definition);
  if (definition.standing === 'not_loaded') return `${home} does not load, so nothing in it is used.`;
  return home.startsWith('builtin:')
    ? 'It is built in, and this repository\'s pack replaces it. A pack that loads and has "extends": "builtin" keeps it.'
    : 'Another pack or entry with the same id is used instead.';
}

function classVerdict(changeClass: ChangeClass, changed: PathIndex): Firing {
  const matches = changed.select(changeClass);
  const reason =
    matches.length > 0
      ? `It matches ${count(matches.length, 'changed file')}.`
      : (noTriggerIn(changeClass, changed) ?? 'It covers no changed file.');
  return verdict(matches.length > 0, [reason, ...doubtAbout(changeClass, matches)], matches);
}

function patternVerdict(pattern: TestPattern, pack: TestPack, changed: PathIndex): Firing {
  const { active, selected, dropped } = selectTests(pack, changed);
  const test = [...selected, ...dropped].find(each => each.pattern === pattern);
  const full = `the pack's "max" of ${pack.max} is reached`;
  if (test) {
    const asked =
      test.basis === 'fallback'
        ? `It makes up the pack's "min" of ${pack.min}`
        : `It is ${test.basis} by ${test.classes.join(', ')}`;
    return selected.includes(test)
      ? verdict(true, [`${asked}.`])
      : verdict(false, [`${asked}, but dropped: ${full}.`]);
  }
  const listing = (list: 'recommended' | 'notApplicable'): string =>
    active
      .flatMap(({ changeClass }) => (changeClass[list].includes(pattern.id) ? [changeClass.id] : []))
      .join(', ');
  if (listing('notApplicable'))
    return verdict(false, [`It is not applicable to ${listing('notApplicable')}.`]);
  if (listing('recommended'))
    return verdict(false, [`It is recommended by ${listing('recommended')}, but ${full}.`]);
  return verdict(false, ['No class of this change asks for it.']);
}
