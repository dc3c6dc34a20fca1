import { verificationsFor } from '../../core/evidence/verifications';
import { isChanged } from '../../core/findings/changed-lines';
import { coverageOf } from '../../core/findings/coverage';
import { testRunsIn } from '../../core/findings/failed-tests';
import { otherAddedLines } from '../../core/findings/flagged-text';
import {
  type Extent,
  type Occurrence,
  isCarriedBlocker,
  occurrenceOf,
  occurrencesIn,
  outlinesIn,
  reportsIn,
} from '../../core/findings/occurrences';
import { Outline } from '../../core/findings/outline';
import type { Placer } from '../../core/findings/placement';
import { strandedFindings, trackFindings } from '../../core/findings/tracking';
import { type UnreadReport, openUnreadReports, unreadIn } from '../../core/findings/unread-reports';
import type { CitedFix } from '../../core/model/event';
import { submittedPlans, withPlannedRules } from '../../core/review/plan';
import type { History } from '../../core/runs/history';
import type { Lineage } from '../../core/runs/lineage';
import { addedLines } from '../runs/changed-texts';
import { readLineage } from '../runs/git-past';
import { reviewableFiles } from '../runs/reviewable-files';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';
import { FindingLocator, type TextVersion } from './finding-locator';
import { scanChange } from './secret-scan';
import { standingChecks } from './standing-checks';

export interface LocatedFindings {
  readonly findings: readonly Occurrence[];
  /** Those that have not ended, and yet do not count here, since they were made on other work. */
  readonly stranded: () => Occurrence[];
  readonly unread: readonly UnreadReport[];
  /** Runs that are damaged, or whose artifacts could not be read. */
  readonly damaged: readonly { readonly id: string; readonly message: string }[];
  /** What places a finding in its file's present text. */
  readonly placerOf: (finding: Occurrence) => Placer | undefined;
}

/**
 * The findings that stand for a change. The gate places them in the change's own bytes; a person wants
 * them in today's text, unsaved edits included.
 */
export async function locateFindings(
  target: ReviewTarget,
  history: History,
  version: TextVersion,
  extent: Extent = 'all',
): Promise<LocatedFindings> {
  const { workspace, change, selection, start } = target;
  const scan = await scanChange(target);
  const reports = reportsIn(history, start);
  const occurrences = [
    ...occurrencesIn(reports, start, extent),
    ...scan.event.report.findings.map(finding => occurrenceOf(finding)),
  ];
  const shown = new FindingLocator(target, version, scan.outlines);
  // What a blocker means goes by the change's own bytes, so that the list and the gate agree.
  const own = version === 'change' ? shown : ownLocator(target);
  // A lost outline is damage, whether or not its findings are wanted.
  for (const [digest, run] of outlinesIn(reports)) await shown.outline(run, digest);
  await shown.read(occurrences.flatMap(({ finding }) => finding.file ?? []));
  const carried = new Set(occurrences.filter(isCarriedBlocker));
  const details = await carriedDetails(target, own, [...carried]);
  const checkOf = await standingChecks(target, history, occurrences);
  // They are this call's own, and copies of many thousand would be slow.
  for (const occurrence of occurrences)
    Object.assign(occurrence, await shown.locate(occurrence), details.get(occurrence), {
      check: checkOf(occurrence.finding),
    });

  const fixesInPlace = new Set<CitedFix>();
  for (const run of history.related)
    for (const fix of run.all('report_recorded').flatMap(({ fixed = [] }) => fixed))
      if (await own.holds(run, fix.file, fix.anchor)) fixesInPlace.add(fix);
  const hasPast = carried.size > 0 || history.related.some(run => unreadIn(run).length > 0);
  const lineage: Lineage = hasPast ? await readLineage(target, history) : () => undefined;
  const hasReports = hasPast || occurrences.some(({ run }) => run);
  const reviewable = hasPast ? [...(await reviewableFiles(target))] : [];
  const facts = {
    history,
    now: start,
    lineage,
    fixesInPlace,
    testChecks: testChecksOf(target, history),
    coverage: hasReports
      ? workspace.cache.get('coverage', target, () => coverageOf(change, selection))
      : new Map(),
    reviewable: new Set(reviewable.flatMap(([path, isText]) => (isText ? path : []))),
  };
  const findings = trackFindings(occurrences, facts);
  return {
    findings,
    stranded: () => strandedFindings(occurrences, findings, facts),
    unread: openUnreadReports(facts),
    damaged: [
      ...history.damaged.map(({ id, damage }) => ({ id, message: damage.join(' ') })),
      ...[...new Map([...shown.damaged, ...own.damaged])].map(([id, message]) => ({ id, message })),
    ],
    placerOf: finding => shown.placerOf(finding),
  };
}

/** The editor asks at every keystroke, and the target lasts until the next save. */
export function ownLocator(target: ReviewTarget): FindingLocator {
  return target.cache.get('locator', target, () => new FindingLocator(target, 'change'));
}

type Details = Pick<Occurrence, 'isOnChangedLine' | 'isTextGone' | 'otherLines'>;

export async function carriedDetails(
  target: ReviewedChange,
  locator: FindingLocator,
  occurrences: readonly Occurrence[],
): Promise<Map<Occurrence, Details>> {
  const details = new Map<Occurrence, Details>();
  const paths = occurrences.flatMap(({ finding }) => finding.file ?? []);
  const [, changed] = await Promise.all([locator.read(paths), addedLines(target, new Set(paths))]);
  for (const occurrence of occurrences) {
    const { run, finding } = occurrence;
    const { anchor } = finding;
    if (!anchor || !run) continue;
    const location = await locator.locate(occurrence);
    const { file = '', region } = location;
    const added = (file === finding.file ? changed : await addedLines(target, new Set([file]))).get(file);
    const isOnChangedLine = added && region && isChanged(added.hunks, region.line, region.end_line);
    const outline = isOnChangedLine ? undefined : await locator.outline(run, anchor.outline);
    const hasOtherBase =
      added && outline !== undefined && run.started.base_commit !== target.start.base_commit;
    const base = hasOtherBase ? await locator.outlineInBase(run, finding.file ?? file) : undefined;
    details.set(occurrence, {
      isOnChangedLine,
      isTextGone: await locator.isTextGone(occurrence, location),
      otherLines:
        added && outline !== undefined
          ? otherAddedLines(Outline.parse(outline), anchor, base, added)
          : undefined,
    });
  }
  return details;
}

function testChecksOf({ selection, changed, start }: ReviewedChange, history: History): Set<string> {
  if (testRunsIn(history).size === 0) return new Set();
  const plan = submittedPlans(history, start).at(-1)?.plan;
  const verifications = verificationsFor(withPlannedRules(selection, plan), changed, plan);
  return new Set(verifications.flatMap(({ key, reports }) => (reports.junit === undefined ? [] : key)));
}
