import { digestOf } from '../../../core/base/digest';
import type { CaseFile } from '../../../generated/case';

/** What prompted a draft. It is written into the case as `source`. */
type CaseOrigin =
  | { readonly type: 'entry_point'; readonly file: string }
  | { readonly type: 'commit'; readonly commit: string; readonly subject: string }
  | { readonly type: 'failure'; readonly run: string; readonly check: string }
  | { readonly type: 'issue'; readonly issue_id: number };

/** A case that could be drafted. Its texts come from outside, and are not yet masked. */
export interface Candidate {
  /** A few words, for the case's id. */
  readonly name: string;
  readonly title: string;
  readonly commands: readonly string[];
  readonly triggers: readonly string[];
  readonly origin: CaseOrigin;
  readonly caseType?: CaseFile['case_type'];
  readonly level?: CaseFile['evidence_level'];
  /** A program that must be on the PATH. */
  readonly needs?: string;
}

export interface LeftOut {
  readonly subject: string;
  readonly reason:
    | 'deploys'
    | 'publishes'
    | 'deletes'
    | 'never_ends'
    | 'rewrites'
    | 'unsafe_command'
    | 'unsafe_name'
    | 'not_an_entry_point'
    | 'unreadable'
    | 'secret'
    | 'no_commands'
    | 'duplicate_issue'
    | 'has_case'
    | 'repeated'
    | 'exists'
    | 'invalid';
  readonly message: string;
}

export type Objection = Omit<LeftOut, 'subject'>;
export type Found = Candidate | LeftOut;

export function isLeftOut(found: Found): found is LeftOut {
  return 'reason' in found;
}

/** The same for two spellings of one command, such as `npm test` and `npm  run test`. */
export function commandKey(command: string): string {
  const spelling = command
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/\b(npm|pnpm|yarn) run(?:-script)? /g, '$1 ');
  return digestOf(spelling).slice('sha256:'.length).slice(0, 16);
}

/** About as many as a person will read at one sitting. */
export const defaultDraftCount = 20;
