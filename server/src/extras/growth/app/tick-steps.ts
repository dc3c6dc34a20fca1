import { type CasesReport, runCases } from '../../../app/verify/run-cases';
import type { Workspace } from '../../../app/workspace/workspace';
import { digestOf } from '../../../core/base/digest';
import { count, listed } from '../../../core/base/wording';
import { describeFault } from '../../../core/evidence/freshness';
import type { FileToSync, PreparedWrites, SyncSummary, TrackerSettings } from '../../../core/model/tracker';
import { type DueCases, dueCases } from './due-cases';
import { type GenerateReport, generateCases } from './generate';
import { readState, withState } from './state-store';

export interface TickRequest {
  readonly settings?: TrackerSettings | undefined;
  /** In place of a tracker: reads issues that were already fetched. */
  readonly issueFile?: (() => Promise<FileToSync>) | undefined;
  /** The status page's title, true for the usual one, or false for no page. */
  readonly wiki: string | boolean;
  /** Growth stops while this many drafts wait for a person. */
  readonly count: number;
  readonly dryRun: boolean;
  readonly signal: AbortSignal;
  readonly onStart?: ((id: string) => void) | undefined;
}

export interface TickStep<Report> {
  /** `skipped` was not asked for, `idle` found nothing to do, and `blocked` could not do all that it found. */
  readonly status: 'done' | 'planned' | 'idle' | 'skipped' | 'blocked';
  readonly message: string;
  /** Why it is blocked. */
  readonly code?: string;
  readonly report?: Report;
}

export interface RunStepReport extends DueCases {
  readonly run_id: string | null;
  readonly results: CasesReport['results'];
}

const noTracker = { status: 'skipped', message: 'No tracker or file of issues was given.' } as const;

export async function syncStep(workspace: Workspace, request: TickRequest): Promise<TickStep<SyncSummary>> {
  const { settings, issueFile, dryRun, signal } = request;
  const trackers = await workspace.host.trackers();
  const sync = issueFile
    ? async () => trackers.syncFromFile(workspace, await issueFile())
    : settings &&
      (async () => trackers.syncFromTracker(workspace, await workspace.host.tracker(settings, signal)));
  if (!sync) return noTracker;
  if (dryRun) return { status: 'planned', message: 'Would sync. The other steps go by the last sync.' };
  const report = await sync();
  const { open_issues, added, changed, pruned } = report;
  const isNews = added.length + changed.length + pruned.length > 0;
  const news = isNews
    ? `${added.length} new, ${changed.length} changed, ${pruned.length} gone`
    : 'none changed';
  return {
    status: isNews ? 'done' : 'idle',
    message: `${count(open_issues, 'open issue')}: ${news}.`,
    report,
  };
}

export async function growStep(
  workspace: Workspace,
  request: TickRequest,
): Promise<TickStep<GenerateReport>> {
  const { dryRun } = request;
  const waiting = (await workspace.criteria()).cases.filter(({ draft }) => draft).length;
  const report = await generateCases(workspace, {
    mode: 'growing',
    dryRun,
    count: Math.max(request.count - waiting, 0),
  });
  const { drafts, deferred } = report;
  const rest = deferred > 0 ? ` Confirm or delete drafts to make room for ${deferred} more.` : '';
  if (drafts.length === 0) return { status: 'idle', message: `No new draft.${rest}`, report };
  const message = `${dryRun ? 'Would write' : 'Wrote'} ${count(drafts.length, 'draft')}.${rest}`;
  return { status: dryRun ? 'planned' : 'done', message, report };
}

export async function runStep(workspace: Workspace, request: TickRequest): Promise<TickStep<RunStepReport>> {
  const { dryRun, signal, onStart } = request;
  const found = await dueCases(workspace);
  const ids = found.due.map(({ case_id }) => case_id);
  const { run_id = null, results = [] } =
    ids.length > 0 && !dryRun ? await runCases(workspace, { ids, signal, onStart }) : {};
  const report = { ...found, run_id, results };

  const faults = results.flatMap(result => {
    if (result.stale)
      return [{ code: 'files_changed', message: `Files changed while ${result.case_id} ran.` }];
    return result.blocked
      ? [{ code: result.blocked.reason, message: `${result.case_id}: ${describeFault(result)}` }]
      : [];
  });
  if (found.broken.length > 0)
    faults.push({
      code: 'case_invalid',
      message: `Did not load: ${listed(found.broken)}. Run "sluice check".`,
    });
  if (faults[0])
    return {
      status: 'blocked',
      code: faults[0].code,
      message: faults.map(({ message }) => message).join(' '),
      report,
    };
  if (ids.length === 0)
    return { status: 'idle', message: 'No confirmed case, or its code, has changed.', report };
  const message = `${dryRun ? 'Would run' : 'Ran'} ${count(ids.length, 'case')}.`;
  return { status: dryRun ? 'planned' : 'done', message, report };
}

export async function prepareStep(
  workspace: Workspace,
  request: TickRequest,
): Promise<TickStep<PreparedWrites>> {
  const { settings, issueFile, dryRun, signal } = request;
  if (!settings && !issueFile) return noTracker;
  if (dryRun)
    return { status: 'planned', message: 'Would prepare writes, if the issues or their evidence changed.' };
  const { tracker, url, project, issues } = await (await workspace.host.trackers()).list(workspace, {});
  if (tracker === null || url === null || project === null)
    return {
      status: 'skipped',
      message: 'The file of issues was given with no tracker and project to write to.',
    };

  // One refused write stops them all, so an issue that the gate is sure to refuse is not asked for.
  const proved = issues.filter(({ duplicate_of, cases }) => {
    const confirmed = cases.filter(({ draft }) => !draft);
    return (
      duplicate_of === null && confirmed.length > 0 && confirmed.every(({ evidence }) => evidence?.fresh)
    );
  });
  const wiki =
    tracker === 'github' || tracker === 'gitlab' || request.wiki === false ? undefined : request.wiki;
  // Our own comment moves an issue's time of update, which is no news.
  const news = issues.map(issue => ({ ...issue, updated_at: null }));
  const prepared = digestOf(JSON.stringify([url, project, wiki, news]));
  if ((proved.length === 0 && wiki === undefined) || prepared === (await readState(workspace)).prepared)
    return { status: 'idle', message: 'There is nothing new to write.' };

  const numbers = proved.map(({ number }) => number);
  const publishing = await workspace.host.publishing();
  const report = await publishing.prepare(workspace, { issues: numbers, wiki, settings, signal });
  const [refusal] = report.reasons;
  if (refusal) {
    const message = report.reasons.map(reason => `${reason.message} ${reason.next_step}`).join(' ');
    return { status: 'blocked', code: refusal.code, message, report };
  }
  await withState(workspace, (state, save) => save({ ...state, prepared }));
  const due = report.writes.filter(({ state }) => state !== 'already_there').length;
  if (due === 0) return { status: 'idle', message: 'The tracker has it all already.', report };
  return {
    status: 'done',
    message: `Prepared ${count(due, 'write')}, and sent nothing. To see the payload: sluice publish`,
    report,
  };
}
