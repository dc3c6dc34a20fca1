import type { TriageState } from '../base/levels';
import { approvalId } from '../formats/approval/approval-file';
import type { ValidApproval } from '../model/approval';
import type { History } from '../runs/history';
import { type EventOf, inOrder } from '../runs/run';

const dismissing: readonly TriageState[] = ['fixed', 'false_positive', 'waived'];

export function isDismissal(triage: EventOf<'triaged'> | undefined): boolean {
  return triage !== undefined && dismissing.includes(triage.state);
}

/** The last verdict on each fingerprint. */
export function latestTriages({ related, shown }: History): Map<string, EventOf<'triaged'>> {
  const events = [...related, ...(shown ? [shown] : [])].flatMap(run => run.all('triaged'));
  return new Map(events.sort(inOrder).map(event => [event.fingerprint, event]));
}

/**
 * The fingerprints that a person has dismissed: by triage, or in a signed approval, which brings that to a
 * machine that never saw it. A triage overrules an approval unless the approval is known to have followed it.
 */
export function dismissedIn(history: History, approvals: readonly ValidApproval[]): Set<string> {
  const triages = latestTriages(history);
  const recorded = history.matching.flatMap(run => run.all('approved'));
  const signed = approvals
    .filter(({ signed }) => signed)
    .flatMap(({ approval }) => {
      const order = recorded.find(event => approvalId(event.approval) === approvalId(approval))?.order;
      return approval.dismissed.filter(fingerprint => {
        const triage = triages.get(fingerprint);
        return !triage || triage.order < (order ?? -Infinity);
      });
    });
  return new Set([
    ...[...triages.values()].filter(isDismissal).map(({ fingerprint }) => fingerprint),
    ...signed,
  ]);
}
