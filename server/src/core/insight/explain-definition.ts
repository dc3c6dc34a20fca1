import type { RiskLevel } from '../base/levels';
import type { FileRegion, Locate } from '../criteria/locator';
import { type ProblemReport, reportProblem } from '../criteria/problem-report';
import type { PathIndex } from '../globs/path-index';
import type { Scope } from '../model/change';
import type { EvidenceLevel, TestPack, TestPattern } from '../model/criteria';
import type { FileProblem } from '../model/problem';
import type { Glob, PathSet, Rule, RuleKind, VerifyCommand } from '../model/rule';
import { needsOf } from '../selection/content-reasons';
import type { RuleFilter } from '../selection/rules';
import { type Definition, type DefinitionState, homeOf } from './definitions';
import { describeGlob } from './describe-glob';
import { type Firing, verdictOn } from './firing';

export interface GlobReport extends FileRegion {
  readonly text: string;
  /** The minimatch pattern that means what `text` means to its host. */
  readonly pattern: string;
  readonly reading: string;
  /** Files in the repository. Null in a file that does not load, whose globs may be too costly to try. */
  readonly match_count: number | null;
  /** In an entry that reads the lines: what a change at such a path needs to fire it. */
  readonly needs?: 'nothing' | 'an edit' | 'a trigger';
}

interface Globs {
  readonly globs: readonly GlobReport[];
  readonly excludes: readonly GlobReport[];
  /** Files in the repository that match a glob and no exclusion. */
  readonly file_count: number | null;
  readonly trigger_lines: readonly string[];
  readonly trigger_changes: readonly string[];
}

interface RuleDetails extends Globs {
  readonly type: 'rule';
  readonly key: string;
  readonly kind: RuleKind;
  readonly name: string;
  /** Each kind of guidance that the rule has, such as `focus` or `prohibited`. */
  readonly asks: Readonly<Record<string, readonly string[]>>;
  readonly risk_level: RiskLevel | null;
  readonly verify: readonly Pick<VerifyCommand, 'type' | 'command' | 'args' | 'blocking'>[];
  readonly river: NonNullable<Rule['river']> | null;
}

interface ClassDetails extends Globs {
  readonly type: 'change_class';
  readonly required: readonly string[];
  readonly recommended: readonly string[];
  readonly not_applicable: readonly string[];
}

interface PatternDetails {
  readonly type: 'test_pattern';
  readonly name: string;
  readonly evidence_level: EvidenceLevel;
  readonly proves: string | null;
  readonly does_not_prove: string | null;
  readonly command: string | null;
  readonly required_by: readonly string[];
  readonly recommended_by: readonly string[];
}

export type DefinitionReport = (RuleDetails | ClassDetails | PatternDetails) &
  FileRegion & {
    readonly id: string;
    readonly standing: DefinitionState;
    readonly change: Firing;
    readonly problems: readonly ProblemReport[];
  };

export interface IdExplanation {
  readonly subject: 'id';
  readonly scope: Scope;
  readonly definitions: readonly DefinitionReport[];
}

export interface ExplainContext {
  readonly tree: PathIndex;
  /** The paths of the current change, or why they are not known. */
  readonly changed: PathIndex | string;
  readonly filter: RuleFilter;
  readonly problems: readonly FileProblem[];
  readonly locate: Locate;
}

export function explainDefinition(definition: Definition, around: ExplainContext): DefinitionReport {
  const { entry, standing } = definition;
  return {
    id: entry.id,
    ...around.locate(entry),
    standing,
    ...detailsOf(definition, around),
    change: verdictOn(definition, around.changed, around.filter),
    problems: around.problems
      .filter(found => concerns(found, definition))
      .map(found => reportProblem(found, around.locate)),
  };
}

/** In a file of many entries, only a problem on this entry's id or globs is its own, unless it is not in force. */
function concerns({ file, span, severity, code }: FileProblem, definition: Definition): boolean {
  const { entry, standing } = definition;
  if (file !== homeOf(definition)) return false;
  if (standing === 'not_loaded' ? severity === 'error' : code === 'pack-superseded') return true;
  if ('kind' in entry && entry.kind !== 'perspective' && entry.kind !== 'coderabbit') return true;
  const places = [entry, ...('triggers' in entry ? [...entry.triggers, ...entry.excludes] : [])];
  return places.some(
    place => place.file === file && place.span.start <= span.end && span.start <= place.span.end,
  );
}

function detailsOf(
  definition: Definition,
  { tree, locate }: ExplainContext,
): RuleDetails | ClassDetails | PatternDetails {
  const reportGlob = (glob: Glob): GlobReport => ({
    text: glob.text,
    pattern: glob.pattern,
    ...locate(glob),
    ...(definition.standing === 'not_loaded'
      ? { reading: 'not tried', match_count: null }
      : { reading: describeGlob(glob), match_count: tree.matching(glob).length }),
  });
  const globsOf = ({ triggers, excludes, content }: PathSet): Globs => ({
    globs: triggers.map(glob => ({ ...reportGlob(glob), ...(content && { needs: needsOf(content, glob) }) })),
    trigger_lines: content?.lines.map(({ text }) => text) ?? [],
    trigger_changes: content?.changes ?? [],
    excludes: excludes.map(reportGlob),
    file_count: definition.standing === 'not_loaded' ? null : tree.select({ triggers, excludes }).length,
  });
  switch (definition.type) {
    case 'rule':
      return { ...ruleDetails(definition.entry), ...globsOf(definition.entry) };
    case 'change_class': {
      const { required, recommended, notApplicable } = definition.entry;
      return {
        type: 'change_class',
        required,
        recommended,
        not_applicable: notApplicable,
        ...globsOf(definition.entry),
      };
    }
    case 'test_pattern':
      return patternDetails(definition.entry, definition.pack);
  }
}

function ruleDetails({
  key,
  kind,
  name,
  guidance,
  riskLevel,
  verify = [],
  river,
}: Rule): Omit<RuleDetails, keyof Globs> {
  const { settledByTools: settled_by_tools, stopConditions: stop_conditions, body, ...others } = guidance;
  const asks = Object.entries({ ...others, stop_conditions, settled_by_tools, body })
    .map(([field, value]) => [field, [value ?? []].flat().filter(text => text !== '')] as const)
    .filter(([, texts]) => texts.length > 0);
  return {
    type: 'rule',
    key,
    kind,
    name,
    asks: Object.fromEntries(asks),
    risk_level: riskLevel ?? null,
    verify: verify.map(({ type, command, args, blocking }) => ({ type, command, args, blocking })),
    river: river ?? null,
  };
}

function patternDetails(pattern: TestPattern, { classes }: TestPack): PatternDetails {
  const asking = (basis: 'required' | 'recommended'): string[] =>
    classes.filter(changeClass => changeClass[basis].includes(pattern.id)).map(({ id }) => id);
  return {
    type: 'test_pattern',
    name: pattern.name,
    evidence_level: pattern.evidenceLevel,
    proves: pattern.proves ?? null,
    does_not_prove: pattern.doesNotProve ?? null,
    command: pattern.command ?? null,
    required_by: asking('required'),
    recommended_by: asking('recommended'),
  };
}
