import { NotificationType, ProgressType } from 'vscode-languageserver-protocol';
import type { FileRegion } from '../../core/criteria/locator';
import { type Outcome, type RepositoryParams, request } from './review';
import type { ProgressParams } from './reviewing';

/** A verify command or a case. */
export interface Check {
  /** It stays the same through edits and restarts. */
  readonly key: string;
  readonly id: string;
  readonly title: string;
  /** Null for a command of a submitted plan. */
  readonly location: FileRegion | null;
}

export interface ChecksState extends RepositoryParams {
  /** The commands that the present change calls for. */
  readonly change: Outcome<{
    /** When it differs, earlier results are about other bytes. */
    readonly bytes: string;
    readonly commands: readonly Check[];
  }>;
  readonly cases: readonly Check[];
  /** The case files that do not load. */
  readonly broken: readonly string[];
}

/** Sent for one repository at a time, to a client that has views. */
export const didChangeChecks = new NotificationType<ChecksState>('sluice/didChangeChecks');

export interface CheckMessage {
  readonly text: string;
  readonly comparison?: { readonly expected: string; readonly actual: string };
}

/** Its text is masked, and holds no terminal escapes. */
export interface CheckOutcome {
  readonly key: string;
  /** Only `passed` is evidence. `errored` could not tell, and `skipped` proved nothing. */
  readonly state: 'passed' | 'failed' | 'errored' | 'skipped';
  readonly messages: readonly CheckMessage[];
  readonly output: string;
  readonly duration_ms: number;
}

export type CheckEvent = { readonly key: string; readonly state: 'started' } | CheckOutcome;

export const checkProgress = new ProgressType<CheckEvent>();

/** A person's act: it takes the place of an earlier failure. Needs a trusted workspace, and can be cancelled. */
export const runChecksRequest = request<
  ProgressParams & { readonly keys: readonly string[] },
  readonly CheckOutcome[]
>('sluice/runChecks');
