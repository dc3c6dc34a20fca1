import { Refusal } from '../../core/base/refusal';
import { splitTestCommand } from '../../core/evidence/test-command';
import { checkTestDesign, readTestDesign } from '../../core/evidence/test-design';
import { planApprovalStep } from '../../core/gate/required-checks';
import { type Plan, planDigest, planInForce, readPlan, submittedPlans } from '../../core/review/plan';
import { maskerFor } from '../../core/secrets/mask';
import { readHistory, record } from '../runs/ledger';
import { readProgress } from '../runs/progress';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';

export interface PlanReport {
  readonly run_id: string | null;
  readonly plan: Plan;
  /** Null for a derived plan. */
  readonly submitted_digest: string | null;
  /** Why a person must approve it before the review goes on. */
  readonly waits_for: readonly string[];
  readonly next_step: string | null;
}

export async function showPlan(target: ReviewTarget): Promise<PlanReport> {
  const { selection, verified, plan } = await readProgress(target);
  const runId = (await readHistory(target)).current?.id;
  return {
    run_id: runId ?? null,
    plan: planInForce(
      selection,
      verified.map(({ verification }) => verification),
      plan,
    ),
    submitted_digest: plan.submitted?.digest ?? null,
    waits_for: plan.waitsFor,
    next_step:
      plan.waitsFor.length === 0
        ? null
        : runId === undefined
          ? 'Run "sluice review", which names the run to approve.'
          : planApprovalStep(runId),
  };
}

export async function submitPlan(target: ReviewTarget, text: string): Promise<PlanReport> {
  const plan = await readMasked(text, 'plan', readPlan);
  const ids = new Set(target.selection.criteria.rules.map(({ id }) => id));
  const faults = [
    ...(plan.skills ?? []).flatMap(({ id }, index) =>
      ids.has(id)
        ? []
        : [`skills[${index}]: no rule of the base has the id "${id}". Use an id from the preview.`],
    ),
    ...(plan.verify ?? []).flatMap(({ command }, index) => {
      const split = splitTestCommand(command);
      return split.kind === 'refused' ? [`verify[${index}]: ${split.reason}`] : [];
    }),
  ];
  if (faults.length > 0)
    throw new Refusal('invalid_plan', `The plan was not accepted.\n${faults.join('\n')}`);
  const digest = planDigest(plan);
  const history = await readHistory(target);
  const isRepeated = submittedPlans(history, target.start).at(-1)?.digest === digest;
  // A plan follows the work through its run's base commit, and a run of the same bytes may have an older one.
  const { base_commit } = history.current?.started ?? target.start;
  await record(
    target,
    () => (isRepeated ? {} : { events: [{ type: 'plan_submitted', plan, digest }] }),
    isRepeated || base_commit === target.start.base_commit ? {} : { start: {} },
  );
  return showPlan(target);
}

export interface TestDesignReport {
  readonly run_id: string;
  readonly tests: number;
  readonly unproven_scope: readonly string[];
}

export async function submitTestDesign(target: ReviewedChange, text: string): Promise<TestDesignReport> {
  const design = await readMasked(text, 'test design', readTestDesign);
  const { faults, unproven_scope } = checkTestDesign(design, target.selection.tests);
  if (faults.length > 0) {
    throw new Refusal(
      'invalid_test_design',
      `The test design was not accepted.\n${faults.map(({ message }) => message).join('\n')}`,
    );
  }
  const run = await record(target, () => ({ events: [{ type: 'test_design_submitted', design }] }));
  return { run_id: run.id, tests: design.tests.length, unproven_scope };
}

/** What an agent submits is stored, so a secret in any of its strings is masked first. */
async function readMasked<T>(text: string, noun: string, read: (text: string) => T): Promise<T> {
  const mask = await maskerFor(text);
  try {
    return JSON.parse(
      JSON.stringify(read(text), (_, value: unknown) => (typeof value === 'string' ? mask(value) : value)),
    ) as T;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      `invalid_${noun.replace(' ', '_')}`,
      `The ${noun} was not accepted. ${mask(error.message)}`,
    );
  }
}
