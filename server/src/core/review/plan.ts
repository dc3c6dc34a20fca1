import { type Plan, validate } from '../../generated/plan';
import { type Digest, digestOf } from '../base/digest';
import { type RiskLevel, rankOf } from '../base/levels';
import { canonicalJson } from '../base/stored-json';
import { syntaxRefusal, tryParseObject } from '../documents/strict-json';
import type { Verification } from '../evidence/verifications';
import { conform } from '../formats/report-format';
import type { ValidApproval } from '../model/approval';
import type { RunStarted } from '../model/event';
import { type History, isSameBranch } from '../runs/history';
import { type EventOf, inOrder } from '../runs/run';
import type { Selection } from '../selection/select';

export type { Plan };

export function readPlan(saved: string): Plan {
  const text = saved.replace(/^\uFEFF/, '');
  const json = tryParseObject(text);
  if (!json) throw syntaxRefusal(text);
  return conform(validate, json);
}

export function planDigest(plan: Plan): Digest {
  return digestOf(canonicalJson(plan));
}

/** The plans that bear on a change, oldest first. One may come before any code, and so from an earlier run. */
export function submittedPlans({ related }: History, now: RunStarted): EventOf<'plan_submitted'>[] {
  return related
    .filter(
      ({ started }) =>
        // Every empty change has the same digest, whatever work it comes before.
        (started.change_digest === now.change_digest && now.files.length > 0) ||
        (isSameBranch(started, now) && started.base_commit === now.base_commit),
    )
    .flatMap(run => run.all('plan_submitted'))
    .sort(inOrder);
}

/** The selection with the rules that a plan asks for firing on every changed file. */
export function withPlannedRules(selection: Selection, plan: Plan | undefined): Selection {
  const asked = new Map(plan?.skills?.map(({ id, reason }) => [id, reason]));
  if (asked.size === 0) return selection;
  const rules = selection.rules.map(selected => {
    const { rule, fires } = selected;
    const reason = asked.get(rule.id);
    if (fires || reason === undefined) return selected;
    const glob = { file: rule.file, span: rule.span, text: '**', pattern: '**' };
    const matches = selection.risk.paths.map(({ path }) => ({ path, glob, expansion: '**' }));
    return { rule, fires: true, matches, reasons: [`The plan asks for it: ${reason}`] };
  });
  return { ...selection, rules };
}

/** When a plan last added a rule that is still asked for. An earlier review never saw that rule. */
export function lastRuleAddedAt(plans: readonly EventOf<'plan_submitted'>[], now: RunStarted): number {
  const idsOf = (event: EventOf<'plan_submitted'> | undefined): string[] =>
    event?.plan.skills?.map(({ id }) => id) ?? [];
  const added = idsOf(plans.at(-1)).filter(id => !now.fired_rules.includes(id));
  const lastWithout = plans.findLastIndex(event => added.some(id => !idsOf(event).includes(id)));
  return (added.length === 0 ? undefined : plans[lastWithout + 1]?.order) ?? -Infinity;
}

export interface PlanState {
  /** The latest submitted plan. Without one, the plan is derived. */
  readonly submitted: EventOf<'plan_submitted'> | undefined;
  /** The highest of the criteria's and of every submitted plan's, so that a second plan cannot take it back. */
  readonly riskLevel: RiskLevel;
  /** Why the run waits for a person to approve the plan. Empty when it need not. */
  readonly waitsFor: readonly string[];
  readonly openQuestions: readonly string[];
}

export function planState(
  plans: readonly EventOf<'plan_submitted'>[],
  facts: {
    selection: Selection;
    verifications: readonly Verification[];
    history: History;
    approvals: readonly ValidApproval[];
  },
): PlanState {
  const submitted = plans.at(-1);
  const levels = [facts.selection.risk.level, ...plans.map(({ plan }) => plan.riskLevel)];
  const riskLevel = levels.reduce((highest, level) => (rankOf(level) > rankOf(highest) ? level : highest));
  const isApproved = ({ digest }: EventOf<'plan_submitted'>): boolean =>
    facts.history.related.some(run =>
      run
        .unrevoked('approved')
        .some(({ approval }) => approval.purpose === 'plan' && approval.subject_digest === digest),
    ) ||
    // Approving the change implies its plan, but not a plan that the approver never saw.
    facts.approvals.some(({ approval }) => approval.subject_digest === digest);
  if (!submitted || isApproved(submitted)) return { submitted, riskLevel, waitsFor: [], openQuestions: [] };

  const lastApproved = plans.findLastIndex(isApproved);
  const openQuestions = [
    ...new Set([
      ...plans.slice(lastApproved + 1).flatMap(({ plan }) => plan.questions ?? []),
      ...plans.slice(Math.max(lastApproved, 0), -1).flatMap(({ plan }) => droppedChecks(plan, facts)),
    ]),
  ];
  const waitsFor = [
    ...(riskLevel === 'Cliff' ? ['Its risk is Cliff.'] : []),
    ...facts.verifications
      .filter(({ kind }) => kind === 'plan')
      .map(({ command }) => `It adds the command: ${command}`),
    ...openQuestions.map(question => `It asks: ${question}`),
  ];
  return { submitted, riskLevel, waitsFor, openQuestions };
}

/** What an earlier plan added and the latest leaves out. Without a person's word, that would clear a failure. */
function droppedChecks(
  { skills = [], verify = [] }: Plan,
  { selection, verifications }: { selection: Selection; verifications: readonly Verification[] },
): string[] {
  const stillRuns = ({ command, blocking = true }: (typeof verify)[number]): boolean =>
    verifications.some(
      now => now.command === command && (now.kind !== 'plan' || now.contract.blocking || !blocking),
    );
  return [
    ...skills
      .filter(({ id }) => !selection.rules.some(({ rule, fires }) => fires && rule.id === id))
      .map(({ id }) => `May the rule ${id}, which an earlier plan added, be dropped?`),
    ...verify
      .filter(planned => !stillRuns(planned))
      .map(({ command }) => `May the check "${command}", which an earlier plan added, be dropped?`),
  ];
}

/** The plan in force: what the criteria call for, and whatever a submitted plan adds. */
export function planInForce(
  selection: Selection,
  verifications: readonly Verification[],
  { submitted, riskLevel }: PlanState,
): Required<Omit<Plan, 'schema_version'>> {
  const { files = [], proposedActions = [], questions = [] } = submitted?.plan ?? {};
  const changed = selection.risk.paths.map(({ path, level, reason }) => ({
    path,
    reason: `${level}: ${reason}`,
  }));
  const types = { 'fixture-unit': 'unit-test', 'user-facing-e2e': 'e2e' } as const;
  return {
    riskLevel,
    files: [...new Map([...changed, ...files].map(file => [file.path, file])).values()],
    skills: selection.rules
      .filter(({ fires }) => fires)
      .map(({ rule, reasons }) => ({ id: rule.id, reason: reasons.join(' ') })),
    proposedActions,
    verify: verifications
      .filter(({ kind }) => kind !== 'case')
      .map(({ command, contract: { blocking, evidenceLevel: level } }) => ({
        type: level === 'fixture-unit' || level === 'user-facing-e2e' ? types[level] : 'shell',
        command,
        blocking,
      })),
    questions,
  };
}

/** A submitted plan, whole, for the person who is to approve it. */
export function describePlan({
  riskLevel,
  files = [],
  skills = [],
  proposedActions = [],
  verify = [],
  questions = [],
}: Plan): string[] {
  return [
    `Risk: ${riskLevel}`,
    ...questions.map(question => `Question: ${question}`),
    ...verify.map(({ command, type = 'shell' }) => `Will run (${type}): ${command}`),
    ...proposedActions.map(action => `Action: ${action}`),
    ...files.map(({ path, reason }) => `File ${path}: ${reason}`),
    ...skills.map(({ id, reason }) => `Rule ${id}: ${reason}`),
  ];
}
