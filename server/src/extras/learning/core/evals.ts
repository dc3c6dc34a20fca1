import { groupBy } from '../../../core/base/collections';
import { type Digest, digestOf, digestOfText } from '../../../core/base/digest';
import { count, listed } from '../../../core/base/wording';
import { PathIndex } from '../../../core/globs/path-index';
import type { Criteria, CriteriaFile, EvalCase, FileKind } from '../../../core/model/criteria';
import type { RequiredCheck } from '../../../core/model/required-check';
import { ruleSection } from '../../../core/review/brief/sections';
import type { CommandLine } from '../../../core/runs/command-lines';
import type { History } from '../../../core/runs/history';
import { touchedPaths } from '../../../core/selection/change';
import { ruleSubstance } from '../../../core/selection/criteria-changes';
import { type RuleSelection, selectRule } from '../../../core/selection/rules';

export const evalStep = 'eval';

const promptKinds: readonly FileKind[] = ['constitution', 'precedents', 'prompt'];

export interface Trial {
  readonly path: string;
  /** Absent when the file does not load. */
  readonly evalCase: EvalCase | undefined;
  /** Those that its paths can fire. */
  readonly rules: readonly RuleSelection[];
  /** Of the case and the criteria that it meets. A rename, another case or an unrelated edit leaves it alone. */
  readonly input: Digest;
}

export interface Attempt {
  /** Absent when the reviewer gave no answer to grade. */
  readonly passed: boolean | undefined;
  readonly detail: string;
}

export interface EvalCaseResult {
  readonly case: string;
  readonly status: 'passed' | 'failed' | 'flaky' | 'not_run' | 'could_not_run';
  readonly passes: number;
  readonly attempts: number;
  readonly detail: string;
}

/** The evals of a change that requires them. */
export interface EvalResults {
  readonly cases: readonly EvalCaseResult[];
  /** The base's cases that the change does not have. */
  readonly missing: readonly string[];
}

export function requiresEvals(changed: PathIndex, files: readonly CriteriaFile[]): boolean {
  return files.some(
    ({ kind, path, target = path }) =>
      (kind === 'evals' || promptKinds.includes(kind)) && (changed.has(path) || changed.has(target)),
  );
}

export function trialsOf({ files, rules, config }: Criteria): Trial[] {
  const common = files
    .filter(({ kind }) => promptKinds.includes(kind))
    .map(({ text }) => digestOfText(text.trimEnd()));
  return files
    .filter(({ kind }) => kind === 'evals')
    .map(({ path, evalCase }) => {
      const paths = new PathIndex(touchedPaths(evalCase?.files.map(({ file }) => file) ?? []));
      const fired = rules.map(rule => selectRule(rule, paths, {})).filter(({ fires }) => fires);
      const guidance = fired
        .filter(({ rule }) => !rule.repeatsConstitution)
        .map(({ rule }) =>
          digestOfText(ruleSection(rule) + ((rule.content ?? rule.imports) ? ruleSubstance(rule) : '')),
        );
      const input = digestOf(JSON.stringify([1, common, config.review, guidance, evalCase ?? path]));
      return { path, evalCase, rules: fired, input };
    });
}

/** Every attempt on record for this work, by input. A new run or branch does not shed a failure. */
export function recordedAttempts({ related, current }: History): ReadonlyMap<Digest, readonly Attempt[]> {
  const runs = [...new Set([...related, ...(current ? [current] : [])])];
  const events = runs
    .flatMap(run => run.all('step_finished'))
    .filter(({ step }) => step.startsWith(`${evalStep}:`));
  return new Map(
    [...groupBy(events, ({ input }) => input)].map(([input, all]) => [
      input,
      all.map(({ passed, detail }) => ({ passed, detail })),
    ]),
  );
}

/** One failure stands however many passes follow it. */
export function resultOf({ path, evalCase }: Trial, all: readonly Attempt[] = []): EvalCaseResult {
  const graded = all.filter(({ passed }) => passed !== undefined);
  const failure = graded.findLast(({ passed }) => !passed);
  const passes = graded.filter(({ passed }) => passed).length;
  const counts = { case: path, passes, attempts: graded.length };
  if (!evalCase)
    return { ...counts, status: 'could_not_run', detail: 'It does not load. "sluice check" says why.' };
  if (failure) return { ...counts, status: passes > 0 ? 'flaky' : 'failed', detail: failure.detail };
  const last = graded.at(-1) ?? all.at(-1);
  if (!last) return { ...counts, status: 'not_run', detail: '' };
  return { ...counts, status: last.passed ? 'passed' : 'could_not_run', detail: last.detail };
}

export function evalCheck({ cases }: EvalResults, commandLine: CommandLine): RequiredCheck {
  const check = { kind: 'eval', name: 'The eval suite' } as const;
  const having = (...statuses: EvalCaseResult['status'][]): EvalCaseResult[] =>
    cases.filter(({ status }) => statuses.includes(status));
  const run = `Run "${commandLine('eval')}" with --model or --reviewer-command. With no reviewer at all, remove the cases.`;
  const [failed, [unchecked], due] = [having('failed', 'flaky'), having('could_not_run'), having('not_run')];
  if (failed.length > 0) {
    const detail = `${listed(failed.map(each => `${each.case} passed ${each.passes} of ${each.attempts}`))}.`;
    const nextStep = `Make the criteria clearer, or fix or remove the case, and run "${commandLine('eval')}". A rerun alone clears no failure.`;
    return { ...check, status: 'failed', detail, nextStep };
  }
  if (unchecked)
    return {
      ...check,
      status: 'could_not_run',
      detail: `${unchecked.case}: ${unchecked.detail}`,
      nextStep: run,
    };
  const detail = `${count(due.length, 'case')} of ${cases.length} to run.`;
  return due.length > 0
    ? { ...check, status: 'not_run', detail, nextStep: run }
    : { ...check, status: 'passed', nextStep: run };
}

export function unprovenByEvals({ cases, missing }: EvalResults): string[] {
  return [
    ...(cases.length === 0
      ? [
          'The review criteria change, and no eval case shows how a reviewer takes them. "sluice init --evals" adds some.',
        ]
      : []),
    ...(missing.length > 0 ? [`The base has eval cases that this change does not: ${listed(missing)}.`] : []),
  ];
}
