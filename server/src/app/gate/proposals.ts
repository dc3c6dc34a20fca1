import { Refusal } from '../../core/base/refusal';
import type { Proposal } from '../../core/gate/approval-summary';
import type { Purpose } from '../../core/model/approval';
import { describePlan } from '../../core/review/plan';
import { shortId } from '../../core/runs/history';
import type { Run } from '../../core/runs/run';
import type { Assessment } from './assess';

/** What an approval is of, besides the change itself. */
export async function proposalFor(
  purpose: Purpose,
  run: Run,
  { progress, target }: Assessment,
): Promise<Proposal | null> {
  const { submitted, riskLevel, openQuestions } = progress.plan;
  // An approval also answers what earlier plans left open, so the person must see that too.
  const questions = [...new Set([...(submitted?.plan.questions ?? []), ...openQuestions])];
  const plan = submitted
    ? { digest: submitted.digest, lines: describePlan({ ...submitted.plan, riskLevel, questions }) }
    : null;
  // Approving a change implies its plan, so the person sees the plan then too.
  if (purpose === 'integrate') return plan;
  if (purpose === 'plan' && plan) return plan;
  const digest = run.all('publication_prepared').at(-1)?.digest;
  if (purpose === 'publish' && digest) {
    const payload = await target.runs.artifact(run.id, digest);
    return { digest, lines: (await target.workspace.host.publishing()).describe(payload) };
  }
  const advice =
    purpose === 'plan' ? 'A derived plan needs no approval.' : 'Prepare it with "sluice publish".';
  throw new Refusal(
    'nothing_to_approve',
    `Run ${shortId(run.id)} has no submitted ${purpose === 'plan' ? 'plan' : 'payload'}. ${advice}`,
  );
}
