import { NotificationType } from 'vscode-languageserver-protocol';
import type { RelatedCommand, RelatedTests } from '../../core/model/related-tests';
import type { Outcome, RepositoryParams } from './review';

export type { RelatedTest } from '../../core/model/related-tests';

export interface RelatedTestsState extends RepositoryParams {
  readonly tests: Outcome<RelatedTests & { readonly commands: readonly RelatedCommand[] }>;
}

/** Sent to a client that has views, apart from the preview. It is about saved files. */
export const didChangeRelatedTests = new NotificationType<RelatedTestsState>('sluice/didChangeRelatedTests');
