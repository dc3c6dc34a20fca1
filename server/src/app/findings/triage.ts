import type { TriageState } from '../../core/base/levels';
import { Refusal } from '../../core/base/refusal';
import type { Occurrence } from '../../core/findings/occurrences';
import type { Triaged } from '../../core/model/event';
import { record } from '../runs/ledger';
import { actOf } from '../runs/person';
import type { TargetRequest } from '../workspace/review-target';
import type { Workspace } from '../workspace/workspace';
import { takeInInbox } from './inbox';
import { type FindingsReport, listFindings } from './list-findings';
import { storeScan } from './store-scan';

export interface TriageRequest extends TargetRequest {
  /** Ids of findings, or enough of the start of each to tell it apart. */
  readonly ids: readonly string[];
  readonly state: TriageState;
  readonly reason: string;
}

/** Records a person's verdict on findings, and gives them as they then stand. */
export async function triage(workspace: Workspace, request: TriageRequest): Promise<FindingsReport> {
  if (request.ids.length === 0)
    throw new Refusal('usage', 'Name a finding. "sluice findings list" shows the ids.');
  const act = await actOf(workspace.repository, request.reason);
  await takeInInbox(workspace, request);
  const { located, target } = await listFindings(workspace, request);
  const chosen = request.ids.map(id => findFinding(located.findings, id));
  // The embedded scan's findings are stored only once something refers to them.
  if (chosen.some(({ run }) => !run)) await storeScan(target);

  const events = chosen.map(({ finding }): Triaged => ({
    type: 'triaged',
    fingerprint: finding.fingerprint,
    state: request.state,
    ...act,
  }));
  // With no change to start a run for, the verdict joins the run that reported the finding.
  await record(target, () => ({ events }), {
    runId: target.change.files.length === 0 ? chosen[0]?.run?.id : undefined,
  });

  const { report } = await listFindings(workspace, request);
  return {
    ...report,
    findings: report.findings.filter(({ fingerprint }) =>
      events.some(event => event.fingerprint === fingerprint),
    ),
  };
}

export function findFinding(findings: readonly Occurrence[], id: string): Occurrence {
  const wanted = id.trim().toLowerCase();
  const [found, other] = findings.filter(
    ({ finding }) => finding.fingerprint === wanted || (wanted.length >= 4 && finding.id.startsWith(wanted)),
  );
  if (!found)
    throw new Refusal(
      'unknown_finding',
      `No finding has the id "${id}". "sluice findings list" shows the ids.`,
    );
  if (other)
    throw new Refusal('ambiguous_finding', `"${id}" is the start of more than one id. Give more of it.`);
  return found;
}
