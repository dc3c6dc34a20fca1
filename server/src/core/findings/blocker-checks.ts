import { groupBy } from '../base/collections';
import { type Digest, digestOf } from '../base/digest';
import { isSevere } from '../base/levels';
import type { BlockerCheck, CheckVerdict, Passage, Refutation } from '../model/blocker-check';
import type { Finding } from '../model/finding';
import { type Run, inOrder } from '../runs/run';
import type { Effect } from './effect';

/** The check that speaks for a finding today. */
export interface StandingCheck extends BlockerCheck {
  /** It refuted the finding, and the code that it rested on has changed since. */
  readonly isLapsed: boolean;
}

const refutations: Readonly<Record<Refutation, string>> = {
  wrong: 'wrong',
  unreachable: 'unreachable',
  older: 'older than the change',
  minor: 'minor',
};

export const isRefutation = (verdict: CheckVerdict): verdict is Refutation =>
  Object.hasOwn(refutations, verdict);

/** A tool needs no second opinion, a verdict names no one fault, and a suppression is for a person to judge. */
export function isCheckable(finding: Finding): boolean {
  const { source, failed_verdict, suppression } = finding;
  return source.kind === 'reviewer' && isSevere(finding) && !failed_verdict && suppression === undefined;
}

export function claimOf({ priority, message, violated_invariant, affected_path }: Finding): Digest {
  return digestOf(JSON.stringify([priority, message, violated_invariant, affected_path]));
}

/** The checks that this clone made, by fingerprint and oldest first. Anyone can write the file that an imported one came in. */
export function checksIn(runs: readonly Run[]): Map<Digest, BlockerCheck[]> {
  const checks = runs
    .flatMap(run => run.all('step_finished'))
    .sort(inOrder)
    .flatMap(({ check, isImported }) => (check && !isImported ? check : []));
  return groupBy(checks, ({ fingerprint }) => fingerprint);
}

/** Any answer that keeps a blocker outranks one that refutes it, in whichever order they came, so asking again gains nothing. */
export function standingCheck(
  finding: Finding,
  checks: readonly BlockerCheck[],
  holds: (passage: Passage) => boolean,
): StandingCheck | undefined {
  if (!isCheckable(finding)) return undefined;
  const isCurrent = ({ passages }: BlockerCheck): boolean => passages.every(holds);
  const claim = claimOf(finding);
  const refuting = checks.filter(({ verdict, claims }) => isRefutation(verdict) && claims.includes(claim));
  const standing =
    checks.find(({ verdict }) => verdict === 'confirmed') ??
    checks.find(check => !isRefutation(check.verdict) && isCurrent(check)) ??
    refuting.findLast(isCurrent);
  const check = standing ?? refuting.at(-1);
  return check && { ...check, isLapsed: !standing };
}

/** What a check makes of the effect of a finding whose flagged text stands. */
export function checkedEffect(effect: Effect, check: StandingCheck | undefined, isAccepted: boolean): Effect {
  if (!check) return effect;
  if (check.verdict === 'confirmed') return { kind: 'blocks', reason: 'A check confirmed it.' };
  if (!isRefutation(check.verdict)) return effect;
  const found = `A check found it ${refutations[check.verdict]}`;
  if (isAccepted) return { ...effect, reason: `${found}, but a person accepted it.` };
  return check.isLapsed
    ? { ...effect, reason: `${found}, but the code that showed this has changed. Review it again.` }
    : { kind: 'advisory', reason: `${found}, so it is advice.` };
}
