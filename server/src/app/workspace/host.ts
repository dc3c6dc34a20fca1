import type { Source } from '../../core/model/criteria';
import type { Wanted } from '../../core/model/event';
import type { EvalOutcome, Lessons } from '../../core/model/learning';
import type {
  FileToSync,
  NamedTracker,
  PreparedWrites,
  ProvedIssues,
  SyncSummary,
  TrackerFlags,
  TrackerSettings,
} from '../../core/model/tracker';
import type { StepResult } from '../../core/review/steps';
import type { History } from '../../core/runs/history';
import type { IssueSnapshot } from '../../generated/issue-snapshot';
import type { ReviewerOptions } from '../ports/reviewer';
import type { System } from '../ports/system';
import type { Tracker } from '../ports/tracker';
import type { CriteriaSource } from './criteria-source';
import type { ReviewTarget, TargetRequest } from './review-target';
import type { Clone, Workspace } from './workspace';

/** The machine, and all that anything outside an extra asks of it. Each extra is loaded on first use. */
export interface Host extends System {
  readonly learning: Learning;
  trackers(): Promise<Trackers>;
  publishing(): Promise<Publishing>;
  /** `signal` cancels its requests. */
  tracker(settings: TrackerSettings, signal: AbortSignal): Promise<Tracker>;
}

export interface Learning {
  /** Those that `source` shares and those of this clone's runs, as they stood when the change's review began. */
  lessons(target: ReviewTarget, source: CriteriaSource): Promise<Lessons>;
  /** Nothing, unless the change touches the constitution, precedents, prompt or evals. */
  evals(target: ReviewTarget, history: History): Promise<EvalOutcome | undefined>;
  runEvals(target: ReviewTarget, redo: boolean, options: ReviewerOptions): Promise<StepResult>;
  starterEvals(): Promise<readonly Source[]>;
}

export interface Trackers {
  settings(flags: TrackerFlags, env: System['env']): TrackerSettings | undefined;
  named(flags: TrackerFlags, env: System['env']): NamedTracker | undefined;
  /** Nothing before the first sync. */
  snapshot(clone: Clone): Promise<IssueSnapshot | undefined>;
  requirement(
    clone: Clone,
    issue: number,
    tracker: Tracker | undefined,
  ): Promise<{ name: string; text: string }>;
  list(workspace: Workspace, request: TargetRequest): Promise<ProvedIssues>;
  syncFromFile(clone: Clone, file: FileToSync): Promise<SyncSummary>;
  syncFromTracker(clone: Clone, tracker: Tracker): Promise<SyncSummary>;
}

export interface Publishing {
  /** A stored payload, as lines for the person who is to approve it. */
  describe(payload: string): string[];
  prepare(
    workspace: Workspace,
    request: Wanted & { readonly settings: TrackerSettings | undefined; readonly signal: AbortSignal },
  ): Promise<PreparedWrites>;
}
