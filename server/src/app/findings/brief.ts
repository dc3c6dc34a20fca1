import { byCodeUnit } from '../../core/base/collections';
import type { Digest } from '../../core/base/digest';
import { isSevere } from '../../core/base/levels';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { constitutionOf } from '../../core/criteria/constitution';
import type { Occurrence } from '../../core/findings/occurrences';
import { quotePath, unifiedDiff } from '../../core/formats/diff/unified-diff';
import type { FileDiff } from '../../core/model/change';
import type { Criteria, FileKind } from '../../core/model/criteria';
import type { Lessons } from '../../core/model/learning';
import { type Brief, type BriefInput, type BriefPart, buildBrief } from '../../core/review/brief/brief';
import { type SettledCheck, maxBlockers } from '../../core/review/brief/sections';
import type { TokenTally } from '../../core/review/brief/size';
import type { Progress } from '../../core/review/progress';
import { maskSecrets } from '../../core/secrets/mask';
import { secretScanName } from '../../core/secrets/secret';
import { touchedPaths } from '../../core/selection/change';
import { distinctGuidance } from '../../core/selection/distinct-guidance';
import type { Reviewer } from '../ports/reviewer';
import { changedTexts } from '../runs/changed-texts';
import { readHistory } from '../runs/ledger';
import { lineCoverageOf } from '../runs/line-coverage';
import { readProgress } from '../runs/progress';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';
import { alreadyReviewed, earlierHistory } from './already-reviewed';
import { locateFindings } from './locate-findings';
import { outsideSearchOf } from './outside-code/outside-code';
import { commitMessages, requirementOf } from './purpose';
import { scanChange } from './secret-scan';

/** The parts of a brief that come from criteria. */
function criteriaInput({
  files,
  config,
}: Criteria): Pick<BriefInput, 'constitution' | 'precedents' | 'template' | 'language' | 'exclude'> {
  const ofKind = (kind: FileKind): Criteria['files'] =>
    files.filter(file => file.kind === kind && file.loads);
  return {
    constitution: constitutionOf(files),
    precedents: ofKind('precedents')
      .map(({ text }) => text)
      .join('\n'),
    template: ofKind('prompt')[0]?.text,
    language: config.review?.language,
    exclude: config.review?.exclude,
  };
}

export interface BriefOptions {
  /** In place of the run's. */
  readonly requirement?: string | undefined;
  /** Only what the parts cover is wanted, so no code outside the diff is read. */
  readonly coversOnly?: boolean;
  /** Also the files that an earlier review covered. */
  readonly full?: boolean | undefined;
  /** The one that Sluice will ask, unless the brief is handed out. */
  readonly reviewer?: Reviewer;
}

/** What a reviewer is sent. The criteria and the prompt are the base's, so a change cannot soften its own review. */
export async function briefOf(
  target: ReviewTarget,
  maxTokens: number | undefined,
  options: BriefOptions = {},
): Promise<Brief> {
  const [progress, blockers] = await Promise.all([readProgress(target), openBlockers(target)]);
  const files: FileDiff[] = [];
  for await (const sides of changedTexts(target)) {
    files.push(
      sides.kind === 'text'
        ? unifiedDiff(sides.file, sides.before, sides.after)
        : { file: sides.file, reason: sides.reason },
    );
  }
  const { criteria, rules } = progress.selection;
  // A run keeps its requirement masked.
  const requirement =
    options.requirement === undefined
      ? await requirementOf(target, progress)
      : await maskSecrets(options.requirement);
  const { workspace, change, start } = target;
  const source = start.draft ? target.proposed() : workspace.at(change.base.criteriaCommit).source;
  const lessons = await workspace.host.learning.lessons(target, source);
  const settled = await settledChecks(target, progress);
  return composeBrief(criteria, lessons, {
    files,
    rules,
    settled,
    lineCoverage: await lineCoverageOf(target, progress),
    requirement,
    commits: requirement ? [] : await commitMessages(target),
    maxTokens,
    coverage: progress.coverage,
    outside: options.coversOnly ? undefined : outsideSearchOf(target),
    reviewed: options.full
      ? undefined
      : await alreadyReviewed(target, progress, requirement, options.reviewer),
    blockers: blockers.map(({ finding: { id, source, message }, file, region }) => ({
      id,
      message,
      source: source.name,
      flagged:
        file !== undefined && region
          ? { path: file, line: region.line, endLine: region.end_line }
          : undefined,
      place:
        file === undefined
          ? 'about the whole change'
          : `in ${quotePath(file)}${region ? `, line ${region.line}` : ''}`,
    })),
  });
}

/** Reviewers' blockers from earlier bytes. */
async function openBlockers(target: ReviewTarget): Promise<Occurrence[]> {
  const { findings } = await locateFindings(target, earlierHistory(await readHistory(target)), 'change');
  return findings
    .filter(
      ({ finding, effect }) =>
        finding.source.kind === 'reviewer' && isSevere(finding) && effect.kind !== 'elsewhere',
    )
    .filter(({ triage }) => triage?.state !== 'false_positive' && triage?.state !== 'waived')
    .slice(0, maxBlockers);
}

/** The one way to a prompt, for a review and for an eval. */
export function composeBrief(
  criteria: Criteria,
  lessons: Lessons,
  input: Omit<BriefInput, keyof ReturnType<typeof criteriaInput> | 'lessons'>,
): Promise<Brief> {
  const fired = new Set(input.rules.flatMap(({ fires, rule }) => (fires ? rule.id : [])));
  const silent = new Set(criteria.rules.flatMap(({ id }) => (fired.has(id) ? [] : id)));
  const paths = new Set(touchedPaths(input.files.map(({ file }) => file)));
  return buildBrief({
    ...criteriaInput(criteria),
    ...input,
    rules: distinctGuidance(input.rules, constitutionOf(criteria.files)),
    // The embedded scan runs on every change, so only its findings are news.
    settled: input.settled?.filter(({ source, findings }) => source !== secretScanName || findings > 0),
    lessons: lessons({ fired, silent, paths }),
  });
}

export function servedBy({ config }: Criteria, tool: string): readonly string[] {
  return config.tools?.[tool]?.perspectives ?? (tool === secretScanName ? ['P-01'] : []);
}

export interface BriefReport extends Pick<Brief, 'excluded' | 'unreadable'> {
  readonly change_digest: Digest;
  readonly already_reviewed: readonly string[];
  readonly tokens: TokenTally;
  readonly parts: readonly (Omit<BriefPart, 'ruleKeys' | 'covers' | 'stableLength'> & {
    readonly rule_keys: readonly string[];
  })[];
}

export function reportBrief({ start }: ReviewedChange, brief: Brief): BriefReport {
  const parts = brief.parts.map(({ id, prompt, digest, files, size, ruleKeys }) => ({
    id,
    prompt,
    digest,
    files,
    size,
    rule_keys: ruleKeys,
  }));
  const { excluded, unreadable, alreadyReviewed: already_reviewed } = brief;
  return {
    change_digest: start.change_digest,
    parts,
    excluded,
    unreadable,
    already_reviewed,
    tokens: tokensOf(brief),
  };
}

export function tokensOf({ parts, savedTokens }: Brief): TokenTally {
  return { sent: parts.reduce((total, { size }) => total + size.tokens, 0), saved: savedTokens };
}

/** Parts are counted from 1. */
export function partOf({ parts }: Brief, number: number): BriefPart {
  const part = parts[number - 1];
  if (part) return part;
  const advice =
    parts.length > 0
      ? 'Ask for one of those.'
      : 'Nothing has changed, or every changed file is excluded. Try another scope.';
  throw new Refusal('no_such_part', `The brief has ${count(parts.length, 'part')}. ${advice}`);
}

async function settledChecks(target: ReviewTarget, { runs, selection }: Progress): Promise<SettledCheck[]> {
  const { gates = [] } = selection.criteria.config;
  const settled = new Map<string, SettledCheck>();
  for (const { origin, report } of [
    ...runs.flatMap(run => run.all('report_recorded')),
    (await scanChange(target)).event,
  ]) {
    for (const { name } of report.sources.filter(({ kind }) => kind === 'tool')) {
      const scanner = origin.kind === 'gate' ? gates.find(({ id }) => id === origin.name) : undefined;
      const perspectives = scanner?.perspectives ?? servedBy(selection.criteria, name);
      const own = report.findings.filter(finding => finding.source.name === name && !finding.pre_existing);
      const places = own.flatMap(({ file: path, anchor, rule_id: rule = '' }) =>
        path !== undefined && anchor ? { path, line: anchor.line, rule } : [],
      );
      settled.set(name, { source: name, perspectives, findings: own.length, places });
    }
  }
  // Scanners finish in any order, and the prompt must not depend on it.
  return [...settled.values()].sort((left, right) => byCodeUnit(left.source, right.source));
}
