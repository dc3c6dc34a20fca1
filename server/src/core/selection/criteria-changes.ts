import { digestOfText } from '../base/digest';
import type { Rule } from '../model/rule';
import type { RuleSelection } from './rules';
import type { Selection } from './select';

export interface CriteriaChange {
  readonly change:
    | 'added'
    | 'removed'
    | 'no_longer_fires'
    | 'now_fires'
    | 'edited'
    | 'risk_changed'
    | 'test_added'
    | 'test_removed'
    | 'file_changed';
  /** The rule, test pattern or path that it is about. */
  readonly id: string;
  /** The rule's key, when it is about a rule. */
  readonly key?: string;
  readonly file: string;
  readonly message: string;
}

/** How the proposed criteria treat this change differently from the base's, which are the ones that judge it. */
export function compareCriteria(base: Selection, proposed: Selection): CriteriaChange[] {
  // A file that is half typed has lost nothing yet, and would otherwise read as the removal of all its rules.
  const brokenBefore = new Set(base.criteria.files.filter(file => !file.loads).map(({ path }) => path));
  if (proposed.criteria.files.some(({ loads, path }) => !loads && !brokenBefore.has(path)))
    return fileChanges(base, proposed);

  const effects = [
    ...ruleChanges(base, proposed),
    ...riskChanges(base, proposed),
    ...testChanges(base, proposed),
  ];
  const explained = new Set(effects.map(({ file }) => file));
  return [...effects, ...fileChanges(base, proposed).filter(({ file }) => !explained.has(file))];
}

/** A perspective stays itself when it moves between packs, as when a team overrides a built-in one. */
export function ruleIdentity(rule: Rule): string {
  return rule.kind === 'perspective' ? rule.id : rule.key;
}

/** All that a rule says, without where it says it. */
export function ruleSubstance({
  name,
  activation,
  guidance,
  riskLevel,
  triggers,
  excludes,
  verify,
  river,
  content,
  imports,
}: Rule): string {
  const globs = [triggers, excludes].map(list => list.map(({ pattern }) => pattern));
  const commands = verify?.map(({ type, command, args, blocking }) => ({ type, command, args, blocking }));
  // This is left out for a rule that fires by path, whose digest must stay what approvals have recorded.
  const reads = content && [
    content.lines.map(({ text }) => text),
    content.changes,
    content.always.length,
    content.edits.length,
  ];
  const text = JSON.stringify({
    name,
    activation,
    guidance,
    riskLevel,
    globs,
    commands,
    river,
    reads,
    imports,
  });
  return text.replaceAll('\\r\\n', '\\n');
}

function ruleChanges(base: Selection, proposed: Selection): CriteriaChange[] {
  const byIdentity = ({ rules }: Selection): Map<string, RuleSelection> =>
    new Map(rules.map(selection => [ruleIdentity(selection.rule), selection]));
  const [before, after] = [byIdentity(base), byIdentity(proposed)];

  return [...new Map([...before, ...after])].flatMap(([identity, { rule }]) => {
    const note = (change: CriteriaChange['change'], what: string): CriteriaChange[] => [
      { change, id: rule.id, key: rule.key, file: rule.file, message: `${rule.id} ${what}.` },
    ];
    const [old, now] = [before.get(identity), after.get(identity)];
    if (!old) return note('added', now?.fires ? 'is new, and fires' : 'is new');
    if (!now) return note('removed', old.fires ? 'is gone, and would have fired' : 'is gone');
    if (old.fires !== now.fires)
      return now.fires ? note('now_fires', 'now fires') : note('no_longer_fires', 'no longer fires');
    return old.rule === now.rule || ruleSubstance(old.rule) === ruleSubstance(now.rule)
      ? []
      : note('edited', 'is edited');
  });
}

function riskChanges(base: Selection, proposed: Selection): CriteriaChange[] {
  const before = new Map(base.risk.paths.map(({ path, level }) => [path, level]));
  return proposed.risk.paths
    .filter(({ path, level }) => before.get(path) !== level)
    .map(({ path, level, source }) => ({
      change: 'risk_changed',
      id: path,
      file: source?.file ?? path,
      message: `${path} goes from ${before.get(path) ?? ''} to ${level}.`,
    }));
}

function testChanges(base: Selection, proposed: Selection): CriteriaChange[] {
  const only = (
    left: Selection,
    right: Selection,
    change: CriteriaChange['change'],
    what: string,
  ): CriteriaChange[] => {
    const shared = new Set(right.tests.flatMap(({ selected }) => selected.map(({ pattern }) => pattern.id)));
    return left.tests.flatMap(({ pack, selected }) =>
      selected
        .filter(({ pattern }) => !shared.has(pattern.id))
        .map(({ pattern: { id } }) => ({
          change,
          id,
          file: pack.file,
          message: `${id} is ${what} selected.`,
        })),
    );
  };
  return [...only(base, proposed, 'test_removed', 'no longer'), ...only(proposed, base, 'test_added', 'now')];
}

function fileChanges(base: Selection, proposed: Selection): CriteriaChange[] {
  const texts = ({ criteria }: Selection): Map<string, string> =>
    new Map(criteria.files.map(({ path, text }) => [path, text]));
  const [before, after] = [texts(base), texts(proposed)];
  return [...new Set([...before.keys(), ...after.keys()])].sort().flatMap((file): CriteriaChange[] => {
    const [old, now] = [before.get(file), after.get(file)];
    if (old === now || (old !== undefined && now !== undefined && digestOfText(old) === digestOfText(now)))
      return [];
    const what = old === undefined ? 'new' : now === undefined ? 'gone' : 'edited';
    return [{ change: 'file_changed', id: file, file, message: `${file} is ${what}.` }];
  });
}
