import { NotificationType } from 'vscode-languageserver-protocol';
import type { ImportReport } from '../../app/findings/import-findings';
import type { FindingsReport } from '../../app/findings/list-findings';
import type { TriageState } from '../../core/base/levels';
import type { FindingReport } from '../../core/findings/finding-report';
import { type Outcome, type RepositoryParams, request } from './review';

export type { TriageState } from '../../core/base/levels';

export type { FindingReport };

export interface ShownFindings extends FindingsReport {
  /** How many findings of a huge list are left out. None of them blocks or needs approval. */
  readonly omitted: number;
}

export interface FindingsState extends RepositoryParams {
  readonly findings: Outcome<ShownFindings>;
}

/** Sent for one repository at a time, to a client that has views. */
export const didChangeFindings = new NotificationType<FindingsState>('sluice/didChangeFindings');

export interface FindingUpdates extends RepositoryParams {
  /** Each replaces the finding at its index in the last list. All else stays as it was. */
  readonly updates: readonly { readonly index: number; readonly finding: FindingReport }[];
}

/** Typing moves a few findings of what may be thousands. Sent only to a client that asks for `findingUpdates`. */
export const didUpdateFindings = new NotificationType<FindingUpdates>('sluice/didUpdateFindings');

export const importReportRequest = request<
  RepositoryParams & { readonly uri: string },
  ImportReport['imported']
>('sluice/importReport');

export interface FindingParams extends RepositoryParams {
  readonly id: string;
}

export const triageRequest = request<
  FindingParams & { readonly state: TriageState; readonly reason: string },
  null
>('sluice/triage');

export interface FixPromptParams extends RepositoryParams {
  /** Without one, the prompt is for every blocker. */
  readonly id?: string;
}

/** A prompt that asks a coding agent for the fix. */
export const fixPromptRequest = request<FixPromptParams, string>('sluice/fixPrompt');

/** The server answers by sending the client a `workspace/applyEdit` for the document's present version. */
export const applySuggestionRequest = request<FindingParams, null>('sluice/applySuggestion');
