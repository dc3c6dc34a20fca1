import type { IssueSnapshot, PrunedIssue } from '../../generated/issue-snapshot';
import type { trackerKinds } from '../base/trackers';

interface Listed {
  readonly number: number;
  readonly title: string;
  readonly body: string;
  /** A merged pull request is closed. */
  readonly state: 'open' | 'closed';
  readonly url: string | null;
  readonly labels: readonly string[];
  readonly updatedAt: string | null;
}

export interface Issue extends Listed {
  readonly kind: 'issue';
}

/** A pull request as a list of issues shows it. */
interface ListedPullRequest extends Listed {
  readonly kind: 'pull_request';
  readonly draft: boolean;
}

export interface PullRequest extends ListedPullRequest {
  readonly head: { readonly branch: string; readonly commit: string };
  readonly base: string;
}

export type ListedItem = Issue | ListedPullRequest;
export type Item = Issue | PullRequest;

/** A comment, or the summary of a review. */
export interface Post {
  readonly id: number;
  /** Spelled as the tracker's `whoAmI` spells it. Null for an account that is gone. */
  readonly author: string | null;
  readonly body: string;
  readonly url: string | null;
}

export interface PullRequestReview extends Post {
  readonly commit: string | null;
}

/** A comment on a line of a pull request. */
export interface ReviewComment extends Post {
  readonly path: string;
  /** In the new file, as the forge last placed it. Null on a removed line, or where the forge has lost it. */
  readonly line: number | null;
  readonly resolved: boolean;
  /** The forge's own name for its thread, if it has one. */
  readonly thread: string | null;
}

export interface NewReviewComment {
  readonly path: string;
  /** The file's path in the base, if it was renamed. */
  readonly oldPath?: string | undefined;
  /** In the new file. Of a range, the last. */
  readonly line: number;
  /** The first line of a range. Gitea has no ranges, and puts the comment on `line`. */
  readonly startLine?: number | undefined;
  readonly body: string;
}

export interface CommitStatus {
  readonly context: string;
  readonly state: 'success' | 'failure' | 'error' | 'pending';
  /** GitHub takes at most 140 characters. */
  readonly description: string;
}

export interface WikiPage {
  readonly text: string;
  /** Who saved it last. Gitea gives only the name in the wiki's git history, which need not be an account. */
  readonly author: string | null;
  readonly url: string | null;
}

export type TrackerKind = (typeof trackerKinds)[number];

export interface TrackerSettings {
  readonly kind: TrackerKind;
  /** With no slash at its end. For GitHub it is the address of the API. */
  readonly url: string;
  /** `owner/name`, a GitLab project's path with all its groups, or a Redmine project's identifier. */
  readonly project: string;
  /** Never store or print this. Without one, only a public project can be read. */
  readonly token?: string;
}

export type NamedTracker = Pick<TrackerSettings, 'kind'> & Partial<TrackerSettings>;

export interface TrackerFlags {
  readonly tracker?: string;
  readonly trackerUrl?: string;
  readonly trackerProject?: string;
}

export interface FileToSync {
  readonly name: string;
  readonly text: string;
  /** Stands for the time of fetching where the file gives none, so that an old file is not a fresh sync. */
  readonly modifiedMs: number | undefined;
  /** What the user says that the file is from. */
  readonly from: NamedTracker | undefined;
}

export interface SyncSummary {
  readonly open_issues: number;
  /** These three are since the last sync. */
  readonly added: readonly number[];
  readonly changed: readonly number[];
  readonly pruned: readonly PrunedIssue[];
}

/** The synced issues, with the cases that prove each. */
export interface ProvedIssues extends Pick<IssueSnapshot, 'tracker' | 'url' | 'project'> {
  readonly issues: readonly {
    readonly number: number;
    readonly duplicate_of: number | null;
    readonly cases: readonly {
      readonly draft: boolean;
      readonly evidence: { readonly fresh: boolean } | null;
    }[];
  }[];
}

export interface PreparedWrites {
  readonly decision: string;
  readonly reasons: readonly {
    readonly code: string;
    readonly message: string;
    readonly next_step: string;
  }[];
  readonly writes: readonly { readonly state: string }[];
}
