import { isCarriedBlocker, occurrencesIn, reportsIn } from '../../core/findings/occurrences';
import { unreadIn } from '../../core/findings/unread-reports';
import type { ReportRecorded } from '../../core/model/event';
import type { StartedRun } from '../../core/runs/run';
import { gitStateOf } from '../runs/git-past';
import { readHistory } from '../runs/ledger';
import type { ReviewTarget } from '../workspace/review-target';
import { carriedDetails, ownLocator } from './locate-findings';
import { type SecretScan, scanChange } from './secret-scan';
import { storeReport } from './store-report';

/** Adds the embedded scan to the run of its change. */
export async function storeScan(target: ReviewTarget): Promise<SecretScan> {
  const [scan, place] = await Promise.all([scanChange(target), placeOfWork(target)]);
  await storeReport(target, { ...scan, event: { ...scan.event, ...place } });
  return scan;
}

/** A copy of flagged work leaves no trace in git, so it is followed from each place where the gate has seen it. */
async function placeOfWork(target: ReviewTarget): Promise<Pick<ReportRecorded, 'git' | 'added'>> {
  const { start } = target;
  const history = await readHistory(target);
  const isFollowed = (run: StartedRun): boolean =>
    run.summary?.flagged?.length !== 0 || unreadIn(run).length > 0;
  if (!history.related.some(isFollowed)) return {};
  const carried = occurrencesIn(reportsIn(history, start), start, 'deciding').filter(isCarriedBlocker);
  const [git, details] = await Promise.all([
    gitStateOf(target),
    carriedDetails(target, ownLocator(target), carried),
  ]);
  const added = [...details].flatMap(([{ finding }, { isOnChangedLine }]) =>
    isOnChangedLine ? finding.id : [],
  );
  return added.length > 0 ? { git, added: [...new Set(added)] } : { git };
}
