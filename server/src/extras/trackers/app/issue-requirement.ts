import type { Tracker } from '../../../app/ports/tracker';
import type { RunDetails } from '../../../app/runs/start-run';
import type { Clone } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import type { Issue } from '../../../core/model/tracker';
import { issueName } from '../core/snapshot';
import { readSnapshot } from './snapshot-store';

type Requirement = NonNullable<RunDetails['requirement']>;

/** An issue as a run's requirement: as the tracker has it now, or with no tracker, as it was synced. */
export async function issueRequirement(
  clone: Clone,
  number: number,
  tracker: Tracker | undefined,
): Promise<Requirement> {
  if (tracker) {
    const item = await tracker.item(number);
    const name = issueName(tracker.kind, number);
    if (item?.kind === 'issue') return requirementOf(name, item);
    const fault = item ? 'is a pull request' : `is not in ${tracker.project}`;
    throw new Refusal('issue_not_found', `${name} ${fault}. Give the number of an issue.`);
  }
  const snapshot = await readSnapshot(clone);
  const issue = snapshot?.issues.find(synced => synced.number === number);
  if (snapshot && issue) return requirementOf(issueName(snapshot.tracker, number), issue);
  throw new Refusal(
    'issue_not_found',
    `#${number} is not among the synced open issues. Set SLUICE_TRACKER, or run "sluice issues sync --from FILE".`,
  );
}

function requirementOf(name: string, { title, body }: Pick<Issue, 'title' | 'body'>): Requirement {
  return { name, text: `${`# ${title}\n\n${body.replaceAll('\r\n', '\n')}`.trimEnd()}\n` };
}
