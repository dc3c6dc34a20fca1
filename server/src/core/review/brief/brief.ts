import { builtinPromptText } from '../../../generated/embedded';
import { byCodeUnit } from '../../base/collections';
import { type Digest, digestOf } from '../../base/digest';
import { Refusal } from '../../base/refusal';
import type { FileDiff } from '../../model/change';
import type { Source } from '../../model/criteria';
import type { CoveredFile } from '../../model/event';
import type { LineCoverage } from '../../model/test-report';
import { maskSecrets, maskerFor } from '../../secrets/mask';
import type { RuleSelection } from '../../selection/rules';
import { firedRules, withRules } from './fired-rules';
import { flaggedLines, leftOutSection, remainderOf } from './left-out';
import { listDiff } from './listing';
import { sortOut } from './omissions';
import { type OutsideSearch, outsideSection } from './outside-diff';
import { type ListedFile, type Room, pack, roomForLines } from './packing';
import { PartIds, idLength, requirementMark } from './part-id';
import { purposeOfCommits } from './purpose';
import {
  type OmittedFile,
  type OpenBlocker,
  type SettledCheck,
  blockersSection,
  bullets,
  constitutionSection,
  diffNotes,
  lineCoverageSection,
  omittedSection,
  precedentsSection,
  settledSection,
} from './sections';
import { estimateTokens, weightOf, weightPerToken } from './size';
import { type Values, fenceGuard, fillTemplate, stableLength } from './template';

export interface BriefInput {
  readonly files: readonly FileDiff[];
  /** Those that do not fire are ignored. */
  readonly rules: readonly RuleSelection[];
  readonly settled?: readonly SettledCheck[];
  readonly lineCoverage?: LineCoverage | undefined;
  readonly constitution?: readonly Source[];
  readonly precedents?: string;
  readonly lessons?: readonly string[];
  readonly blockers?: readonly OpenBlocker[];
  /** What a reply would cover. An eval's covers nothing. */
  readonly coverage?: ReadonlyMap<string, CoveredFile>;
  /** How many lines of each file's diff an earlier review covered. They are not sent again. */
  readonly reviewed?: ReadonlyMap<string, number>;
  readonly requirement?: string;
  /** The messages of the change's commits, oldest first. They stand in for a missing requirement. */
  readonly commits?: readonly string[];
  /** Finds the code that a part's changed lines can break, or rely on. */
  readonly outside?: OutsideSearch | undefined;
  readonly template?: string;
  readonly language?: string;
  /** Globs that replace `defaultExclusions`. */
  readonly exclude?: readonly string[];
  /** For each part, in estimated tokens. */
  readonly maxTokens?: number;
}

export interface BriefPart {
  /** A report gives it back, to say which bytes it is about. */
  readonly id: string;
  readonly covers: readonly CoveredFile[];
  readonly prompt: string;
  /** How many of the prompt's first characters are the same for any change. */
  readonly stableLength: number;
  readonly digest: Digest;
  readonly files: readonly string[];
  readonly ruleKeys: readonly string[];
  /** `team_rules` is how many of the characters are the repository's own rules. */
  readonly size: { readonly characters: number; readonly tokens: number; readonly team_rules: number };
}

export interface Brief {
  /** Empty when no file is left to show. */
  readonly parts: readonly BriefPart[];
  readonly excluded: readonly OmittedFile[];
  readonly unreadable: readonly OmittedFile[];
  /** The files that are left out because an earlier review covered them. */
  readonly alreadyReviewed: readonly string[];
  readonly savedTokens: number;
}

const defaultMaxTokens = 60_000;
/** With less room than this for its lines, a part shows too little to judge. */
const leastDiffTokens = 200;
/** The most of a part that quotes from files that it does not show. */
const quotedShare = 0.05;

export async function buildBrief(input: BriefInput): Promise<Brief> {
  const ordered = input.files.toSorted((left, right) => byCodeUnit(left.file.path, right.file.path));
  const { shown, excluded, unreadable } = sortOut(ordered, input.exclude);
  const commits = input.requirement ? [] : (input.commits ?? []);
  const texts = {
    rules: constitutionSection(input.constitution ?? []),
    active_rules: precedentsSection(input.precedents ?? ''),
    lessons: bullets(input.lessons ?? []),
    settled_by_tools: settledSection(input.settled ?? []),
    line_coverage: lineCoverageSection(input.lineCoverage),
    open_blockers: blockersSection(input.blockers ?? []),
    requirement: input.requirement ?? '',
    already_reviewed: '',
    language: input.language ?? '',
    outside_code: '',
  };

  // A secret that is recognised in one place is masked wherever else it appears.
  const maskRepeats = await maskerFor(
    [...Object.values(texts), ...commits, ...shown.map(({ diff }) => diff)].join('\n'),
  );
  const mask = async (text: string): Promise<string> =>
    maskRepeats(await maskSecrets(text.trim().replaceAll('\r\n', '\n')));
  const template = await mask(input.template?.trim() ? input.template : builtinPromptText);
  const guard = fenceGuard(template);
  // Half of a secret is not recognised, so the messages are masked before they are cut.
  texts.requirement ||= purposeOfCommits(await Promise.all(commits.map(mask)));
  for (const name of Object.keys(texts) as (keyof typeof texts)[])
    texts[name] = guard(await mask(texts[name]));

  const rules = await firedRules(input.rules, async text => guard(await mask(text)));
  const rulesText = (some: typeof rules): string =>
    (texts.rules + some.map(({ text }) => text).join('')).trimStart();
  const { language, active_rules } = texts;
  const stable = { language, active_rules, rules: rulesText(rules.filter(({ isConstant }) => isConstant)) };
  const listed: ListedFile[] = [];
  for (const { file, diff } of shown)
    listed.push(withRules(file, await listDiff(file.path, diff, text => guard(maskRepeats(text))), rules));

  const ids = new PartIds(
    [...shown.map(({ file }) => file), ...unreadable].flatMap(({ path }) => input.coverage?.get(path) ?? []),
  );
  const mark = input.requirement ? { requirement: requirementMark(input.requirement) } : {};
  const maxTokens = input.maxTokens ?? defaultMaxTokens;
  const { due, leftOut, savedTokens } = remainderOf(listed, input.reviewed ?? new Map());
  const alreadyReviewed = leftOut.map(({ file }) => file.path);
  texts.already_reviewed = guard(await mask(leftOutSection(leftOut)));
  texts.open_blockers += flaggedLines(
    input.blockers ?? [],
    leftOut,
    quotedShare * maxTokens * weightPerToken,
  );
  const fit = async (files: readonly ListedFile[], unshown: readonly OmittedFile[]): Promise<Brief> => {
    const fixed = { ...texts, excluded_files: guard(await mask(omittedSection([...unshown, ...excluded]))) };
    const room = roomIn(template, fixed, maxTokens);
    requireRoom(files, room, maxTokens);
    const fitting = new Set(files.filter(file => linesFit(file, room)));
    if (fitting.size < files.length) {
      const reason = `One of its lines is too long for a brief of ${maxTokens} tokens.`;
      const wide = files.filter(file => !fitting.has(file)).map(({ file }) => ({ ...file, reason }));
      return fit([...fitting], [...unshown, ...wide]);
    }
    const loads = pack(files, room);
    const parts: BriefPart[] = [];
    for (const [index, load] of loads.entries()) {
      const carried = rules.filter(rule => load.rules.has(rule));
      const covers = [...load.files].flatMap(([{ file, hunks }, { start, end }]): CoveredFile[] => {
        const [covered, total] = [input.coverage?.get(file.path), hunks.flat().length];
        const lines = end - start === total ? {} : { lines: [start, end, total] as const };
        return covered ? [{ ...covered, ...lines, ...mark }] : [];
      });
      const id = ids.idOf(covers);
      const values = { ...fixed, rules: rulesText(carried), diff: load.diff.slice(0, -1) };
      if (input.outside) {
        const left = roomForOutside(template, values, id, maxTokens);
        values.outside_code = await outsideSection(input.outside, load, left, text =>
          guard(maskRepeats(text)),
        );
      }
      const diff_notes = diffNotes(index + 1, loads.length, id, Object.values(values).join());
      const prompt = fillTemplate(template, { ...values, diff_notes });
      parts.push({
        id,
        covers,
        prompt,
        stableLength: stableLength(prompt, template, stable),
        digest: digestOf(prompt),
        files: [...load.files.keys()].map(({ file }) => file.path),
        ruleKeys: carried.map(({ key }) => key),
        size: {
          characters: prompt.length,
          tokens: estimateTokens(prompt),
          team_rules: rulesText(carried.filter(({ isBuiltin }) => !isBuiltin)).length,
        },
      });
    }
    return { parts, excluded, unreadable: unshown, alreadyReviewed, savedTokens };
  };
  return fit(due, unreadable);
}

const longestNotes = (id: string): string => diffNotes(999_999, 999_999, id, '[REDACTED] &lt;');

function roomForOutside(
  template: string,
  values: Omit<Values, 'diff_notes'>,
  id: string,
  maxTokens: number,
): number {
  const weigh = (outside_code: string): number =>
    weightOf(fillTemplate(template, { ...values, outside_code, diff_notes: longestNotes(id) }));
  return (maxTokens * weightPerToken - weigh('-')) / (weigh('--') - weigh('-'));
}

function roomIn(template: string, fixed: Omit<Values, 'diff' | 'diff_notes'>, maxTokens: number): Room {
  const least = {
    ...fixed,
    rules: `${fixed.rules}-`,
    diff: '-',
    diff_notes: longestNotes('-'.repeat(idLength)),
  };
  const weigh = (more: Partial<Values>): number => weightOf(fillTemplate(template, { ...least, ...more }));
  const taken = weigh({});
  return {
    free: maxTokens * weightPerToken - taken,
    ruleUses: weigh({ rules: `${least.rules}-` }) - taken,
    diffUses: weigh({ diff: '--' }) - taken,
  };
}

function requireRoom(files: readonly ListedFile[], room: Room, maxTokens: number): void {
  const tightest = files.reduce((least, file) => Math.min(least, roomForLines(file, room)), Infinity);
  const lacking = Math.ceil((leastDiffTokens - tightest / weightPerToken) * room.diffUses);
  if (lacking <= 0) return;
  throw new Refusal(
    'brief_too_large',
    `The prompt, rules, precedents and requirement leave no room for the change in ${maxTokens} tokens. ` +
      `Set SLUICE_MAX_INPUT_TOKENS to at least ${maxTokens + lacking} with a model that takes that many, shorten them, or list rule files under "exclude" in the config.`,
  );
}

function linesFit(file: ListedFile, room: Room): boolean {
  const limit = roomForLines(file, room);
  return file.hunks.every(hunk => hunk.every(({ text }) => weightOf(text) <= limit));
}
