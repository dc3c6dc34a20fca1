import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { openWriteLedger } from '../adapters/write-ledger';
import { requestText } from '../core/handoff';
import { type LedgerEntry, isDelivered } from '../core/ledger';
import { targetOf } from '../core/publication';
import { type SendOutcome, recorded } from './posting';
import {
  type Prepared,
  type PublishReport,
  type PublishRequest,
  type WriteReport,
  type WriteStep,
  prepare,
  reportStep,
} from './prepare';
import type { Append } from './write-ledger';

type EntryOf = (step: WriteStep, outcome: SendOutcome) => LedgerEntry;

/** Sends with the user's token. It stops at the first write that fails, and running it again goes on from there. */
export function sendPublication(workspace: Workspace, request: PublishRequest): Promise<PublishReport> {
  if (request.settings?.token === undefined) {
    const message =
      'Sending needs a tracker and its token. Set SLUICE_TRACKER and SLUICE_TRACKER_TOKEN, or use --request-file to have an agent send it.';
    return Promise.reject(new Refusal('tracker_unauthorized', message));
  }
  return whenAllowed(workspace, request, 'token', async ({ report, steps }, append, entryOf) => {
    const writes: WriteReport[] = [];
    let hasFailed = false;
    for (const step of steps) {
      const { place, existing } = step;
      const planned = reportStep(step);
      if (hasFailed || planned.state === 'already_there' || !place) {
        writes.push(planned);
        continue;
      }
      request.signal.throwIfAborted();
      const { state, url, error } = await recorded(
        () => place.write(existing),
        outcome => append(entryOf(step, outcome)),
      );
      writes.push({ ...planned, state, url, error });
      hasFailed = state !== 'sent';
    }
    const isWhole = writes.every(({ state }) => state === 'sent' || state === 'already_there');
    return { ...report, writes, decision: isWhole ? 'sent' : 'incomplete' };
  });
}

/** Writes a request to `path` for an agent that has the tracker's tools. */
export function requestPublication(
  workspace: Workspace,
  request: PublishRequest,
  path: string,
): Promise<PublishReport> {
  return whenAllowed(workspace, request, 'agent', async ({ report, publication, steps }, append, entryOf) => {
    const due = steps.filter(({ existing }) => existing.kind !== 'present');
    await append(...due.map(step => entryOf(step, { state: 'requested' })));
    const text = requestText(
      publication,
      due.map(({ write }) => write),
    );
    await workspace.host.disk.replace(path, text);
    const writes = steps.map((step): WriteReport => ({
      ...reportStep(step),
      ...(due.includes(step) && { state: 'requested' }),
    }));
    return { ...report, writes, decision: 'requested' };
  });
}

/** The payload, the tracker and the approval are all read under the lock, so the gate's word is of this moment. */
async function whenAllowed(
  workspace: Workspace,
  request: PublishRequest,
  via: LedgerEntry['via'],
  deliver: (prepared: Prepared, append: Append, entryOf: EntryOf) => Promise<PublishReport>,
): Promise<PublishReport> {
  const { host, repository } = workspace;
  return openWriteLedger(repository).exclusively(async append => {
    const prepared = await prepare(workspace.reopen(), request);
    const { report, publication, steps, ledger } = prepared;
    const { run_id, payload_digest: payload, authority, decision } = report;
    const time = (): string => host.now().toISOString();

    // An intent with no outcome is settled by the post itself, which needs nobody's leave.
    await append(
      ...steps.flatMap(({ write, existing }): LedgerEntry[] => {
        const last = ledger.findLast(({ key }) => key === write.key);
        if (existing.kind !== 'present' || !last || isDelivered(last)) return [];
        return [{ ...last, time: time(), state: 'found', url: existing.url, detail: null }];
      }),
    );
    if (decision !== 'ready' || authority === null) return report;
    return deliver(prepared, append, ({ write }, { state, url = null, detail = null }) => ({
      ...{ time: time(), state, key: write.key, kind: write.kind, target: targetOf(write) },
      ...{ destination: { ...publication.destination }, run_id, payload, authority, via, url, detail },
    }));
  });
}
