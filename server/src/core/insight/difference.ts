import { differingKeys } from '../base/collections';
import { digestOfText } from '../base/digest';
import type { Criteria } from '../model/criteria';
import type { Rule } from '../model/rule';
import { ruleIdentity, ruleSubstance } from '../selection/criteria-changes';
import type { PastCommit } from './history';
import type { Replayed } from './replay';

export interface RuleDifference extends Pick<Rule, 'key' | 'id' | 'name'> {
  readonly change: 'added' | 'removed' | 'edited';
  readonly before: number;
  readonly after: number;
  /** Commits on which it newly fires, and on which it no longer does. */
  readonly gained: number;
  readonly lost: number;
}

type Firings = ReadonlyMap<string, { readonly rule: Rule; readonly commits: ReadonlySet<PastCommit> }>;

/** The criteria files that are new, gone or edited, line ends aside. */
export function differingFiles(committed: Criteria, working: Criteria): string[] {
  const digests = ({ files }: Criteria): Map<string, string> =>
    new Map(files.map(({ path, text }) => [path, digestOfText(text)]));
  const [before, after] = [digests(committed), digests(working)];
  return differingKeys(before, after).sort();
}

/** The commits that each rule fires on. */
export function firings({ rules }: Criteria, outcomes: readonly Replayed[]): Firings {
  return new Map(
    rules.map(rule => {
      const commits = new Set(outcomes.filter(({ fired }) => fired.has(rule)).map(({ commit }) => commit));
      return [ruleIdentity(rule), { rule, commits }];
    }),
  );
}

/** Those with the most effect come first. */
export function ruleDifferences(committed: Firings, working: Firings): RuleDifference[] {
  return [...new Map([...committed, ...working])]
    .flatMap(([identity, { rule }]): RuleDifference[] => {
      const [old, now] = [committed.get(identity), working.get(identity)];
      if (old && now && ruleSubstance(old.rule) === ruleSubstance(now.rule)) return [];
      const [before, after] = [old?.commits.size ?? 0, now?.commits.size ?? 0];
      const kept = [...(old?.commits ?? [])].filter(commit => now?.commits.has(commit)).length;
      const change = !old ? 'added' : now ? 'edited' : 'removed';
      const { key, id, name } = rule;
      return [{ key, id, name, change, before, after, gained: after - kept, lost: before - kept }];
    })
    .sort((left, right) => right.gained + right.lost - (left.gained + left.lost));
}
