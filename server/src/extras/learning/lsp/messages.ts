import type { Answers, Question } from '../../../core/authoring/interview';
import type { FindingParams } from '../../../lsp/messages/findings';
import { request } from '../../../lsp/messages/review';

export type PrecedentStep =
  | { readonly kind: 'question'; readonly question: Question }
  | { readonly kind: 'discarded' }
  | {
      readonly kind: 'recorded';
      readonly id: string;
      /** The documents that the edit was for. */
      readonly uris: readonly string[];
      readonly no_eval_case: string | null;
    };

/** Repeat it with one more answer. At the end the server sends a `workspace/applyEdit` that asks for confirmation. */
export const recordPrecedentRequest = request<FindingParams & { readonly answers: Answers }, PrecedentStep>(
  'sluice/recordPrecedent',
);
