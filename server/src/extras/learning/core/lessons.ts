import { byCodeUnit, groupBy } from '../../../core/base/collections';
import { digestOf } from '../../../core/base/digest';
import { noRule } from '../../../core/findings/citations';
import type { Escape } from '../../../core/formats/lessons/lessons-file';
import type { Lesson } from '../../../core/model/event';
import type { LessonScope } from '../../../core/model/learning';
import { estimateTokens } from '../../../core/review/brief/size';
import type { Run } from '../../../core/runs/run';

export interface KnownLesson extends Lesson {
  /** The same before and after it is shared. */
  readonly id: string;
  readonly origin: 'shared' | 'escape' | 'river' | 'verify' | 'triage';
  /** The only paths that it bears on. */
  readonly files?: readonly string[];
}

export interface LessonGroup {
  readonly rule: string;
  /** In how many runs, or on how many days, it came up. */
  readonly times: number;
  /** Newest first. */
  readonly lessons: readonly KnownLesson[];
}

const briefTokens = 1000;
const longestText = 300;

export const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

export function known(origin: KnownLesson['origin'], lesson: Lesson): KnownLesson {
  const identity = [lesson.date, lesson.run, lesson.rule, lesson.observed].map(oneLine);
  return { id: digestOf(JSON.stringify(identity)).slice(-8), origin, ...lesson };
}

export function lessonOfEscape({ date, summary, rule = noRule, run = '', action = '' }: Escape): KnownLesson {
  return known('escape', { date, run, rule, observed: summary, action, promoteToStatic: false });
}

/** From failed checks, and from reviewers' findings that a person confirmed. A tool needs no reminder of its own. */
export function lessonsOfRuns(runs: readonly Run[], until: Date): KnownLesson[] {
  const isPast = ({ time }: { readonly time: string }): boolean => time <= until.toISOString();
  const reported = runs
    .flatMap(run => run.all('report_recorded'))
    .filter(isPast)
    .flatMap(({ report }) => report.findings);
  const findings = new Map(reported.map(finding => [finding.fingerprint, finding]));
  const verdicts = runs
    .flatMap(run =>
      run
        .all('triaged')
        .filter(isPast)
        .map(event => ({ ...event, run: run.id })),
    )
    .sort((left, right) => byCodeUnit(left.time, right.time));
  const confirmed = [...groupBy(verdicts, ({ fingerprint }) => fingerprint)].flatMap(([fingerprint, all]) => {
    const finding = findings.get(fingerprint);
    const confirmations = all.filter(({ state }) => state === 'accepted' || state === 'fixed');
    const [first] = confirmations;
    if (!first || confirmations.at(-1) !== all.at(-1) || finding?.source.kind !== 'reviewer') return [];
    return known('triage', {
      date: first.time.slice(0, 10),
      run: first.run,
      rule: finding.rule_id ?? noRule,
      observed: finding.message,
      // The reason for the triage can end up in a judgment, and those are for people only.
      action: finding.violated_invariant ?? finding.advice ?? '',
      promoteToStatic: false,
    });
  });
  const failed = runs.flatMap(run => run.all('lesson_recorded')).filter(isPast);
  return [...failed.map(({ lesson }) => known('verify', lesson)), ...confirmed];
}

/** The most repeated first. Of a lesson that is listed twice, the first counts. */
export function groupLessons(all: readonly KnownLesson[]): LessonGroup[] {
  const distinct = [...groupBy(all, ({ id }) => id).values()]
    .flatMap(copies => copies.slice(0, 1))
    .sort(
      (left, right) =>
        byCodeUnit(right.date, left.date) || byCodeUnit(right.run + right.id, left.run + left.id),
    );
  const topicOf = ({ rule, observed }: Lesson): string =>
    rule === noRule ? oneLine(observed).toLowerCase() : rule;
  return [...groupBy(distinct, topicOf).values()]
    .map(lessons => ({
      rule: lessons[0]?.rule ?? noRule,
      times: new Set(lessons.map(({ run, date }) => run || date)).size,
      lessons,
    }))
    .sort((left, right) => right.times - left.times);
}

/** A failed command is filed as its rule's id, a slash and a number. */
export const ruleIdOf = (rule: string): string => rule.replace(/\/\d+$/, '');

/** As many as fit in the budget: one of each group before a second of any, and rules that fire first. */
export function lessonLines(all: readonly KnownLesson[], { fired, silent, paths }: LessonScope): string[] {
  const fires = (rule: string): number => Number(fired.has(ruleIdOf(rule)));
  const cut = (text: string): string => Array.from(oneLine(text)).slice(0, longestText).join('');
  const relevant = all.filter(
    ({ rule, files }) =>
      (fires(rule) || !silent.has(ruleIdOf(rule))) && (!files?.length || files.some(path => paths.has(path))),
  );
  const ranked = groupLessons(relevant)
    .sort((left, right) => fires(right.rule) - fires(left.rule))
    .flatMap(({ lessons }) => lessons.map((lesson, rank) => ({ ...lesson, rank })))
    .sort((left, right) => left.rank - right.rank);
  const lines = [
    ...new Set(
      ranked.map(({ rule, observed, action }) => `[${cut(rule)}] ${cut(observed)} ${cut(action)}`.trim()),
    ),
  ];
  let room = briefTokens;
  const kept = lines.filter(line => (room -= estimateTokens(`- ${line}\n`)) >= 0);
  return kept.length < lines.length
    ? [...kept, `(${lines.length - kept.length} more are left out for size.)`]
    : kept;
}
