import { groupBy } from '../base/collections';
import { count, listed } from '../base/wording';
import { unprovenLines } from '../evidence/line-coverage';
import { type FindingReport, describePlace, refutationOf } from '../findings/finding-report';
import type { HiddenPath } from '../model/change';
import type { TestPattern } from '../model/criteria';
import type { RecordedReport } from '../model/report';
import type { LineCoverage, TestAdvice } from '../model/test-report';
import type { Progress } from '../review/progress';
import type { Reviews } from '../review/reviews';
import type { Selection } from '../selection/select';

export interface UnprovenFacts {
  readonly selection: Selection;
  /** The reports on these very bytes. */
  readonly reports: readonly { readonly report: RecordedReport; readonly names_other_commit?: true }[];
  readonly reviews: Reviews;
  readonly findings: readonly FindingReport[];
  /** The patterns that have fresh passing evidence. */
  readonly provenPatterns: ReadonlySet<string>;
  readonly advice: TestAdvice;
  readonly lineCoverage: LineCoverage | undefined;
  readonly unscanned: readonly HiddenPath[];
  readonly hidden: readonly HiddenPath[];
  /** What other parts of the run declare. */
  readonly declared: readonly string[];
}

/** What a sentence of the unproven scope is about, so that no front end has to read it. */
export type GapCode =
  | 'refuted_blocker'
  | 'lines_not_run'
  | 'not_reviewed'
  | 'partly_reviewed'
  | 'pattern_unproven'
  | 'test_advice'
  | 'pattern_limit'
  | 'not_scanned'
  | 'not_in_change'
  | 'not_loaded'
  | 'declared';

export interface Gap {
  readonly code: GapCode;
  readonly sentence: string;
  /** The pattern whose limit this is. */
  readonly pattern?: TestPattern;
}

/** Everything that nobody has shown about a change, each as a sentence. */
export function unprovenScope(facts: UnprovenFacts): Gap[] {
  const { rules, tests, criteria } = facts.selection;
  const fired = rules.filter(({ fires }) => fires).map(({ rule }) => rule.id);
  const selected = tests.flatMap(selection => selection.selected.map(({ pattern }) => pattern));
  const isChecked = ({ id }: TestPattern): boolean => !facts.advice.patterns.includes(id);

  const { reports, missing, unreviewable } = facts.reviews;
  const uncovered = [...missing, ...unreviewable];

  const gaps = new Map<string, Gap>();
  const add = (code: GapCode, sentences: readonly string[], pattern?: TestPattern): void => {
    for (const sentence of sentences)
      if (!gaps.has(sentence)) gaps.set(sentence, { code, sentence, pattern });
  };
  add('refuted_blocker', facts.findings.flatMap(describeRefuted));
  if (facts.lineCoverage) add('lines_not_run', unprovenLines(facts.lineCoverage));
  if (reports.length === 0 && fired.length > 0)
    add('not_reviewed', [`No reviewer has looked at ${count(fired.length, 'rule')}: ${listed(fired)}.`]);
  if (reports.length > 0 && uncovered.length > 0) add('partly_reviewed', [describeGap(uncovered)]);
  add('pattern_unproven', patternGaps(tests, isChecked, facts.provenPatterns));
  add('test_advice', facts.advice.unproven_scope);
  for (const pattern of selected)
    if (facts.provenPatterns.has(pattern.id) && pattern.doesNotProve)
      add('pattern_limit', [`${pattern.id} does not prove: ${pattern.doesNotProve}`], pattern);
  for (const { paths, reason } of byReason(facts.unscanned))
    add('not_scanned', [`Not scanned for secrets: ${paths}. ${reason}`]);
  for (const { paths, reason } of byReason(facts.hidden))
    add('not_in_change', [`Not part of the change: ${paths}. ${reason}`]);
  for (const { path, loads } of criteria.files)
    if (!loads) add('not_loaded', [`The base's ${path} does not load, so it was not applied.`]);
  add('declared', [...facts.reports.flatMap(caveatsOf), ...facts.declared]);
  return [...gaps.values()];
}

function caveatsOf({ report, names_other_commit }: UnprovenFacts['reports'][number]): string[] {
  const who = report.sources.map(({ name }) => name).join(', ');
  const mismatch = names_other_commit
    ? [`The report from ${who} is about another commit, ${report.commit ?? ''}.`]
    : [];
  return [...mismatch, ...report.unproven_scope.map(text => `${who}: ${text}`)];
}

/** That a blocker is no blocker is a model's word, and proves nothing. */
export function describeRefuted(finding: FindingReport): string[] {
  const { id, priority, source } = finding;
  const refutation = refutationOf(finding);
  const place = describePlace({ ...finding, column: null });
  return refutation === undefined
    ? []
    : [`Refuted ${priority} at ${place} (${id}, from ${source}): ${refutation}`];
}

export const noAdvice: TestAdvice = { patterns: [], unproven_scope: [] };

/** A pattern that no command or case serves can never have evidence, so it is only advice on what to test. */
export function testAdvice({ selection: { tests }, verified }: Progress): TestAdvice {
  const served = new Set(verified.map(({ verification }) => verification.contract.patternId));
  const isAdvice = ({ id }: TestPattern): boolean => !served.has(id);
  const patterns = tests.flatMap(({ selected, dropped }) =>
    [...selected, ...dropped].map(({ pattern }) => pattern),
  );
  return {
    patterns: [...new Set(patterns.filter(isAdvice).map(({ id }) => id))],
    unproven_scope: patternGaps(tests, isAdvice, new Set()),
  };
}

function patternGaps(
  tests: Selection['tests'],
  isWanted: (pattern: TestPattern) => boolean,
  proven: ReadonlySet<string>,
): string[] {
  const unrun = tests
    .flatMap(({ selected }) => selected)
    .filter(({ pattern }) => isWanted(pattern) && !proven.has(pattern.id))
    .map(({ pattern }) => `${pattern.id} ${pattern.name}`);
  return [
    ...tests
      .flatMap(({ dropped }) => dropped)
      .filter(({ pattern }) => isWanted(pattern))
      .map(
        ({ pattern, classes }) =>
          `${pattern.id} ${pattern.name} is required by ${classes.join(', ')} but was dropped.`,
      ),
    ...(unrun.length > 0 ? [`No passing evidence for ${listed(unrun)}.`] : []),
  ];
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
