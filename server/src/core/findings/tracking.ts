import { byCodeUnit, groupBy } from '../base/collections';
import { isSevere } from '../base/levels';
import { isSameBranch, isSameReview } from '../runs/history';
import { type EventOf, filesOf } from '../runs/run';
import { touchedPaths } from '../selection/change';
import { checkedEffect } from './blocker-checks';
import { isDismissal, latestTriages } from './dismissals';
import { type Effect, effectOf } from './effect';
import { failedTestEnding } from './failed-tests';
import { type Occurrence, isOfSameWork } from './occurrences';
import { type CarryingFacts, filesConcerned, resolutionTest } from './resolution';

const weights: readonly Effect['kind'][] = [
  'elsewhere',
  'pre_existing',
  'advisory',
  'outdated',
  'needs_approval',
  'dismissed',
  'blocks',
];

/** The findings that have not ended: each fingerprint once, most urgent first. */
export function trackFindings(occurrences: readonly Occurrence[], facts: CarryingFacts): Occurrence[] {
  const { history, now } = facts;
  const [isResolved, hasPassed] = [resolutionTest(facts), failedTestEnding(facts)];
  const hasEnded = (occurrence: Occurrence): boolean =>
    occurrence.report?.origin.kind === 'verify' ? hasPassed(occurrence) : isResolved(occurrence);
  const relevanceOf = relevanceTest(facts);
  const triages = latestTriages(history);

  const candidates = occurrences.flatMap((occurrence): Occurrence[] => {
    const { run, finding } = occurrence;
    const relevance = relevanceOf(occurrence);
    const isInView = run === history.shown || (run && isOfSameWork(run, now));
    if ((relevance === 'none' && !isInView) || hasEnded(occurrence)) return [];
    const triage = triages.get(finding.fingerprint);
    const effect = effectToday(occurrence, relevance, triage);
    if (occurrence.isWithdrawn && effect.kind !== 'dismissed') return [];
    return [{ ...occurrence, effect, triage }];
  });

  // The newest report of a finding speaks for it, unless an earlier one weighs more. A refuted blocker outweighs advice.
  const weight = ({ effect, check }: Occurrence): number =>
    weights.indexOf(effect.kind) + (check && effect.kind === 'advisory' ? 0.5 : 0);
  // A job that ran the change's code can claim any fingerprint, but never speaks for a reviewer or the secret scan.
  const identity = ({ finding, run }: Occurrence): string =>
    (run ? finding.source.kind : '') + finding.fingerprint;
  return [...groupBy(candidates, identity).values()]
    .map(copies => {
      const live = copies.filter(copy => !copy.isWithdrawn && copy.placement !== 'outdated');
      const rivals = live.some(copy => !copy.isCarried)
        ? copies.filter(copy => copy.effect.kind !== 'outdated')
        : copies;
      const best = rivals.reduce((best, copy) => (weight(copy) >= weight(best) ? copy : best));
      return copies.length > 1 ? { ...best, copies } : best;
    })
    .sort(
      (left, right) =>
        byCodeUnit(left.finding.priority, right.finding.priority) ||
        byCodeUnit(left.file ?? '', right.file ?? '') ||
        (left.region?.line ?? 0) - (right.region?.line ?? 0) ||
        (left.region?.column ?? 0) - (right.region?.column ?? 0),
    );
}

/** The findings that have not ended, and yet are not among those `tracked` for this change. */
export function strandedFindings(
  occurrences: readonly Occurrence[],
  tracked: readonly Occurrence[],
  facts: CarryingFacts,
): Occurrence[] {
  const counted = new Set(
    tracked.flatMap(({ finding, effect }) => (effect.kind === 'elsewhere' ? [] : finding.fingerprint)),
  );
  const isResolved = resolutionTest(facts);
  return occurrences.filter(each => !counted.has(each.finding.fingerprint) && !isResolved(each));
}

/** Whether what a finding is about is in the present change, and whether it still reads as it did. */
type Relevance = 'unchanged' | 'changed' | 'none';

function relevanceTest({ history, now, lineage }: CarryingFacts): (occurrence: Occurrence) => Relevance {
  const changed = new Set(touchedPaths(now.files));
  const blobs = new Map(now.files.map(({ path, blob }) => [path, blob]));

  return occurrence => {
    const { finding, run, report, file, placement, isOnChangedLine, otherLines } = occurrence;
    if (!run) return 'unchanged';
    const { started } = run;
    if (started.draft) return now.draft && isSameReview(started, now) ? 'unchanged' : 'none';
    if (started.change_digest === now.change_digest || isOnChangedLine) return 'unchanged';

    const files = filesConcerned(occurrence)
      .flatMap(path => filesOf(started).get(path) ?? [])
      .map(was => ({ ...was, movedTo: was.path === finding.file ? file : undefined }));
    if (files.length > 0 && files.every(({ path, movedTo = path, blob }) => blobs.get(movedTo) === blob))
      return 'unchanged';
    // What the work breaks in another file may be fixed there, by a change that touches nothing else.
    const isTouched = (was: (typeof files)[number]): boolean =>
      [...touchedPaths([was]), was.movedTo ?? file].some(path => changed.has(path ?? ''));
    const leadsHere = ({ path, movedTo }: (typeof files)[number]): boolean =>
      isSevere(finding)
        ? lineage({ run, git: report?.git, path, movedTo, otherLines, blockerId: finding.id }) !== undefined
        : isSameBranch(started, now) && !history.isMerged(run, path);
    if (!files.some(was => isTouched(was) && leadsHere(was))) return 'none';
    return finding.anchor !== undefined && placement === 'placed' ? 'unchanged' : 'changed';
  };
}

function effectToday(
  { finding, run, isWithdrawn, isOnChangedLine, check }: Occurrence,
  relevance: Relevance,
  triage: EventOf<'triaged'> | undefined,
): Effect {
  // A line that one scope leaves alone may be new in another.
  const effect = effectOf(isOnChangedLine ? { ...finding, pre_existing: false } : finding);
  if (effect.kind === 'advisory' || effect.kind === 'pre_existing') return effect;
  if (relevance === 'none') {
    const reason = run?.started.draft
      ? 'It comes from a draft run.'
      : 'Its file is not part of the present change.';
    return { kind: 'elsewhere', reason };
  }
  const checked = checkedEffect(effect, check, triage?.state === 'accepted');
  if (checked.kind === 'advisory' && relevance === 'unchanged') return checked;
  if (isWithdrawn)
    return {
      kind: 'dismissed',
      reason: 'Its report was rewritten without it although the code did not change, so a person decides.',
    };
  if (triage && isDismissal(triage)) {
    return {
      kind: 'dismissed',
      reason: `${triage.by} marked it ${triage.state.replace('_', ' ')}, so a person must see that and approve.`,
    };
  }
  if (relevance === 'unchanged') return checked;
  return {
    kind: 'outdated',
    reason: `The flagged text has changed, and ${finding.source.name} has not reviewed it since.`,
  };
}
