import type { RepositoryParams } from './review';

/** From the user's own settings and secrets, never from the workspace. */
export interface TrackerChoice {
  readonly kind: string;
  readonly url: string;
  readonly project: string;
  readonly token?: string;
}

export interface TrackerParams extends RepositoryParams {
  readonly tracker: TrackerChoice;
}
