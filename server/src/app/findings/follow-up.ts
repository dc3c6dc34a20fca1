import type { Digest } from '../../core/base/digest';
import { inheritFingerprints } from '../../core/findings/fingerprint';
import { linesOfFix } from '../../core/findings/flagged-text';
import {
  type Occurrence,
  isEarlierBlocker,
  occurrencesIn,
  reportsIn,
  sourceKey,
} from '../../core/findings/occurrences';
import { Outline } from '../../core/findings/outline';
import { ReviewedFile } from '../../core/findings/reviewed-file';
import type { CitedFix, CoveredFile } from '../../core/model/event';
import type { Finding } from '../../core/model/finding';
import type { ClaimedFix, Report } from '../../core/model/report';
import type { History } from '../../core/runs/history';
import { filesOf } from '../../core/runs/run';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';
import { FindingLocator } from './finding-locator';
import { carriedDetails } from './locate-findings';

/** What a report shows of its source's earlier blockers. */
export interface FollowUp {
  readonly outdated: readonly Digest[];
  readonly fixed: readonly CitedFix[];
  /** The files that the fixes' anchors refer to. */
  readonly files: readonly ReviewedFile[];
  /** Claims of a fix that do not count, or could not be checked, each as a sentence. */
  readonly doubts: readonly string[];
}

export async function followUp(
  target: ReviewTarget,
  history: History,
  report: Report,
  covers: readonly CoveredFile[],
): Promise<FollowUp> {
  const earlier = earlierFindings(target, history, report).filter(isEarlierBlocker);
  const locator = new FindingLocator(target, 'change');
  const details = await carriedDetails(target, locator, covers.length > 0 ? earlier : []);
  const outdated = earlier.filter(occurrence => details.get(occurrence)?.isTextGone);

  const result = { fixed: [] as CitedFix[], files: [] as ReviewedFile[], doubts: [] as string[] };
  for (const claim of report.fixes ?? []) {
    const occurrence = earlier.findLast(({ finding }) => finding.id === claim.id);
    const cited = occurrence && (await checkFix(target, locator, occurrence, claim, covers));
    if (cited) {
      result.fixed.push(cited.fix);
      if (cited.file) result.files.push(cited.file);
      if (occurrence.report?.edited?.includes(claim.file))
        result.doubts.push(
          `It says that ${claim.id} is fixed. That report was older than ${claim.file}, so the cited lines could not be compared.`,
        );
    } else {
      const why = occurrence
        ? 'the lines that it cites have not changed since, or were not in this review'
        : 'it reported no such blocker on other bytes';
      result.doubts.push(`It says that ${claim.id} is fixed, but ${why}.`);
    }
  }
  return { ...result, outdated: [...new Set(outdated.map(({ finding }) => finding.fingerprint))] };
}

function earlierFindings({ start }: ReviewedChange, history: History, report: Report): Occurrence[] {
  const sources = new Set(report.sources.map(sourceKey));
  return occurrencesIn(reportsIn(history, start), start, 'deciding').filter(({ finding }) =>
    sources.has(sourceKey(finding.source)),
  );
}

/** A fingerprint holds the file's name, so a finding that is repeated after a rename is given its first one back. */
export async function withEarlierIds(
  target: ReviewTarget,
  history: History,
  report: Report,
  findings: readonly Finding[],
): Promise<readonly Finding[]> {
  const earlier = earlierFindings(target, history, report);
  const present = new Set(
    target.change.files.flatMap(({ path, status }) => (status === 'deleted' ? [] : path)),
  );
  const hasLeft = ({ finding: { file }, run }: Occurrence): boolean =>
    file !== undefined && !present.has(file) && run !== undefined && filesOf(run.started).has(file);
  if (!earlier.some(hasLeft)) return findings;

  const locator = new FindingLocator(target, 'change');
  await locator.read(earlier.flatMap(({ finding }) => finding.file ?? []));
  for (const occurrence of earlier) Object.assign(occurrence, await locator.locate(occurrence));
  return inheritFingerprints(findings, earlier);
}

async function checkFix(
  { start }: ReviewedChange,
  locator: FindingLocator,
  occurrence: Occurrence,
  { file: path, lines }: ClaimedFix,
  covers: readonly CoveredFile[],
): Promise<{ fix: CitedFix; file?: ReviewedFile } | undefined> {
  const { run, report, finding } = occurrence;
  const isEdited = report?.edited?.includes(path) ?? false;
  const [then, now] = [run?.started, start].map(started => started?.files.find(file => file.path === path));
  // A file that is put back as the base has it leaves the change, and so cannot be covered.
  const isReverted =
    !now && covers.length > 0 && (isEdited || run?.started.base_commit === start.base_commit);
  const isShown = isReverted || covers.some(file => file.path === path);
  if (!isShown || (then?.blob === now?.blob && !isEdited)) return undefined;
  const fix = { fingerprint: finding.fingerprint, file: path };
  const text = await locator.textOf(path);
  if (text === undefined) return { fix };

  const earlier = isEdited
    ? await outlineBeforeEdit(locator, occurrence, path, text)
    : await locator.outlineAsReviewed(occurrence, path);
  const range = lines && earlier && linesOfFix(lines, earlier, text);
  const file = new ReviewedFile(text);
  const anchor = range && file.anchor({ unit: 'utf-16', ...range });
  return typeof anchor === 'object' ? { fix: { ...fix, anchor }, file } : undefined;
}

/** The bytes that the report saw are unknown. Any line of the flagged file may be the fix, and elsewhere any that the change alters. */
async function outlineBeforeEdit(
  locator: FindingLocator,
  { run, finding }: Occurrence,
  path: string,
  text: string,
): Promise<Outline | undefined> {
  return path === finding.file ? Outline.ofText(text) : run && locator.outlineInBase(run, path);
}
