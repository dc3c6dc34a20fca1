import { maxCommits, maxMessageLength } from '../../core/review/brief/purpose';
import type { Progress } from '../../core/review/progress';
import { type ReviewTarget, type ReviewedChange, tipOf } from '../workspace/review-target';

export async function requirementOf(target: ReviewedChange, { runs }: Progress): Promise<string | undefined> {
  const specified = runs.findLast(({ started }) => started.requirement);
  const digest = specified?.started.requirement?.digest;
  return specified && digest && target.runs.artifact(specified.id, digest);
}

/** Only commits that are part of the change speak for it. */
export async function commitMessages(target: ReviewTarget): Promise<string[]> {
  const { scope, base } = target.change;
  const tip = await tipOf(target);
  if (scope.kind !== 'base' || base.commit === undefined || tip === undefined) return [];
  const messages = await target.workspace.repository.messages(base.commit, tip, maxCommits);
  return messages.map(message => message.slice(0, maxMessageLength));
}
