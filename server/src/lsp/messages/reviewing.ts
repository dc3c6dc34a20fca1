import { ProgressType } from 'vscode-languageserver-protocol';
import type { BriefReport } from '../../app/findings/brief';
import type { ModelReply } from '../../app/ports/reviewer';
import type { ReviewReport } from '../../app/review/review';
import { type RepositoryParams, request } from './review';

export type { ModelReply } from '../../app/ports/reviewer';
export type { ReviewReport } from '../../app/review/review';

interface Sized {
  /** The most that one part of the brief may hold. */
  readonly maxInputTokens?: number;
}

/** The editor's own proxy settings. Each outranks its variable. */
interface EditorProxy {
  readonly url?: string;
  readonly bypass?: readonly string[];
}

interface Extent {
  /** Also the files that were reviewed before. */
  readonly full?: boolean;
}

/** It comes from the user's own settings, never from a file in the repository. */
export type ReviewerChoice = Sized &
  (
    | { readonly kind: 'none' }
    /** One of the client's own models, which the server reaches with `completeRequest`. */
    | { readonly kind: 'editor'; readonly model: string }
    | { readonly kind: 'command'; readonly command: string }
    | {
        readonly kind: 'http';
        readonly model: string;
        readonly baseUrl?: string;
        readonly key?: string;
        readonly proxy?: EditorProxy;
      }
  );

export interface ProgressParams extends RepositoryParams {
  /** Names the `$/progress` notifications of this request. */
  readonly progressToken?: string;
}

/** Needs a trusted workspace, and can be cancelled. */
export const reviewRequest = request<
  ProgressParams & Extent & { readonly reviewer: ReviewerChoice },
  ReviewReport
>('sluice/review');

/** What the review is doing now. */
export const reviewProgress = new ProgressType<{ readonly message: string }>();

export interface CompleteParams {
  readonly model: string;
  readonly prompt: string;
  /** A reply with more characters is not read, so the client may stop there. */
  readonly maxLength: number;
}

/** From the server to the client, during a review by a reviewer of the kind `editor`. */
export const completeRequest = request<CompleteParams, ModelReply>('sluice/complete');

export const briefRequest = request<RepositoryParams & Sized & Extent, BriefReport>('sluice/brief');
