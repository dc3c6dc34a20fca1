import type { PullRequest } from '../../../core/model/tracker';

/** Why `sluice comment` posts nothing, or not everything. */
export interface Obstacle {
  readonly code: string;
  readonly message: string;
  readonly next_step: string;
}

export const obstacles = {
  notOptedIn: {
    code: 'not_opted_in',
    message: "The base's config does not allow comments.",
    next_step: 'Merge "publish": { "comments": true } into .sluice/config.json.',
  },
  noToken: {
    code: 'no_token',
    message: 'The job has no forge, or no token for it.',
    next_step: 'Set SLUICE_TRACKER and SLUICE_TRACKER_TOKEN.',
  },
  noForge: {
    code: 'unsupported_target',
    message: 'The tracker has no pull requests.',
    next_step: 'Set SLUICE_TRACKER to the code host.',
  },
  readOnly: {
    code: 'tracker_unauthorized',
    message: "The forge does not let this token comment. A fork's jobs get one that only reads.",
    next_step:
      'For a fork, a maintainer pushes its commits to a branch of this repository. Otherwise give the job a valid token that may write to pull requests.',
  },
} as const satisfies Record<string, Obstacle>;

const expected = ['not_opted_in', 'no_token', 'tracker_unauthorized', 'target_closed', 'head_moved'];

/** A job that is set up as it should be meets these too, so they do not fail it. */
export const isExpected = ({ code }: Obstacle): boolean => expected.includes(code);

interface Judged {
  readonly commit: string | null;
  readonly isWholeBranch: boolean;
}

/** Whether what was judged is the pull request as it now stands. */
export function obstacleOn(
  number: number,
  pull: PullRequest | undefined,
  judged: Judged,
): Obstacle | undefined {
  const of = (code: string, message: string, next_step: string): Obstacle => ({ code, message, next_step });
  if (!pull)
    return of(
      'target_missing',
      `The project has no pull request #${number}.`,
      'Check the number and the project.',
    );
  if (pull.state === 'closed')
    return of('target_closed', 'The pull request is closed.', 'Reopen it to get comments.');
  if (judged.commit === null)
    return of(
      'stale_evidence',
      'No commit holds the change that was judged.',
      "Keep the job's own files outside the working tree, or pass --head HEAD.",
    );
  if (pull.head.commit !== judged.commit)
    return of(
      'head_moved',
      `The pull request is at ${pull.head.commit.slice(0, 12)}, and this job judged ${judged.commit.slice(0, 12)}.`,
      "The newer commit's job will comment. If there is no newer commit, check out the pull request's head, not a merge of it.",
    );
  if (!judged.isWholeBranch)
    return of(
      'stale_evidence',
      'What was judged is not all that the pull request would merge.',
      `Fetch with history, and pass --base origin/${pull.base}.`,
    );
  return undefined;
}
