import { Refusal } from '../../core/base/refusal';
import type {
  CommitStatus,
  Item,
  ListedItem,
  NewReviewComment,
  Post,
  PullRequest,
  PullRequestReview,
  ReviewComment,
  TrackerKind,
  WikiPage,
} from '../../core/model/tracker';

/** The comments under an issue or a pull request that are on no line. */
export interface Conversations {
  /** Oldest first. */
  comments(number: number): Promise<Post[]>;
  comment(number: number, body: string): Promise<Post>;
  editComment(number: number, id: number, body: string): Promise<Post>;
}

/**
 * One project in a tracker. Lists are whole, however many pages they take. Every failure is a `Refusal`.
 * A write is sent again only after a rate limit turned it down. After `UnknownOutcome` it may have happened,
 * and after any other refusal it has not.
 * A number here is an issue's. GitLab numbers merge requests apart, so reach a pull request through `forge`.
 */
export interface Tracker extends Conversations {
  readonly kind: TrackerKind;
  readonly url: string;
  readonly project: string;
  /** Redmine shows text as Textile or as Markdown, and its API does not say which. */
  readonly markup: 'markdown' | 'unknown';

  /** The token's account, to compare with the authors of posts. */
  whoAmI(): Promise<string>;
  /** Every open issue and pull request. On GitLab, one of each may have the same number. */
  openItems(): Promise<ListedItem[]>;
  /** Nothing if the project has no such number. A project that cannot be seen is refused. */
  item(number: number): Promise<Item | undefined>;

  /** Redmine has none. */
  readonly forge: Forge | undefined;
  /** Only Gitea's and Redmine's are written. */
  readonly wiki: Wiki | undefined;
}

/** It has no verdict, so it can neither approve nor ask for changes. */
export interface AdvisoryReview {
  readonly commit: string;
  /** May be empty if there are comments. It is posted last, so where it stands the review is whole. */
  readonly body: string;
  readonly comments: readonly NewReviewComment[];
  /** Knows a comment that the caller wrote for another review, which Gitea may have left pending. */
  readonly isOwn?: (body: string) => boolean;
}

export interface PostedReview {
  /** Null if nothing was posted. */
  readonly url: string | null;
  /** Those whose place the forge would not take, by their index in `comments`. The rest are posted. */
  readonly refused: readonly { readonly index: number; readonly reason: string }[];
}

interface NewPullRequest {
  /** A branch that is already in the project. */
  readonly head: string;
  readonly base: string;
  readonly title: string;
  readonly body: string;
}

/** The part of a tracker that knows the code. A number here is a pull request's. */
export interface Forge extends Conversations {
  /**
   * The info string of a fenced block that offers to replace all the lines of a comment.
   * Nothing where the forge has no suggestions, as Gitea has none.
   */
  suggestionInfo(lines: Pick<NewReviewComment, 'line' | 'startLine'>): string | undefined;
  pullRequest(number: number): Promise<PullRequest | undefined>;
  /** Those that were submitted, oldest first. */
  reviews(number: number): Promise<PullRequestReview[]>;
  /**
   * This may take a request for each comment, so after any failure some may be posted.
   * A review that was posted in part can be sent again, and doubles none of them. Look first for a whole one.
   */
  review(number: number, review: AdvisoryReview): Promise<PostedReview>;
  /** The submitted comments on lines, with their replies, oldest first. */
  reviewComments(number: number): Promise<ReviewComment[]>;
  editReviewComment(number: number, comment: ReviewComment, body: string): Promise<void>;
  /** Resolves or reopens a comment's thread. False where the forge cannot, or will not for this token. */
  setResolved(number: number, comment: ReviewComment, resolved: boolean): Promise<boolean>;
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
