import type { Approval } from '../../generated/approval';
import type { Plan } from '../../generated/plan';
import type { TestDesign } from '../../generated/test-design';
import type { Digest } from '../base/digest';
import type { RiskLevel, TriageState } from '../base/levels';
import type { ApprovalNotes, Receipt } from './approval';
import type { BlockerCheck } from './blocker-check';
import type { ChangedFile, Scope } from './change';
import type { CaseResult } from './evidence';
import type { Anchor, FindingSource } from './finding';
import type { RecordedReport } from './report';
import type { FileLineCoverage } from './test-report';

// These shapes are stored for ever. Add optional keys and new events; never rename one or change its meaning.

interface RunFile extends ChangedFile {
  /** Git's id of the new contents. All zeros for a deletion. */
  readonly blob: string;
  /** An older run lacks these three. The old side of a renamed file is at its old path. */
  readonly mode?: string;
  readonly old_blob?: string;
  readonly old_mode?: string;
}

export interface RunStarted {
  readonly type: 'run_started';
  readonly branch: string | null;
  /** Git's name for a linked worktree. It tells detached ones apart. */
  readonly worktree?: string;
  readonly scope: Scope;
  readonly base_commit: string | null;
  readonly change_digest: Digest;
  readonly files: readonly RunFile[];
  readonly config_identity: ConfigIdentity;
  readonly risk_level: RiskLevel;
  readonly fired_rules: readonly string[];
  readonly dropped_tests: readonly string[];
  /** Judged by the change's own criteria, and so never approved. */
  readonly draft?: true;
  /** The digest names an artifact of the run. */
  readonly requirement?: { readonly name: string; readonly digest: Digest };
  readonly writer_model?: string;
  /** The commit under review, when it was not the user's checkout. */
  readonly head_commit?: string;
}

export type ReportOrigin =
  | { readonly kind: 'import' | 'embedded' | 'gate' | 'reviewer' | 'verify'; readonly name: string }
  | {
      readonly kind: 'dropped';
      readonly name: string;
      /** Tells one version of the file from the next. */
      readonly stamp: string;
      /** HEAD was switched after it was written, so it may be about another branch too. */
      readonly switched?: true;
    };

/** A file as a report's source saw it. */
export interface CoveredFile {
  readonly path: string;
  /** Where it was moved from, when its diff showed that. */
  readonly old_path?: string;
  readonly old_blob: string;
  readonly new_blob: string;
  readonly mode: string;
  /** Of the rules that applied to it. */
  readonly rules: Digest;
  /** The lines of its diff that were shown, from 0 and with an exclusive end, when those were not all. */
  readonly lines?: readonly [start: number, end: number, total: number];
  /** Stands for the requirement that it was shown with. */
  readonly requirement?: string;
  /** Kept beside a reviewer's blocker, to check a later claim that the blocker is fixed. */
  readonly outline?: Digest;
}

/** Where git stood when a report came. The work that it is about is followed from there. */
export interface GitState {
  readonly worktree?: string;
  readonly head: string | null;
  /** Marks the newest entry of HEAD's reflog. */
  readonly reflog?: string;
  /** The changed files that differed from HEAD. */
  readonly uncommitted: readonly string[];
}

/** A reviewer's word that an earlier finding is fixed, at lines that have changed since. */
export interface CitedFix {
  readonly fingerprint: Digest;
  readonly file: string;
  /** Absent when the fix is to delete the file. */
  readonly anchor?: Anchor;
}

export interface ReportRecorded {
  readonly type: 'report_recorded';
  /** Of the report's text, so that importing it twice adds nothing. */
  readonly digest: Digest;
  readonly origin: ReportOrigin;
  readonly report: RecordedReport;
  /** Empty when it cannot be tied to bytes. An older report lacks it, and covers its own change digest. */
  readonly covers?: readonly CoveredFile[];
  /** Stands for the model or command that Sluice asked for it. */
  readonly asked?: Digest;
  /** When that may have been more than it covers: it named no brief, and the usual one left files out. */
  readonly may_have_seen?: readonly string[];
  /** Beside a reviewer's blocker, those of the changed files that it does not cover. The fix may come in one of them. */
  readonly outlines?: readonly { readonly path: string; readonly outline: Digest }[];
  /** In an older report: the only files that its source was shown, when that was not all of the change. */
  readonly files?: readonly string[];
  readonly names_other_commit?: true;
  readonly git?: GitState;
  /** Earlier findings whose flagged text the covered files no longer held. */
  readonly outdated?: readonly Digest[];
  /** In the embedded scan: the ids of earlier blockers whose flagged text the change added. */
  readonly added?: readonly string[];
  /** The files that were written after it, so that it is about other bytes of them than its run's. */
  readonly edited?: readonly string[];
  readonly fixed?: readonly CitedFix[];
  /** The tests that had failed before and passed here, by their findings' rule ids. */
  readonly passed_tests?: readonly string[];
}

/** A reply or report arrived and could not be read. It may hold a blocker. */
export interface ReportUnread {
  readonly type: 'report_unread';
  readonly source_kind: FindingSource['kind'];
  /** Who must report again, when that is known. */
  readonly source?: string;
  readonly detail: string;
  /** What it was about, when that was not all of the change. */
  readonly files?: readonly string[];
  readonly git: GitState;
}

/** A person goes on without the run's unread reports. */
interface SetAside {
  readonly type: 'set_aside';
  readonly by: string;
}

/** A person's act. */
export interface Signed {
  readonly by: string;
  readonly reason: string;
}

export interface Triaged extends Signed {
  readonly type: 'triaged';
  readonly fingerprint: Digest;
  readonly state: TriageState;
}

interface Approved extends ApprovalNotes {
  readonly type: 'approved';
  readonly approval: Approval;
  /** Names the artifact that holds the approved texts. */
  readonly kept?: Digest;
}

interface Rejected extends Signed {
  readonly type: 'rejected';
}

/** Withdraws every earlier approval and rejection of its run. */
interface Revoked extends Signed {
  readonly type: 'revoked';
}

export interface ReceiptClaims {
  readonly run_id: string;
  readonly commit: string;
  readonly change_digest: string;
  readonly criteria_digest: string;
  readonly approval_id: Digest;
  readonly approver: string;
  readonly signed: boolean;
  readonly finished_at: string;
}

interface Finished {
  readonly type: 'finished';
  readonly receipt: Receipt<ReceiptClaims>;
}

interface PlanSubmitted {
  readonly type: 'plan_submitted';
  readonly plan: Plan;
  readonly digest: Digest;
}

export interface StepFinished {
  readonly type: 'step_finished';
  readonly step: string;
  /** Of all that the step was given. A result is reused only for the same. */
  readonly input: Digest;
  /** Whether it ran to its end. What it found is in the report beside it. */
  readonly status: 'completed' | 'unchecked';
  readonly detail: string;
  readonly model?: string;
  readonly prompt_digest?: Digest;
  readonly tokens?: { readonly input?: number; readonly output?: number; readonly cached?: number };
  /** Artifacts that hold a model's replies. */
  readonly replies?: readonly Digest[];
  /** The grade of an eval case. */
  readonly passed?: boolean;
  /** What the step could not look at. */
  readonly unproven_scope?: readonly string[];
  /** Files that did not fit in the reviewer's brief. */
  readonly unshown?: readonly string[];
  /** A Sluice that does not know this key lets the blocker stand. */
  readonly check?: BlockerCheck;
}

export interface EvidenceRecorded {
  readonly type: 'evidence_recorded';
  /** Which command or case it is about, such as `pattern:TP-11`. */
  readonly key: string;
  readonly change_digest: Digest;
  readonly base_tree: string | null;
  readonly result: CaseResult;
  readonly in_worktree: boolean;
  /** Ignored files and submodules that the checkout had, and the worktree did not. */
  readonly lacked?: readonly string[];
  /** The files that changed while the command ran. With any, it is evidence of nothing. */
  readonly edited_meanwhile?: readonly string[];
  /** Only a person's rerun takes the place of a failure. */
  readonly rerun_by?: string;
  /** The changed files that its line coverage reports hold. */
  readonly line_coverage?: readonly FileLineCoverage[];
}

export interface Lesson {
  readonly date: string;
  readonly run: string;
  readonly rule: string;
  readonly observed: string;
  readonly action: string;
  readonly promoteToStatic: boolean;
}

export interface LessonRecorded {
  readonly type: 'lesson_recorded';
  readonly lesson: Lesson;
}

interface TestDesignSubmitted {
  readonly type: 'test_design_submitted';
  readonly design: TestDesign;
}

interface PublicationPrepared {
  readonly type: 'publication_prepared';
  /** Names the artifact that holds the payload. */
  readonly digest: Digest;
  readonly wanted: Wanted;
  /** These two are for people to read. */
  readonly destination: string;
  readonly writes: readonly string[];
}

export type RunEvent =
  | RunStarted
  | ReportRecorded
  | ReportUnread
  | SetAside
  | Triaged
  | Approved
  | Rejected
  | Revoked
  | Finished
  | PlanSubmitted
  | StepFinished
  | EvidenceRecorded
  | LessonRecorded
  | PublicationPrepared
  | TestDesignSubmitted;

export interface ConfigIdentity {
  readonly criteria_digest: Digest;
  readonly knowledge_packs: readonly {
    readonly pack_id: string;
    readonly version: string;
    readonly digest: Digest;
  }[];
}

/** What a person asked to publish. */
export interface Wanted {
  readonly pull_request?: number;
  /** All three when there is a pull request and none is named. Only the status can do without one. */
  readonly parts?: readonly PullRequestPart[];
  /** The issues that get the evidence of their cases. */
  readonly issues?: readonly number[];
  /** The title of the status page, or true for the usual one. */
  readonly wiki?: string | true;
  /** The issue to open a pull request for, from the present branch. */
  readonly fix?: number;
}

type PullRequestPart = 'review' | 'summary' | 'status';
