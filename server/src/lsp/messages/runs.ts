import { NotificationType } from 'vscode-languageserver-protocol';
import type { ApproveReport } from '../../app/gate/approve';
import type { CiReview } from '../../app/gate/ci-review';
import type { GateReport } from '../../app/gate/gate';
import type { ReadRequest } from '../../app/gate/read-run';
import type { RunReport, RunSummary } from '../../app/gate/show-runs';
import type { WithdrawReport } from '../../app/gate/withdraw';
import type { ApprovalSummary } from '../../core/gate/approval-summary';
import type { Reading, ViewableFile } from '../../core/gate/reading';
import type { Purpose } from '../../core/model/approval';
import type { ChangedFile } from '../../core/model/change';
import type { Page } from '../../core/pages/page';
import { type Outcome, type RepositoryParams, request } from './review';

export type { GateReport } from '../../app/gate/gate';
export type { RunReport, RunSummary } from '../../app/gate/show-runs';
export type { FileLineCoverage } from '../../core/model/test-report';
export type { ApprovalSummary, CiReview };
export type { ReadFile, Reading, ViewableFile } from '../../core/gate/reading';
export type { Decision, Reason } from '../../core/gate/reasons';

interface ShownRuns {
  /** The latest, newest first. */
  readonly runs: readonly RunSummary[];
  readonly total: number;
  /** Of all runs together. When it changes, details that were asked for earlier are out of date. */
  readonly event_count: number;
}

export interface RunsState extends RepositoryParams {
  /** The decision on the saved files. */
  readonly gate: Outcome<GateReport>;
  readonly runs: Outcome<ShownRuns>;
  /** The saved files of the change, in the order in which to read them. */
  readonly files: readonly ViewableFile[];
  /** Whether CI's runs can be pulled. That is due while the files are as pushed, until it has been tried. */
  readonly ci: 'none' | 'available' | 'due';
}

/** Sent for one repository at a time, to a client that has views. */
export const didChangeRuns = new NotificationType<RunsState>('sluice/didChangeRuns');

export interface RunParams extends RepositoryParams {
  /** An id, or its last six characters. */
  readonly run: string;
}

export const showRunRequest = request<RunParams, RunReport>('sluice/showRun');

/** Gives the run of the present change, and starts one if it has none. */
export const presentRunRequest = request<RepositoryParams, RunParams>('sluice/presentRun');

/** Uses the network, and so needs a trusted workspace. It leaves the repository's scope as it is. */
export const pullCiReviewRequest = request<RepositoryParams, CiReview>('sluice/pullCiReview');

export type ReadParams = RepositoryParams & ReadRequest;

/** Gives a run's own bytes. After a voided approval, it gives only what differs from that. */
export const readRunRequest = request<ReadParams, Reading>('sluice/readRun');

export interface ApprovalParams extends RunParams {
  /** The default is `integrate`. */
  readonly purpose?: Purpose;
  /** The ticks of the files that were viewed. With them, the approval names the Cliff files that were not. */
  readonly viewed?: readonly string[];
}

export const approvalSummaryRequest = request<
  ApprovalParams,
  { readonly summary: ApprovalSummary; readonly page: Page }
>('sluice/approvalSummary');

interface ActParams extends RunParams {
  readonly reason: string;
}

/** `token` comes from the summary that the person saw. */
export const approveRequest = request<ActParams & ApprovalParams & { readonly token: string }, ApproveReport>(
  'sluice/approve',
);

export const rejectRequest = request<ActParams, WithdrawReport>('sluice/reject');

/** The code of a failure whose message is a question. If the person agrees, repeat the request with `confirmed`. */
export const confirmationRequired = 'confirmation_required';

export interface Confirmable {
  readonly confirmed?: boolean;
}

export const revokeRequest = request<ActParams & Confirmable, WithdrawReport>('sluice/revoke');

export const setRunAsideRequest = request<RunParams & Confirmable, { readonly kept_at: string | null }>(
  'sluice/setRunAside',
);

/** The summary's links run this client command, with `DiffParams`. */
export const openDiffCommand = 'sluice.openDiff';

export interface DiffParams extends RunParams {
  readonly file: ChangedFile;
  readonly base_commit: string | null;
  readonly change_digest: string;
  readonly staged: boolean;
}

export interface StoredTextParams extends RepositoryParams {
  readonly path: string;
  /** The whole id of a commit, or "index". */
  readonly from: string;
}

/** A file that is not there has empty text. */
export const storedTextRequest = request<StoredTextParams, string>('sluice/storedText');
