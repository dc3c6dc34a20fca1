import type { Location, Position } from 'vscode-languageserver-protocol';
import type { Answers, Question } from '../../core/authoring/interview';
import { type RepositoryParams, request } from './review';

export type { Answers, Question } from '../../core/authoring/interview';

/** The command of a code lens that fires. A client with views provides it, and it takes `FiringFilesParams`. */
export const showFiringFilesCommand = 'sluice.showFiringFiles';

export interface FiringFilesParams {
  readonly uri: string;
  /** Where the lens starts. */
  readonly position: Position;
}

export interface FiringFile {
  readonly path: string;
  /** The glob or other trigger that matches it. */
  readonly pattern: string;
  /** The line that fired it, if one did. */
  readonly line?: number | undefined;
  /** Null for a file that the change deletes or moves away. */
  readonly uri: string | null;
}

export const firingFilesRequest = request<FiringFilesParams, FiringFile[]>('sluice/firingFiles');

export interface CreateParams extends RepositoryParams {
  readonly what: 'skill' | 'perspective';
  /** Every answer so far. */
  readonly answers: Answers;
  /** The code that a perspective is for. Its paths and line trigger are then chosen from lists. */
  readonly from?: Location | undefined;
}

export type CreateStep =
  | { readonly kind: 'question'; readonly question: Question }
  | { readonly kind: 'created'; readonly location: Location };

/** Repeat it with one more answer until it creates. A new file is written, and an existing one is edited through the client. */
export const createRequest = request<CreateParams, CreateStep>('sluice/create');
