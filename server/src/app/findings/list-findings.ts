import { type FindingReport, reportFinding } from '../../core/findings/finding-report';
import { isSameReview, shortId } from '../../core/runs/history';
import { readHistory } from '../runs/ledger';
import { type ReviewTarget, type TargetRequest, openTarget } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { unreadInInbox } from './inbox';
import { type LocatedFindings, locateFindings } from './locate-findings';

export interface FindingsReport {
  /** The run of this change, else the branch's latest. */
  readonly run_id: string | null;
  readonly stale: boolean;
  /** Everyone who has reported on that run, with or without findings. */
  readonly sources: readonly string[];
  readonly findings: readonly FindingReport[];
  /** Reports and runs that could not be read. While there is one, the list is incomplete. */
  readonly unread: readonly string[];
}

export interface ListedFindings {
  readonly report: FindingsReport;
  readonly located: LocatedFindings;
  readonly target: ReviewTarget;
}

/** Every finding that stands, where it is today. It writes nothing. */
export async function listFindings(workspace: Workspace, request: TargetRequest): Promise<ListedFindings> {
  const target = await openTarget(workspace, request);
  const history = await readHistory(target);
  const located = await locateFindings(target, history, request.head === undefined ? 'today' : 'change');
  const { shown } = history;
  const report = {
    run_id: shown?.id ?? null,
    stale: shown !== undefined && !isSameReview({ ...shown.started, draft: undefined }, target.start),
    sources: [
      ...new Set(
        shown?.all('report_recorded').flatMap(event => event.report.sources.map(({ name }) => name)),
      ),
    ],
    findings: located.findings.filter(({ isWithdrawn }) => !isWithdrawn).map(reportFinding),
    unread: [
      ...located.damaged.map(
        ({ id, message }) =>
          `Run ${id} is damaged. ${message} A person runs: sluice run set-aside ${shortId(id)}`,
      ),
      ...(await unreadInInbox(target)),
      ...located.unread.map(({ event }) => event.detail),
    ],
  };
  return { report, located, target };
}
