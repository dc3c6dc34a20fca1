import { review } from '../app/review/review';
import { currentPerson } from '../app/runs/person';
import { runCases } from '../app/verify/run-cases';
import type { EvidenceRecorded } from '../core/model/event';
import { outcomeOfEvidence, outcomeOfObstacle } from './check-outcomes';
import type { Execution } from './executing';
import { failureOf } from './failures';
import type { CheckEvent, CheckOutcome } from './messages/checks';

const casePrefix = 'case:';

/** Runs commands as the base has them and cases as the change has them. Every key gets an outcome. */
export async function runChecks(
  { workspace, scope, signal }: Execution,
  keys: readonly string[],
  tell: (event: CheckEvent) => void,
): Promise<CheckOutcome[]> {
  // Only the repeat of a failure is recorded under a name, so a first run needs none.
  const person = await currentPerson(workspace.repository).catch(() => undefined);
  const outcomes = new Map<string, CheckOutcome>();
  const settle = (outcome: CheckOutcome): void => {
    outcomes.set(outcome.key, outcome);
    tell(outcome);
  };
  const onFinish = (evidence: EvidenceRecorded): void => settle(outcomeOfEvidence(evidence));

  /** `run` gives the reason why any of the group did not start. */
  async function runGroup(group: readonly string[], run: () => Promise<string>): Promise<void> {
    if (group.length === 0) return;
    const obstacle = await run().catch((error: unknown) => failureOf(error).message);
    signal.throwIfAborted();
    for (const key of group) if (!outcomes.has(key)) settle(outcomeOfObstacle(key, obstacle));
  }

  const commands = keys.filter(key => !key.startsWith(casePrefix));
  await runGroup(commands, async () => {
    const { steps } = await review(workspace, {
      ...{ scope, signal, onFinish, reviewer: undefined, verifyOnly: true, only: commands, rerunBy: person },
      onStart: ({ key }) => tell({ key, state: 'started' }),
    });
    const stopped = steps.find(({ status }) => status !== 'passed');
    if (stopped && stopped.step !== 'verify') return stopped.detail;
    // What is left is a failure that stands, and the refusal says how to give a name.
    await currentPerson(workspace.repository);
    return '';
  });

  const cases = keys.filter(key => key.startsWith(casePrefix));
  await runGroup(cases, async () => {
    await runCases(workspace.reopen(), {
      ...{ scope, signal, onFinish, person, ids: cases.map(key => key.slice(casePrefix.length)) },
      onStart: id => tell({ key: casePrefix + id, state: 'started' }),
    });
    return '';
  });
  return keys.flatMap(key => outcomes.get(key) ?? []);
}
