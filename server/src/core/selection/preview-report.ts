import type { Digest } from '../base/digest';
import type { RiskLevel } from '../base/levels';
import { type FileRegion, type Locate, locatorFor } from '../criteria/locator';
import { type ProblemReport, adjustProblems, reportProblem } from '../criteria/problem-report';
import type { ChangedFile, HiddenPath, Scope } from '../model/change';
import type { EvidenceLevel } from '../model/criteria';
import type { RelatedTests } from '../model/related-tests';
import type { RuleKind } from '../model/rule';
import { type CauseReport, type CodeReport, matchesListed, reportCause } from './code-report';
import type { CriteriaChange } from './criteria-changes';
import type { RuleSelection } from './rules';
import type { Selection } from './select';
import type { SelectedTest, TestSelection } from './tests';

export type { CodeReport };

export interface ChangeReport {
  /** Null for hypothetical paths, which have no contents. */
  readonly scope: Scope | null;
  readonly digest: Digest | null;
  readonly provisional: boolean;
  readonly base_commit: string | null;
  readonly files: readonly ChangedFile[];
  readonly hidden: readonly HiddenPath[];
  /** Under `--head`, the commit that is previewed. */
  readonly head_commit?: string | undefined;
}

export interface RuleReport extends FileRegion {
  readonly key: string;
  readonly id: string;
  readonly kind: RuleKind;
  readonly name: string;
  readonly fires: boolean;
  /** Whether it applies to any code, and so says nothing about this change. */
  readonly quiet: boolean;
  readonly match_count: number;
  readonly matches: readonly (CauseReport & {
    readonly file: string;
    readonly pattern: string;
    readonly expansion: string;
  })[];
  readonly reasons: readonly string[];
  /** What the rule asks of a reviewer, in brief. */
  readonly focus: readonly string[];
}

export interface TestReport extends FileRegion {
  readonly id: string;
  readonly name: string;
  readonly pack_id: string;
  readonly evidence_level: EvidenceLevel;
  readonly basis: SelectedTest['basis'];
  /** The first class that asks for it. Null for a fallback. */
  readonly change_class: string | null;
  /** Without one, the pattern is advice on what to test. */
  readonly has_command: boolean;
  readonly proves: string | null;
  readonly does_not_prove: string | null;
}

interface PackReport extends FileRegion {
  readonly kind: 'perspectives' | 'tests';
  readonly pack_id: string;
  readonly version: string;
  readonly digest: Digest;
  readonly extends_builtin: boolean;
}

export interface PathRiskReport {
  readonly file: string;
  readonly level: RiskLevel;
  readonly reason: string;
  readonly source: FileRegion | null;
  /** The id of the risk rule that gives the level, if it has one. */
  readonly rule?: string | undefined;
}

export interface PreviewReport {
  readonly change: ChangeReport;
  /** How far each changed file was read, and its functions that changed. */
  readonly code: readonly CodeReport[];
  readonly risk_level: RiskLevel;
  readonly risks: readonly PathRiskReport[];
  readonly packs: readonly PackReport[];
  readonly rules: readonly RuleReport[];
  /** It has no related tests where they were not looked for. */
  readonly tests: Partial<RelatedTests> & {
    /** Why related tests were wanted and are missing. */
    readonly related_unchecked?: string;
    readonly selected: readonly TestReport[];
    readonly dropped_min_required: readonly TestReport[];
    readonly active_classes: readonly {
      readonly id: string;
      readonly pack_id: string;
      readonly match_count: number;
    }[];
    readonly shortfalls: readonly {
      readonly pack_id: string;
      readonly min: number;
      readonly missing: number;
    }[];
  };
  readonly criteria_changes: readonly CriteriaChange[];
  /** Criteria files that do not load. While there is one, the preview is incomplete. */
  readonly unloaded: readonly string[];
  readonly problems: readonly ProblemReport[];
}

export function reportPreview(
  change: ChangeReport,
  selection: Selection,
  criteriaChanges: readonly CriteriaChange[],
  {
    code = [],
    mask,
  }: { readonly code?: readonly CodeReport[]; readonly mask?: (text: string) => string } = {},
): PreviewReport {
  const { criteria, risk, rules, tests } = selection;
  const locate = locatorFor(criteria.files);
  const problems = criteria.files.flatMap(file =>
    file.problems.map(found => ({ file: file.path, ...found })),
  );
  const packs = [
    ...criteria.perspectivePacks.map(pack => ({ kind: 'perspectives' as const, pack })),
    ...criteria.testPacks.map(pack => ({ kind: 'tests' as const, pack })),
  ];
  return {
    change,
    code,
    risk_level: risk.level,
    risks: risk.paths.map(({ path, level, reason, source, rule }) => ({
      file: path,
      level,
      reason,
      source: source ? locate(source) : null,
      rule,
    })),
    packs: packs.map(({ kind, pack }) => ({
      kind,
      pack_id: pack.id,
      version: pack.version,
      digest: pack.digest,
      extends_builtin: pack.extendsBuiltin,
      ...locate(pack),
    })),
    rules: rules.map(rule => reportRule(rule, locate, mask)),
    tests: reportTests(tests, locate),
    criteria_changes: criteriaChanges,
    unloaded: criteria.files.filter(file => !file.loads).map(file => file.path),
    problems: adjustProblems([...problems, ...criteria.conflicts], criteria.config).map(found =>
      reportProblem(found, locate),
    ),
  };
}

function reportRule(
  { rule, fires, matches, reasons }: RuleSelection,
  locate: Locate,
  mask?: (text: string) => string,
): RuleReport {
  const { key, id, kind, name, guidance } = rule;
  return {
    key,
    id,
    kind,
    name,
    ...locate(rule),
    fires,
    quiet: rule.isQuiet ?? false,
    match_count: matches.length,
    matches: matches.slice(0, matchesListed).map(match => ({
      file: match.path,
      pattern: match.glob.text,
      expansion: match.expansion,
      ...reportCause(match, mask),
    })),
    reasons,
    focus: guidance.focus ?? (guidance.description === undefined ? [] : [guidance.description]),
  };
}

function reportTests(selections: readonly TestSelection[], locate: Locate): PreviewReport['tests'] {
  const list = (which: 'selected' | 'dropped'): TestReport[] =>
    selections.flatMap(selection =>
      selection[which].map(({ pattern, basis, classes }) => ({
        id: pattern.id,
        name: pattern.name,
        pack_id: selection.pack.id,
        evidence_level: pattern.evidenceLevel,
        basis,
        change_class: classes[0] ?? null,
        has_command: pattern.command !== undefined,
        proves: pattern.proves ?? null,
        does_not_prove: pattern.doesNotProve ?? null,
        ...locate(pattern),
      })),
    );
  return {
    selected: list('selected'),
    dropped_min_required: list('dropped'),
    active_classes: selections.flatMap(({ pack, active }) =>
      active.map(({ changeClass, matches }) => ({
        id: changeClass.id,
        pack_id: pack.id,
        match_count: matches.length,
      })),
    ),
    shortfalls: selections
      .filter(({ shortfall }) => shortfall > 0)
      .map(({ pack, shortfall }) => ({ pack_id: pack.id, min: pack.min, missing: shortfall })),
  };
}
