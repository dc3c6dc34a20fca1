import type { ChangeClassEntry } from '../../generated/test-pattern-pack';
import type { RiskLevel } from '../base/levels';
import type { Place, Span } from '../base/span';

/** "perspective", or the kind of file that holds the rule, such as "skill" or "cursor". */
export type RuleKind = string;

/** One glob. Its reader translates the host's dialect, so that a single matcher serves every host. */
export interface Glob extends Place {
  /** As the author wrote it. */
  readonly text: string;
  /** The minimatch pattern, with `dot: true`, that means to Sluice what `text` means to its host. */
  readonly pattern: string;
  readonly ignoreCase?: boolean;
  /** It leaves files out, and what it names is often not in git at all. */
  readonly isExclusion?: boolean;
}

/** The paths that match a trigger and no exclusion. */
export interface PathSet {
  readonly triggers: readonly Glob[];
  readonly excludes: readonly Glob[];
  /** What a change must also do at those paths. An index of paths alone ignores it. */
  readonly content?: ContentTriggers | undefined;
}

export type TriggerChange = NonNullable<ChangeClassEntry['trigger_changes']>[number];

/** An entry of `trigger_lines`. */
export interface LinePattern {
  readonly text: string;
  /** The most steps that `find` can take beyond those of an ordinary search. */
  cost(line: string): number;
  find(line: string): Span | undefined;
}

export interface ContentTriggers {
  readonly lines: readonly LinePattern[];
  readonly changes: readonly TriggerChange[];
  /** Those of the set's triggers that need nothing more. */
  readonly always: readonly Glob[];
  /** Those that need only an edit to more than comments and whitespace. */
  readonly edits: readonly Glob[];
}

export type Activation =
  | { readonly kind: 'paths'; readonly reason?: string }
  | { readonly kind: 'always'; readonly reason: string }
  | { readonly kind: 'never'; readonly reason: string };

export interface VerifyCommand extends Place {
  readonly type: 'shell' | 'unit-test' | 'e2e';
  readonly command: string;
  /** Present when the host gives the arguments as a list, so that `command` is only the program. */
  readonly args?: readonly string[];
  readonly blocking: boolean;
}

/** What a rule tells a reviewer. */
export interface Guidance {
  /** With this, the brief holds nothing else of the rule. */
  readonly summary?: string | undefined;
  readonly description?: string;
  readonly body?: string;
  readonly focus?: readonly string[];
  readonly standards?: readonly string[];
  readonly settledByTools?: readonly string[];
  readonly priorities?: readonly string[];
  readonly prohibited?: readonly string[];
  readonly stopConditions?: readonly string[];
  readonly exceptions?: readonly string[];
}

export interface ImportedText {
  readonly path: string;
  readonly text: string;
}

/** A perspective, a skill or another host's rule. Its place is its id, or where an id would be. */
export interface Rule extends Place, PathSet {
  /** Unique, where ids can collide across hosts. */
  readonly key: string;
  readonly id: string;
  readonly kind: RuleKind;
  readonly name: string;
  readonly activation: Activation;
  readonly guidance: Guidance;
  /** Whether it applies to any code, and so says nothing about one change. */
  readonly isQuiet?: boolean;
  /** The folder that it is for, unless that is the root. */
  readonly scope?: string;
  /** The files that it imports, directly or through others. */
  readonly imports?: readonly ImportedText[];
  /** Whether it says nothing that the constitution does not. */
  readonly repeatsConstitution?: boolean;
  readonly riskLevel?: RiskLevel;
  readonly verify?: readonly VerifyCommand[];
  /** What River asks of a run before it selects this skill. */
  readonly river?: { readonly phases: readonly string[]; readonly contexts: readonly string[] };
}

export interface RiskRule extends Place, PathSet {
  /** Absent for a risk map's `comment_only`, which claims paths and says nothing about them. */
  readonly level: RiskLevel | undefined;
  readonly reason: string | undefined;
  readonly id?: string | undefined;
  /** The rule as it was before exemptions were added to its exclusions. */
  readonly exempted?: { readonly from: PathSet; readonly by: readonly RiskExemption[] };
}

/** Paths that a team has taken out of one built-in risk rule. */
export interface RiskExemption extends Place, PathSet {
  readonly rule: string;
  readonly reason: string;
}
