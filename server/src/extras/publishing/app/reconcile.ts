import type { Clone } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { maskSecrets } from '../../../core/secrets/mask';
import { openWriteLedger } from '../adapters/write-ledger';
import { parseResult } from '../core/handoff';
import { type LedgerEntry, isDelivered } from '../core/ledger';

export interface ReconcileReport {
  /** The latest entry of each write that was requested. One that is still `requested` had no result. */
  readonly entries: readonly LedgerEntry[];
}

const detailCharacters = 500;

/** Records what an agent says became of a request. All of its results are taken, or none. */
export async function reconcile({ host, repository }: Clone, text: string): Promise<ReconcileReport> {
  const { payload, results } = parseResult(text);
  const clean = async (said: string | null | undefined): Promise<string | null> =>
    said ? (await maskSecrets(said)).slice(0, detailCharacters).replace(/\p{Cs}/gu, '') : null;
  const ledger = openWriteLedger(repository);
  return ledger.exclusively(async append => {
    const entries = (await ledger.read()).filter(entry => entry.payload === payload);
    const requested = new Set(entries.filter(({ state }) => state === 'requested').map(({ key }) => key));
    const latest = new Map(entries.filter(({ key }) => requested.has(key)).map(entry => [entry.key, entry]));
    const unknown = (what: string): Refusal =>
      new Refusal(
        'unknown_request',
        `This clone requested no ${what}, so nothing was recorded. Copy "payload" and each "key" from the request's "result_template".`,
      );
    if (latest.size === 0) throw unknown('such payload');

    const added: LedgerEntry[] = [];
    for (const { key, status, url, error } of results) {
      const last = latest.get(key);
      if (!last) throw unknown(`write with the key "${key}"`);
      if (isDelivered(last) || last.state === status) continue;
      const time = host.now().toISOString();
      const entry = { ...last, time, state: status, url: await clean(url), detail: await clean(error) };
      added.push(entry);
      latest.set(key, entry);
    }
    await append(...added);
    return { entries: [...latest.values()] };
  });
}
