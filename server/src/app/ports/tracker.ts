import { Refusal } from '../../core/base/refusal';
import type {
  CommitStatus,
  Item,
  ListedItem,
  Post,
  PullRequest,
  PullRequestReview,
  TrackerKind,
  WikiPage,
} from '../../core/model/tracker';

/**
 * One project in a tracker. Lists are whole, however many pages they take. Every failure is a `Refusal`.
 * A write is sent once: after `UnknownOutcome` it may have happened, and after any other refusal it has not.
 */
export interface Tracker {
  readonly kind: TrackerKind;
  readonly url: string;
  readonly project: string;
  /** Redmine shows text as Textile or as Markdown, and its API does not say which. */
  readonly markup: 'markdown' | 'unknown';

  /** The token's account, to compare with the authors of posts. */
  whoAmI(): Promise<string>;
  /** Every open issue and pull request. */
  openItems(): Promise<ListedItem[]>;
  /** Nothing if the project has no such number. A project that cannot be seen is refused. */
  item(number: number): Promise<Item | undefined>;
  /** Oldest first. */
  comments(number: number): Promise<Post[]>;
  comment(number: number, body: string): Promise<Post>;
  editComment(number: number, id: number, body: string): Promise<Post>;

  /** Redmine has none. */
  readonly forge: Forge | undefined;
  /** GitHub has no API for its wikis. */
  readonly wiki: Wiki | undefined;
}

/** It has no verdict, so it can neither approve nor ask for changes. */
export interface AdvisoryReview {
  readonly commit: string;
  readonly body: string;
  /** Lines of the new file. GitHub refuses the whole review if one lies outside the pull request's diff. */
  readonly comments: readonly { readonly path: string; readonly line: number; readonly body: string }[];
}

interface NewPullRequest {
  /** A branch that is already in the project. */
  readonly head: string;
  readonly base: string;
  readonly title: string;
  readonly body: string;
}

/** The part of a tracker that knows the code. */
export interface Forge {
  /** Those that were submitted, oldest first. */
  reviews(number: number): Promise<PullRequestReview[]>;
  review(number: number, review: AdvisoryReview): Promise<PullRequestReview>;
  /** The latest of each context. */
  statuses(commit: string): Promise<CommitStatus[]>;
  setStatus(commit: string, status: CommitStatus): Promise<void>;
  branchExists(branch: string): Promise<boolean>;
  /** The open pull requests from a branch of the project itself, not of a fork. */
  pullRequestsFrom(branch: string): Promise<PullRequest[]>;
  openPullRequest(request: NewPullRequest): Promise<PullRequest>;
}

export interface Wiki {
  page(title: string): Promise<WikiPage | undefined>;
  /** Creates the page, or replaces its text. */
  write(title: string, text: string, message: string): Promise<{ readonly url: string | null }>;
}

/** A write was sent and no clear answer came back. Read the tracker before sending it again. */
export class UnknownOutcome extends Refusal {
  constructor(message: string) {
    super('tracker_outcome_unknown', message);
  }
}

export const statusStates = ['success', 'failure', 'error', 'pending'] as const;
