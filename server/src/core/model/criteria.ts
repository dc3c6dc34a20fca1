import type { Config } from '../../generated/config';
import type { TestPatternEntry } from '../../generated/test-pattern-pack';
import type { Digest } from '../base/digest';
import type { Links } from '../base/links';
import type { Place, Span } from '../base/span';
import type { IgnoredSecret, SecretAllowlist } from './allowlist';
import type { CaseContract } from './case';
import type { FileDiff } from './change';
import type { FileProblem, Problem } from './problem';
import type { Glob, PathSet, RiskExemption, RiskRule, Rule } from './rule';
import type { Syntax } from './syntax';
import type { NamedReports } from './test-report';

export type EvidenceLevel = NonNullable<TestPatternEntry['evidence_level']>;
export type SkillProfile = NonNullable<Config['skill_profiles']>[number]['profile'];
/** The name of a format in the table of criteria formats. */
export type FileKind = keyof NonNullable<Config['locations']> | 'config' | (string & {});

export interface TestPattern extends Place {
  readonly id: string;
  readonly name: string;
  readonly evidenceLevel: EvidenceLevel;
  readonly techniques: readonly string[];
  readonly proves: string | undefined;
  readonly doesNotProve: string | undefined;
  readonly command: string | undefined;
  readonly reports: NamedReports | undefined;
}

export interface ChangeClass extends Place, PathSet {
  readonly id: string;
  readonly required: readonly string[];
  readonly recommended: readonly string[];
  readonly notApplicable: readonly string[];
}

/** Version 1 fires by path alone. */
export type BuiltinVersion = 1 | 2;

/** Its place is its `pack_id`. */
export interface PackIdentity extends Place {
  readonly id: string;
  readonly version: string;
  readonly digest: Digest;
  readonly extendsBuiltin: boolean;
  /** Of the built-in pack that it extends. */
  readonly builtinVersion: BuiltinVersion;
}

export interface PerspectivePack extends PackIdentity {
  /** The pack's own entries, with inherited fields filled in. */
  readonly perspectives: readonly Rule[];
  readonly riskRules: readonly RiskRule[];
  readonly riskExemptions: readonly RiskExemption[];
}

/** Complete: whatever it inherits is filled in. */
export interface TestPack extends PackIdentity {
  readonly min: number;
  readonly max: number;
  readonly fallback: readonly string[];
  readonly classes: readonly ChangeClass[];
  readonly patterns: readonly TestPattern[];
}

export interface Source {
  readonly path: string;
  /** As saved, with any byte order mark and CRLF, so that offsets and fixes fit the file. */
  readonly text: string;
}

export interface ReadOptions {
  /** Overrides the profile that a skill would be inferred to have. */
  readonly profile?: SkillProfile;
  /** Whether the file is part of a Claude Code plugin. */
  readonly inPlugin?: boolean;
}

/** A file that a rule pulls in, as its author wrote it. */
export interface Reference {
  readonly span: Span;
  readonly text: string;
  /** The paths that it may mean, likeliest first. One that is outside the repository has none. */
  readonly candidates: readonly string[];
  /** False for what may as well be a person or a package, as in "@types/node". */
  readonly isPath: boolean;
}

/** What a reader makes of one file, from its text alone. */
export interface ParsedFile {
  /** With an error among them the file does not load, and nothing that it defines is used. */
  readonly problems: readonly Problem[];
  readonly syntax?: Syntax;
  /** Every glob in the file, even when it does not load. */
  readonly globs?: readonly Glob[];
  readonly rules?: readonly Rule[];
  /** What its rules import. */
  readonly references?: readonly Reference[];
  /** The inherited rules that it switches off for its folder. */
  readonly disabledRules?: readonly { readonly id: string; readonly span: Span }[];
  /** Ordered: the first match decides. */
  readonly riskMap?: readonly RiskRule[];
  readonly perspectivePack?: PerspectivePack;
  readonly testPack?: TestPack;
  readonly cases?: readonly CaseContract[];
  readonly precedents?: readonly Precedent[];
  readonly evalCase?: EvalCase;
  readonly allowlists?: readonly SecretAllowlist[];
  readonly ignoredSecrets?: readonly IgnoredSecret[];
  readonly config?: Config;
  readonly profile?: SkillProfile;
}

export interface CriteriaFile extends Source, ParsedFile {
  readonly kind: FileKind;
  readonly loads: boolean;
  /** Where the text really is, when the path is a symbolic link. */
  readonly target?: string;
}

/** Everything that decides how a change is reviewed. */
export interface Criteria {
  readonly config: Config;
  /** Every criteria file that was found, loaded or not, in path order. */
  readonly files: readonly CriteriaFile[];
  readonly rules: readonly Rule[];
  readonly perspectivePacks: readonly PerspectivePack[];
  readonly testPacks: readonly TestPack[];
  readonly cases: readonly CaseContract[];
  /** The highest match decides. */
  readonly riskRules: readonly RiskRule[];
  /** In each map, the first match decides. */
  readonly riskMaps: readonly (readonly RiskRule[])[];
  /** The paths that rules import or would if they existed, each with one file that imports it. */
  readonly imported: ReadonlyMap<string, string>;
  readonly links: Links;
  /** Each folder that a link leads to, by the path at which a host looks for its rules. */
  readonly linkedFolders: ReadonlyMap<string, string>;
  /** Conflicts between files. */
  readonly conflicts: readonly FileProblem[];
}

export interface Expectation {
  readonly verdict: 'pass' | 'fail';
  /** In a failing case, the rule that must be cited. In a passing one, a rule that must not be, at any priority. */
  readonly perspective?: string;
  readonly place?: { readonly file: string; readonly line: number };
}

/** A golden diff. What it expects is kept apart from its files, so that no reviewer is told the answer. */
export interface EvalCase {
  readonly expected: Expectation;
  readonly files: readonly FileDiff[];
}

/** A decision in force. Its place is its heading. */
export interface Precedent extends Place {
  readonly id: string;
  readonly title: string;
  readonly decision: string | undefined;
  readonly extent: Span;
}
