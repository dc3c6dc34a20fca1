import { groupBy, remember } from '../base/collections';
import { isSevere } from '../base/levels';
import type { CitedFix, CoveredFile, RunStarted } from '../model/event';
import type { Finding } from '../model/finding';
import { type History, isSameBranch } from '../runs/history';
import type { Lineage } from '../runs/lineage';
import { type EventOf, type StartedRun, filesOf } from '../runs/run';
import { touchedPaths } from '../selection/change';
import { coversOf, wholeFiles } from './coverage';
import { type Code, type Occurrence, codeReader, isReportedIn, isSameCode, sourceKey } from './occurrences';

export interface CarryingFacts {
  readonly history: History;
  readonly now: RunStarted;
  /** What a review of the present change would cover. */
  readonly coverage: ReadonlyMap<string, CoveredFile>;
  /** The changed files that a reviewer can be shown. */
  readonly reviewable: ReadonlySet<string>;
  readonly lineage: Lineage;
  /** The cited fixes whose lines the present change still holds. */
  readonly fixesInPlace: ReadonlySet<CitedFix>;
  /** The keys of the present change's checks that report each test. */
  readonly testChecks: ReadonlySet<string>;
}

/** What one source reported on one run, perhaps in several parts. */
interface Review {
  readonly run: StartedRun;
  readonly reports: readonly EventOf<'report_recorded'>[];
  readonly covers: ReadonlyMap<string, CoveredFile>;
}

type Reported = Occurrence & { readonly run: StartedRun; readonly report: EventOf<'report_recorded'> };

/** A finding, with the files of its change at three moments. */
interface Comparison {
  readonly occurrence: Reported;
  readonly review: Review;
  readonly flagged: Code;
  readonly reviewed: Code;
  readonly present: Code;
}

/** The files that a finding is about: its own, or else all that its source saw. */
export function filesConcerned({ finding, run, report }: Occurrence): string[] {
  if (finding.file !== undefined && run && filesOf(run.started).has(finding.file)) return [finding.file];
  const seen = report?.may_have_seen ?? report?.covers?.map(({ path }) => path) ?? report?.files ?? [];
  return seen.length > 0 ? [...new Set(seen)] : (run?.started.files.map(({ path }) => path) ?? []);
}

/** Whether a finding has ended, because its source has since looked at other bytes. */
export function resolutionTest(facts: CarryingFacts): (occurrence: Occurrence) => boolean {
  const { history, now } = facts;
  const codeOf = codeReader(history.related);
  const reviews = new Map<EventOf<'report_recorded'>, Map<string, Review[]>>();
  const compared = new Map<Code, Map<Code, boolean>>();
  const isSame = (left: Code, right: Code): boolean =>
    remember(
      remember(compared, left, () => new Map<Code, boolean>()),
      right,
      () => isSameCode(left, right),
    );
  return occurrence => {
    const { finding, run, report } = occurrence;
    if (!run || !report) return false;
    const later = (): Review[] => {
      const source = sourceKey(finding.source);
      const bySource = remember(reviews, report, () => new Map<string, Review[]>());
      return remember(bySource, source, () => reviewsSince(report, source, facts));
    };
    if (report.edited && later().some(review => isSuperseded({ ...occurrence, run, report }, review, facts)))
      return true;
    const [flagged, present] = [codeOf(run.started), codeOf(now)];
    if (isSame(flagged, present)) return false;
    return later().some(review => {
      const reviewed = codeOf(review.run.started);
      if (isSame(flagged, reviewed) || review.reports.some(each => isReportedIn(each, finding))) return false;
      const comparison = { occurrence: { ...occurrence, run, report }, review, flagged, reviewed, present };
      return isSevere(finding) ? endsBlocker(comparison, facts) : endsAdvice(comparison, now);
    });
  };
}

function reviewsSince(
  earlier: EventOf<'report_recorded'>,
  source: string,
  { history, now, coverage }: CarryingFacts,
): Review[] {
  const later = history.related.flatMap(run =>
    run
      .all('report_recorded')
      .filter(({ order, report }) => order >= earlier.order && report.sources.map(sourceKey).includes(source))
      .map(report => ({ run, report })),
  );
  return [...groupBy(later, ({ run }) => run)].map(([run, group]) => {
    const reports = group.map(({ report }) => report);
    const covers = wholeFiles(reports.flatMap(report => coversOf(report, run, now, coverage)));
    return { run, reports, covers: new Map(covers.map(file => [file.path, file])) };
  });
}

/**
 * A report that is older than an edit is about bytes that Sluice never had, so its run's own may hold the fix. A file
 * can be written with no change, so a model's silence about a blocker is still no evidence.
 */
function isSuperseded({ finding, run, report }: Reported, review: Review, facts: CarryingFacts): boolean {
  const { edited = [] } = report;
  // After a switch of branch, the same report is taken in again.
  const others = review.reports.filter(each => !each.edited || each.digest !== report.digest);
  if (others.length === 0 || others.some(each => isReportedIn(each, finding))) return false;
  if (finding.source.kind === 'reviewer' && isSevere(finding))
    return citedFixes(review, finding, facts).some(({ file }) => edited.includes(file));
  const files = finding.file === undefined ? [...filesOf(run.started).keys()] : [finding.file];
  const isCovered = (path: string): boolean => {
    const cover = review.covers.get(path);
    return cover !== undefined && leadsHere(cover, review, facts);
  };
  return files.every(isCovered) && files.some(path => edited.includes(path));
}

function citedFixes({ reports }: Review, { fingerprint }: Finding, facts: CarryingFacts): CitedFix[] {
  return reports
    .flatMap(({ fixed = [] }) => fixed)
    .filter(fix => fix.fingerprint === fingerprint && facts.fixesInPlace.has(fix));
}

/** Advice decides nothing, so its source's silence on the same branch is enough. */
function endsAdvice(
  { occurrence, review, flagged, reviewed, present }: Comparison,
  now: RunStarted,
): boolean {
  const { finding, run, file = '' } = occurrence;
  if (![run.started, now].some(started => isSameBranch(started, review.run.started))) return false;
  const isOlder = review.reports.some(({ covers }) => !covers);
  const saw = (path: string): boolean => (isOlder ? reviewed : review.covers).has(path);
  const blob = flagged.get(finding.file ?? '');
  if (blob === undefined) {
    // An incremental review may have seen none of the files that it came from.
    const remaining = filesConcerned(occurrence).filter(path => present.has(path));
    return isOlder || (remaining.length > 0 ? remaining.some(saw) : review.covers.size > 0);
  }
  return (
    (present.get(file) !== blob || reviewed.get(file) === blob) && (saw(file) || saw(finding.file ?? ''))
  );
}

function endsBlocker(comparison: Comparison, facts: CarryingFacts): boolean {
  const { occurrence, review, flagged, present } = comparison;
  const { finding, file = '', isTextGone } = occurrence;
  if (citedFixes(review, finding, facts).some(fix => present.get(fix.file) !== flagged.get(fix.file)))
    return true;
  if (!finding.anchor) return isCoveredAgain(comparison, facts) || isScannedAgain(comparison, facts);

  const cover = review.covers.get(file) ?? review.covers.get(finding.file ?? '');
  const isPresent = cover !== undefined && cover.new_blob === present.get(file);
  const wasGone = isPresent
    ? isTextGone
    : review.reports.some(({ outdated }) => outdated?.includes(finding.fingerprint));
  // A review of a fix says nothing once the flagged text is back.
  if (wasGone && !isTextGone) return false;
  if (finding.source.kind === 'reviewer') {
    if (!wasGone) return false;
    // No review shows a file outside the change, so it is enough to have seen again what broke that file.
    if (!present.has(file) && !flagged.has(finding.file ?? ''))
      return isAllCovered(flaggedFiles(comparison, facts), comparison, facts);
    return cover !== undefined && sawTheEdit(cover, comparison, facts) && leadsHere(cover, review, facts);
  }
  const blob = flagged.get(finding.file ?? '');
  const isNew = cover !== undefined && cover.new_blob !== blob && present.get(file) !== blob;
  return (isNew && leadsHere(cover, review, facts)) || isScannedAgain(comparison, facts);
}

/** A review on another branch that shares the blocker is about that branch's fix, not this one's. */
function leadsHere({ path, new_blob }: CoveredFile, review: Review, facts: CarryingFacts): boolean {
  return (
    facts.coverage.get(path)?.new_blob === new_blob ||
    review.reports.some(({ git }) => facts.lineage({ run: review.run, git, path }) === 'certain')
  );
}

/** Whether a review's diff of a file began no later than the first one's, or than the present one's. None begins after HEAD. */
function isAsWide(
  { path, old_blob }: CoveredFile,
  { occurrence }: Comparison,
  facts: CarryingFacts,
): boolean {
  if (facts.now.scope.kind !== 'base') return true;
  const first = occurrence.report.covers?.find(file => file.path === path);
  return [first, facts.coverage.get(path)].some(file => file?.old_blob === old_blob);
}

/** A narrower scope may show a later edit of the file, and not the one that changed the flagged text. */
function sawTheEdit(cover: CoveredFile, comparison: Comparison, facts: CarryingFacts): boolean {
  const { occurrence, flagged } = comparison;
  return isAsWide(cover, comparison, facts) || cover.old_blob === flagged.get(occurrence.finding.file ?? '');
}

interface FlaggedFile {
  /** Where it is now. */
  readonly path: string;
  readonly blob: string | undefined;
}

/** The files of its change that a blocker is about, and that its source could be shown again. */
function flaggedFiles({ occurrence, flagged }: Comparison, facts: CarryingFacts): FlaggedFile[] {
  const isReviewer = occurrence.finding.source.kind === 'reviewer';
  const changed = new Set(touchedPaths(facts.now.files));
  return filesConcerned(occurrence)
    .filter(path => flagged.has(path))
    .map(path => ({
      blob: flagged.get(path),
      path:
        (path === occurrence.finding.file ? occurrence.file : undefined) ??
        facts.now.files.find(({ old_path }) => old_path === path)?.path ??
        path,
    }))
    .filter(({ path }) => !isReviewer || !changed.has(path) || facts.reviewable.has(path));
}

function isAllCovered(files: readonly FlaggedFile[], comparison: Comparison, facts: CarryingFacts): boolean {
  const { review, present } = comparison;
  const isCovered = ({ path }: FlaggedFile): boolean => {
    const cover = review.covers.get(path);
    return cover !== undefined && isAsWide(cover, comparison, facts) && leadsHere(cover, review, facts);
  };
  return review.covers.size > 0 && files.filter(({ path }) => present.has(path)).every(isCovered);
}

/** A blocker with no lines ends when one of its files has changed, and its source has seen them all again. */
function isCoveredAgain(comparison: Comparison, facts: CarryingFacts): boolean {
  const { occurrence, review, reviewed, present } = comparison;
  const files = flaggedFiles(comparison, facts);
  // Under another base, a file may have left the change by being committed.
  const isSameBase = review.run.started.base_commit === occurrence.run.started.base_commit;
  const hasChanged = files.some(
    ({ path, blob }) =>
      (isSameBase || reviewed.has(path)) && reviewed.get(path) !== blob && present.get(path) !== blob,
  );
  return hasChanged && isAllCovered(files, comparison, facts);
}

/** Sluice runs a configured scanner the same way each time, so a fix in another file shows as its silence. */
function isScannedAgain(
  { occurrence, review, flagged, reviewed, present }: Comparison,
  facts: CarryingFacts,
): boolean {
  const { report, run, file } = occurrence;
  const isRerun = review.reports.some(
    ({ origin }) => origin.kind === 'gate' && origin.name === report.origin.name,
  );
  if (report.origin.kind !== 'gate' || !isRerun) return false;
  const covers = file === undefined ? [...review.covers.values()] : [review.covers.get(file)];
  const isKept = (path: string): boolean =>
    reviewed.get(path) !== flagged.get(path) && present.get(path) !== flagged.get(path);
  return (
    (review.run.started.base_commit === run.started.base_commit || isSameCode(reviewed, present)) &&
    covers.some(cover => cover !== undefined && leadsHere(cover, review, facts)) &&
    [...flagged.keys(), ...reviewed.keys()].some(isKept)
  );
}
