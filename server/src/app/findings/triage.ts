import type { TrackedFinding } from '../../core/findings/tracking';
import { Refusal } from '../../core/refusal';
import type { TriageState, Triaged } from '../../core/runs/events';
import { scanChange } from '../gate/secret-scan';
import { record } from '../runs/ledger';
import { actOf } from '../runs/person';
import type { SubjectRequest } from '../runs/subject';
import type { Workspace } from '../workspace';
import { takeInInbox } from './inbox';
import { storeReport } from './store-report';
import { type FindingsReport, listFindings } from './list-findings';

export interface TriageRequest extends SubjectRequest {
  /** Ids of findings, or enough of the start of each to tell it apart. */
  readonly ids: readonly string[];
  readonly state: TriageState;
  readonly reason: string;
}

/** Records a person's verdict on findings, and gives them as they then stand. */
export async function triage(workspace: Workspace, request: TriageRequest): Promise<FindingsReport> {
  const act = await actOf(workspace, request.reason);
  await takeInInbox(workspace, request);
  const { located, subject } = await listFindings(workspace, request);
  const chosen = request.ids.map(id => findFinding(located.findings, id));
  // The embedded scan's findings are stored only once something refers to them.
  if (chosen.some(({ run }) => !run)) await storeReport(subject, await scanChange(subject));

  const events = chosen.map(({ finding }): Triaged => ({
    type: 'triaged',
    fingerprint: finding.fingerprint,
    state: request.state,
    ...act,
  }));
  // With no change to start a run for, the verdict joins the run that reported the finding.
  await record(subject, () => ({ events }), {
    runId: subject.change.files.length === 0 ? chosen[0]?.run?.id : undefined,
  });

  const { report } = await listFindings(workspace, request);
  return {
    ...report,
    findings: report.findings.filter(({ fingerprint }) =>
      events.some(event => event.fingerprint === fingerprint),
    ),
  };
}

export function findFinding(findings: readonly TrackedFinding[], id: string): TrackedFinding {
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
