import { groupBy } from '../base/collections';
import { count, listed } from '../base/wording';
import type { HiddenPath } from '../model/change';
import type { RecordedReport } from '../model/report';
import type { Reviews } from '../review/reviews';
import type { Selection } from '../selection/select';

export interface UnprovenFacts {
  readonly selection: Selection;
  /** The reports on these very bytes. */
  readonly reports: readonly { readonly report: RecordedReport; readonly names_other_commit?: true }[];
  readonly reviews: Reviews;
  /** The patterns that have fresh passing evidence. */
  readonly provenPatterns: ReadonlySet<string>;
  readonly unscanned: readonly HiddenPath[];
  readonly hidden: readonly HiddenPath[];
  /** What other parts of the run declare. */
  readonly declared: readonly string[];
}

/** Everything that nobody has shown about a change, each as a sentence. */
export function unprovenScope(facts: UnprovenFacts): string[] {
  const { rules, tests, criteria } = facts.selection;
  const fired = rules.filter(({ fires }) => fires).map(({ rule }) => rule.id);
  const selected = tests.flatMap(selection => selection.selected.map(({ pattern }) => pattern));
  const unrun = selected
    .filter(({ id }) => !facts.provenPatterns.has(id))
    .map(({ id, name }) => `${id} ${name}`);

  const { reports, missing, unreviewable } = facts.reviews;
  const uncovered = [...missing, ...unreviewable];

  const sentences = [
    ...(reports.length > 0 || fired.length === 0
      ? []
      : [`No reviewer has looked at ${count(fired.length, 'rule')}: ${listed(fired)}.`]),
    ...(reports.length > 0 && uncovered.length > 0 ? [describeGap(uncovered)] : []),
    ...tests.flatMap(({ dropped }) =>
      dropped.map(
        ({ pattern, classes }) =>
          `${pattern.id} ${pattern.name} is required by ${classes.join(', ')} but was dropped.`,
      ),
    ),
    ...(unrun.length > 0 ? [`No passing evidence for ${listed(unrun)}.`] : []),
    ...selected.flatMap(({ id, doesNotProve }) =>
      facts.provenPatterns.has(id) && doesNotProve ? [`${id} does not prove: ${doesNotProve}`] : [],
    ),
    ...byReason(facts.unscanned).map(({ paths, reason }) => `Not scanned for secrets: ${paths}. ${reason}`),
    ...byReason(facts.hidden).map(({ paths, reason }) => `Not part of the change: ${paths}. ${reason}`),
    ...criteria.files
      .filter(({ loads }) => !loads)
      .map(({ path }) => `The base's ${path} does not load, so it was not applied.`),
    ...facts.reports.flatMap(({ report, names_other_commit }) => {
      const who = report.sources.map(({ name }) => name).join(', ');
      const mismatch = names_other_commit
        ? [`The report from ${who} is about another commit, ${report.commit ?? ''}.`]
        : [];
      return [...mismatch, ...report.unproven_scope.map(text => `${who}: ${text}`)];
    }),
    ...facts.declared,
  ];
  return [...new Set(sentences)];
}

export function describeGap(paths: readonly string[]): string {
  return `No review covers ${listed(paths)} at these bytes and under these rules.`;
}

function byReason(paths: readonly HiddenPath[]): { paths: string; reason: string }[] {
  return [...groupBy(paths, ({ reason }) => reason)].map(([reason, group]) => ({
    reason,
    paths: listed(group.map(({ path }) => path)),
  }));
}
