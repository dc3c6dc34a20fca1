import type { Span } from '../base/span';
import type { TriggerChange } from './rule';

/** What in a file's contents fired a rule. */
export interface Cause {
  readonly kind: ('added' | 'removed' | 'changed') | TriggerChange | ('public_moved' | 'edited' | 'unread');
  /** The entry of `trigger_lines` or `trigger_changes`. */
  readonly trigger?: string;
  /** The matched code, or the name of the symbol. It is not masked yet. */
  readonly code?: string | undefined;
  /** The whole line that `code` is from. */
  readonly source?: string;
  readonly line?: number;
  /** Within the line, if that still exists. */
  readonly span?: Span | undefined;
  /** Why the lines were not read. */
  readonly doubt?: string;
}
