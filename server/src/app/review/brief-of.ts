import { type Brief, type BriefInput, type BriefPart, buildBrief } from '../../core/brief/brief';
import { type FileDiff, quotePath, unifiedDiff } from '../../core/brief/diffs';
import { type SettledCheck, maxBlockers } from '../../core/brief/sections';
import { byCodeUnit } from '../../core/collections';
import type { Criteria, FileKind } from '../../core/criteria/model';
import type { Digest } from '../../core/digest';
import { isSevere } from '../../core/findings/effect';
import type { TrackedFinding } from '../../core/findings/tracking';
import { type KnownLesson, lessonLines } from '../../core/learning/lessons';
import { Refusal } from '../../core/refusal';
import type { Progress } from '../../core/review/progress';
import { touchedPaths } from '../../core/selection/change';
import { count } from '../../core/wording';
import { locateFindings } from '../findings/locate-findings';
import { scanChange } from '../gate/secret-scan';
import { knownLessons } from '../learning/known-lessons';
import { changedTexts } from '../runs/changed-texts';
import { readArtifact, readHistory } from '../runs/ledger';
import type { Subject } from '../runs/subject';
import { readProgress } from './progress-of';

/** The parts of a brief that come from criteria. */
function criteriaInput({
  files,
  config,
}: Criteria): Pick<BriefInput, 'constitution' | 'precedents' | 'template' | 'language' | 'exclude'> {
  const ofKind = (kind: FileKind): Criteria['files'] =>
    files.filter(file => file.kind === kind && file.loads);
  const hasAgents = files.some(({ path }) => path === 'AGENTS.md');
  return {
    // River reads its main rules before those of its folder, which sort first by name.
    constitution: ofKind('constitution')
      .filter(({ path }) => path !== '.clinerules' || !hasAgents)
      .toSorted((left, right) => left.path.split('/').length - right.path.split('/').length),
    precedents: ofKind('precedents')
      .map(({ text }) => text)
      .join('\n'),
    template: ofKind('prompt')[0]?.text,
    language: config.review?.language,
    exclude: config.review?.exclude,
  };
}

/** What a reviewer is sent. The criteria and the prompt are the base's, so a change cannot soften its own review. */
export async function briefOf(subject: Subject, maxTokens: number | undefined): Promise<Brief> {
  const [progress, blockers] = await Promise.all([readProgress(subject), openBlockers(subject)]);
  const files: FileDiff[] = [];
  for await (const sides of changedTexts(subject)) {
    files.push(
      sides.kind === 'text'
        ? unifiedDiff(sides.file, sides.before, sides.after)
        : { file: sides.file, reason: sides.reason },
    );
  }
  const { criteria, rules } = progress.selection;
  const specified = progress.runs.findLast(({ started }) => started.requirement);
  const digest = specified?.started.requirement?.digest;
  const requirement = specified && digest && (await readArtifact(subject.workspace, specified.id, digest));
  const { workspace, change, start } = subject;
  const source = start.draft ? subject.proposed() : workspace.at(change.base.criteriaCommit).source;
  const { lessons } = await knownLessons(workspace, source, subject);
  const settled = await settledChecks(subject, progress);
  return composeBrief(criteria, lessons, {
    files,
    rules,
    settled,
    requirement,
    maxTokens,
    coverage: progress.coverage,
    blockers: blockers.map(({ finding: { id, source, message }, file, region }) => ({
      id,
      message,
      source: source.name,
      place:
        file === undefined
          ? 'about the whole change'
          : `in ${quotePath(file)}${region ? `, line ${region.line}` : ''}`,
    })),
  });
}

/** Reviewers' blockers from earlier bytes. Reports on these bytes are left out, so that answering a brief does not alter it. */
async function openBlockers(subject: Subject): Promise<TrackedFinding[]> {
  const history = await readHistory(subject);
  const related = history.related.filter(run => !history.matching.includes(run));
  const { findings } = await locateFindings(subject, { ...history, related, shown: undefined }, 'change');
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
  lessons: readonly KnownLesson[],
  input: Pick<
    BriefInput,
    'files' | 'rules' | 'settled' | 'requirement' | 'maxTokens' | 'coverage' | 'blockers'
  >,
): Promise<Brief> {
  const fired = new Set(input.rules.flatMap(({ fires, rule }) => (fires ? rule.id : [])));
  const silent = new Set(criteria.rules.flatMap(({ id }) => (fired.has(id) ? [] : id)));
  const paths = new Set(touchedPaths(input.files.map(({ file }) => file)));
  return buildBrief({
    ...criteriaInput(criteria),
    ...input,
    lessons: lessonLines(lessons, { fired, silent, paths }),
  });
}

export const secretScanName = 'sluice-secrets';

export function servedBy({ config }: Criteria, tool: string): readonly string[] {
  return config.tools?.[tool]?.perspectives ?? (tool === secretScanName ? ['P-01'] : []);
}

export interface BriefReport extends Omit<Brief, 'parts'> {
  readonly change_digest: Digest;
  readonly parts: readonly (Omit<BriefPart, 'ruleKeys' | 'covers'> & {
    readonly rule_keys: readonly string[];
  })[];
}

export function reportBrief({ start }: Subject, brief: Brief): BriefReport {
  const parts = brief.parts.map(({ id, prompt, digest, files, size, ruleKeys }) => ({
    id,
    prompt,
    digest,
    files,
    size,
    rule_keys: ruleKeys,
  }));
  return { change_digest: start.change_digest, ...brief, parts };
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

async function settledChecks(subject: Subject, { runs, selection }: Progress): Promise<SettledCheck[]> {
  const { gates = [] } = selection.criteria.config;
  const settled = new Map<string, SettledCheck>();
  for (const { origin, report } of [
    ...runs.flatMap(run => run.all('report_recorded')),
    (await scanChange(subject)).event,
  ]) {
    for (const { name } of report.sources.filter(({ kind }) => kind === 'tool')) {
      const gate = origin.kind === 'gate' ? gates.find(({ id }) => id === origin.name) : undefined;
      const perspectives = gate?.perspectives ?? servedBy(selection.criteria, name);
      settled.set(name, {
        source: name,
        perspectives,
        findings: report.findings.filter(finding => finding.source.name === name && !finding.pre_existing)
          .length,
      });
    }
  }
  // Gates finish in any order, and the prompt must not depend on it.
  return [...settled.values()].sort((left, right) => byCodeUnit(left.source, right.source));
}
