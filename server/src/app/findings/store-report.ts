import type { ReportRecorded } from '../../core/model/event';
import { historyOf } from '../../core/runs/history';
import { record } from '../runs/ledger';
import type { ReviewedChange } from '../workspace/review-target';
import type { PreparedReport } from './prepare-report';

/** Adds a report to the run of its change, and says whether the run did not have it already. */
export async function storeReport(
  target: ReviewedChange,
  { event, outlines, missing }: PreparedReport,
): Promise<boolean> {
  const identity = identityOf(event);
  let isNew = false;
  await record(target, (run, all) => {
    const earlier = run.all('report_recorded').findLast(other => identityOf(other) === identity);
    // The same words say something new after a failed attempt, or after a report on other bytes.
    const isOvertaken = historyOf(all, target.start).related.some(other =>
      other.events.some(
        later =>
          later.order > (earlier?.order ?? Infinity) &&
          (later.type === 'report_unread' ||
            (later.type === 'step_finished' && later.status === 'unchecked') ||
            (later.type === 'report_recorded' && later.origin.kind !== 'embedded' && other.id !== run.id)),
      ),
    );
    isNew = !earlier || (isOvertaken && event.origin.kind !== 'embedded');
    return isNew ? { events: missing ? [event, missing] : [event], artifacts: outlines.values() } : {};
  });
  return isNew;
}

function identityOf({ digest, origin, report, covers, git, added }: ReportRecorded): string {
  const file = origin.kind === 'dropped' ? [origin.name, origin.stamp] : [];
  const place = origin.kind === 'embedded' ? [git?.worktree, git?.head, git?.reflog, added] : [];
  const seen = covers?.map(({ path, rules, lines }) => [path, rules, lines]);
  return JSON.stringify([digest, report.sources.map(({ name }) => name), file, place, seen]);
}
