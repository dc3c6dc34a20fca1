import { type Digest, digestOf } from '../../core/base/digest';
import { type Occurrence, isEarlierBlocker, sourceKey } from '../../core/findings/occurrences';
import { unreadIn } from '../../core/findings/unread-reports';
import type { RunEvent } from '../../core/model/event';
import { requirementMark } from '../../core/review/brief/part-id';
import { type Answer, linesReviewed } from '../../core/review/incremental';
import { type Progress, countsAsReview } from '../../core/review/progress';
import type { History } from '../../core/runs/history';
import type { Reviewer } from '../ports/reviewer';
import { readHistory } from '../runs/ledger';
import { reviewableFiles } from '../runs/reviewable-files';
import type { ReviewTarget } from '../workspace/review-target';
import { locateFindings } from './locate-findings';

export const identityOf = ({ name, model, command }: Reviewer): Digest =>
  digestOf(JSON.stringify([name, model, command]));

/** Without what was said of these bytes, so that answering one part of a brief does not alter the others. */
export function earlierHistory(history: History): History {
  const isEarlier = (event: RunEvent): boolean =>
    event.type === 'report_recorded' && event.edited !== undefined;
  const related = history.related.flatMap(run => {
    if (!history.matching.includes(run)) return run;
    return run.events.some(isEarlier) ? run.only(event => isEarlier(event) || event.type === 'triaged') : [];
  });
  return { ...history, related, shown: undefined };
}

/**
 * How many lines of each file need not be sent again. For a `reviewer` that Sluice asks, only its own answers count.
 * Nobody knows who will answer a brief that is handed out, so there any review of earlier bytes does.
 */
export async function alreadyReviewed(
  target: ReviewTarget,
  progress: Progress,
  requirement: string | undefined,
  reviewer: Reviewer | undefined,
): Promise<ReadonlyMap<string, number>> {
  const { start: now } = target;
  const whole = await readHistory(target);
  const history = reviewer ? whole : earlierHistory(whole);
  const identity = reviewer && identityOf(reviewer);
  const counts = countsAsReview(progress.selection.criteria.config, progress.writerModel);
  const answers = history.related
    .filter(({ started }) => started.draft === now.draft)
    .flatMap(run => run.all('report_recorded').map((report): Answer => ({ run, report })))
    .filter(({ report }) => report.report.sources.some(counts) && (!identity || report.asked === identity));
  if (answers.length === 0) return new Map();

  const isOwn = ({ finding: { source } }: Occurrence): boolean =>
    source.kind === 'reviewer' &&
    sourceKey(source) === sourceKey({ ...source, name: reviewer?.name ?? source.name });
  const { findings, stranded, unread } = await locateFindings(target, history, 'change');
  const lately = reviewer ? [] : whole.matching.flatMap(unreadIn).filter(({ event }) => event.files);
  const showable = await reviewableFiles(target);
  const coverage = [...progress.coverage.values()].filter(({ path }) => showable.get(path));
  const reviewed = linesReviewed({
    now,
    current: history.current,
    coverage,
    requirement: requirement ? requirementMark(requirement) : undefined,
    answers,
    blockers: findings.filter(
      each => isOwn(each) && isEarlierBlocker(each) && each.effect.kind !== 'elsewhere',
    ),
    stranded: stranded().filter(isOwn),
    unread: [...unread, ...lately].filter(({ event }) => event.source_kind === 'reviewer'),
  });
  // Whoever asks for a brief wants one, also when nothing is new.
  return reviewer || coverage.some(({ path }) => !reviewed.has(path)) ? reviewed : new Map();
}
