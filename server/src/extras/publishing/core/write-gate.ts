import type { Issue, PullRequest } from '../../../core/model/tracker';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import type { CaseEvidence } from './case-evidence';
import type { LedgerEntry } from './ledger';
import type { Leak } from './privacy';
import { type Publication, type Write, nameOf, targetOf } from './publication';
import type { PostState } from './write-state';

/** What the tracker said just now. */
interface Live {
  /** The targets that exist. */
  readonly issues: ReadonlyMap<number, Issue>;
  readonly pull: PullRequest | undefined;
  readonly hasBranch: boolean;
}

/** Everything that the write gate knows. Gathering it is the use case's work, and deciding is all here. */
export interface WriteFacts {
  readonly publication: Publication;
  readonly now: Date;
  readonly snapshot: IssueSnapshot | undefined;
  /** Absent when Sluice has no token, and the snapshot is all that it knows. */
  readonly live: Live | undefined;
  /** By key. */
  readonly posted: ReadonlyMap<string, PostState>;
  /** Those of this destination. */
  readonly ledger: readonly LedgerEntry[];
  readonly casesByIssue: ReadonlyMap<number, readonly CaseEvidence[]>;
  /** Whether the run is of all that its branch, or the pull request, would merge. */
  readonly isWholeBranch: boolean;
  /** Where git last saw the branch on the remote. */
  readonly pushedCommit: string | undefined;
  readonly leaks: readonly Leak[];
}

export interface WriteReason {
  readonly code:
    | 'unsupported_target'
    | 'target_closed'
    | 'target_missing'
    | 'stale_sync'
    | 'contract_drift'
    | 'stale_evidence'
    | 'duplicate'
    | 'foreign_post'
    | 'write_in_doubt'
    | Leak['kind'];
  /** Of the write that it stops. */
  readonly key: string;
  readonly message: string;
  readonly next_step: string;
}

type WriteRefusal = readonly [code: WriteReason['code'], message: string, nextStep: string];
type WriteRule = (write: Write, facts: WriteFacts) => Iterable<WriteRefusal>;

const minute = 60_000;
/** Without a token nothing can confirm the snapshot, so it is trusted for less long. */
const syncMinutes = { confirmed: 24 * 60, alone: 60 };
/** How long a write that got no answer may still take to show. */
export const settlingMinutes = 2;
const sync = 'Run "sluice issues sync".';

/** Every reason not to send. With any, nothing of the publication is sent. */
export function writeGate(facts: WriteFacts): WriteReason[] {
  const checks: readonly WriteRule[] = [support, target, syncing, cases, commit, place, leaks];
  return facts.publication.writes.flatMap(write =>
    checks
      .flatMap(check => [...check(write, facts)])
      .map(([code, message, next_step]) => ({
        code,
        key: write.key,
        message: `${nameOf(write)}: ${message}`,
        next_step,
      })),
  );
}

export function numberOf(write: Write): number | undefined {
  if ('issue' in write) return write.issue;
  return write.kind === 'wiki' ? undefined : (write.pull_request ?? undefined);
}

function* support({ kind }: Write, { publication }: WriteFacts): Iterable<WriteRefusal> {
  const { tracker } = publication.destination;
  if (tracker === 'github' && kind === 'wiki')
    yield ['unsupported_target', 'GitHub has no API for its wikis.', 'Leave out --wiki.'];
  if (tracker === 'gitlab' && kind === 'wiki')
    yield ['unsupported_target', "Sluice does not write to GitLab's wikis.", 'Leave out --wiki.'];
  if (tracker === 'redmine' && kind !== 'wiki' && kind !== 'evidence')
    yield [
      'unsupported_target',
      'Redmine has no pull requests or statuses.',
      'Publish this to the code host.',
    ];
}

function* target(write: Write, { live, snapshot }: WriteFacts): Iterable<WriteRefusal> {
  const number = numberOf(write);
  if (number === undefined) return;
  const [noun, item, synced, pruned] =
    'issue' in write
      ? ['issue', live?.issues.get(number), snapshot?.issues, snapshot?.pruned]
      : ['pull request', live?.pull, snapshot?.pull_requests, []];
  const isClosed = live
    ? item?.state === 'closed'
    : pruned?.some(gone => gone.number === number && gone.reason === 'closed');
  if (isClosed) yield ['target_closed', `The ${noun} is closed.`, 'Reopen it, or leave it out.'];
  else if (live && !item)
    yield ['target_missing', `The project has no ${noun} #${number}.`, 'Check the number and the project.'];
  else if (!live && synced?.every(open => open.number !== number))
    yield ['target_missing', `The last sync has no open ${noun} #${number}.`, `Check the number. ${sync}`];
}

function* syncing(write: Write, { live, snapshot, publication, now }: WriteFacts): Iterable<WriteRefusal> {
  const restsOnSync = 'issue' in write || write.kind === 'wiki' || (!live && write.pull_request !== null);
  if (!restsOnSync) return;
  if (!snapshot) {
    yield ['stale_sync', 'The issues have never been synced.', sync];
    return;
  }
  // A file that an agent fetched may not say where from.
  const fields = ['tracker', 'url', 'project'] as const;
  if (fields.some(field => snapshot[field] !== null && snapshot[field] !== publication.destination[field])) {
    yield ['stale_sync', 'The last sync was of another project or tracker.', sync];
    return;
  }
  const minutes = live ? syncMinutes.confirmed : syncMinutes.alone;
  if (!(now.getTime() - Date.parse(snapshot.synced_at) <= minutes * minute))
    yield ['stale_sync', `The last sync, at ${snapshot.synced_at}, is over ${minutes / 60} h old.`, sync];
  if (!('issue' in write)) return;

  const synced = snapshot.issues.find(({ number }) => number === write.issue);
  const item = live?.issues.get(write.issue);
  // The time of its last update would not do, since our own comment moves that.
  const isAsSynced = synced && item && readsAs(item.title, synced.title) && readsAs(item.body, synced.body);
  if (item?.state === 'open' && !isAsSynced)
    yield ['stale_sync', 'The issue was written or edited after the last sync.', `${sync} Check its cases.`];
  if (synced?.duplicate_of != null) {
    const advice = 'Publish to that one. If they differ, say how in the title and sync again.';
    yield ['duplicate', `The issue seems to repeat #${synced.duplicate_of}.`, advice];
  }
}

/** A sync masks secrets and evens out line ends. */
function readsAs(live: string, synced: string): boolean {
  const [text, parts] = [live.replaceAll('\r\n', '\n'), synced.split('[REDACTED]')];
  if (parts.length === 1) return text === synced;
  return text.endsWith(parts.at(-1) ?? '') && parts.every(part => text.includes(part));
}

function* cases(write: Write, { casesByIssue }: WriteFacts): Iterable<WriteRefusal> {
  if (!('issue' in write)) return;
  const confirmed = (casesByIssue.get(write.issue) ?? []).filter(({ state }) => state !== 'draft');
  if (confirmed.length === 0) {
    const advice = `Write or confirm a case whose "source" has "issue_id: ${write.issue}", and run it.`;
    yield ['stale_evidence', 'The issue has no confirmed case, and so no evidence.', advice];
  }
  for (const { state, contract } of confirmed) {
    const run = `Run, with the same scope: sluice cases run ${contract.id}`;
    if (state === 'drifted') yield ['contract_drift', `${contract.id} was edited after it last ran.`, run];
    else if (state !== 'fresh') yield ['stale_evidence', `${contract.id} has not run on these bytes.`, run];
  }
}

function* commit(write: Write, { live, isWholeBranch, pushedCommit }: WriteFacts): Iterable<WriteRefusal> {
  if (!('commit' in write)) return;
  const pull = write.kind === 'fix' ? undefined : live?.pull;
  if (!isWholeBranch) {
    const advice = `Fetch, then review and publish with --base ${pull ? `origin/${pull.base}` : 'BRANCH'}.`;
    yield ['stale_evidence', 'The run is not of all that the branch would merge.', advice];
  }
  if (write.commit === null)
    yield ['stale_evidence', "No commit holds the run's change.", 'Commit or stash your edits, and push.'];
  else if (pull && pull.head.commit !== write.commit) {
    const moved = `The pull request is at ${pull.head.commit.slice(0, 12)}, and the run is of ${write.commit.slice(0, 12)}.`;
    yield ['stale_evidence', moved, 'Push your commit, or check out its head and review that.'];
  }
  if (write.kind !== 'fix') return;
  if (write.head === null || write.head === write.base) {
    yield ['target_missing', 'The change has no branch of its own.', 'Run: git switch -c NAME'];
    return;
  }
  const push = `Sluice pushes nothing. Run: git push --set-upstream origin ${write.head}`;
  if (pushedCommit === undefined || live?.hasBranch === false)
    yield ['target_missing', 'The branch is not known to be on both origin and the tracker.', push];
  else if (write.commit !== null && pushedCommit !== write.commit)
    yield ['stale_evidence', 'The pushed branch is at another commit than the run.', push];
}

function* place(write: Write, { posted, ledger, live, now }: WriteFacts): Iterable<WriteRefusal> {
  const existing = posted.get(write.key);
  if (existing?.kind === 'duplicate') yield ['duplicate', existing.what, 'Leave this out.'];
  if (existing?.kind === 'foreign') {
    const advice = write.kind === 'wiki' ? 'Give --wiki another title' : "Publish with that account's token";
    yield ['foreign_post', existing.what, `${advice}, or have it deleted.`];
  }
  // A status or a page that is written twice is still there once.
  if (existing?.kind !== 'absent' || write.kind === 'status' || write.kind === 'wiki') return;
  const last = unsettled(write, ledger, now);
  // Asking an agent again is harmless, since the request has it look first.
  if (!last || (!live && last.state === 'requested')) return;
  const advice = `Publish again ${settlingMinutes} minutes after that. It is sent then only if it is still not there.`;
  yield ['write_in_doubt', `It was sent off at ${last.time}, and may yet appear.`, advice];
}

/** The last attempt at a write that cannot be seen, if it may yet appear. */
export function unsettled(write: Write, ledger: readonly LedgerEntry[], now: Date): LedgerEntry | undefined {
  const last = ledger.findLast(
    entry =>
      entry.key === write.key ||
      (write.kind === 'summary' && entry.kind === write.kind && entry.target === targetOf(write)),
  );
  const isRecent = last && now.getTime() - Date.parse(last.time) < settlingMinutes * minute;
  return isRecent && last.state !== 'failed' ? last : undefined;
}

function* leaks({ key }: Write, facts: WriteFacts): Iterable<WriteRefusal> {
  const nouns = { secret: 'a secret', personal_data: 'personal data', local_path: 'a path on this machine' };
  const advice = 'Reword the case or title that it comes from, dismiss the finding, or leave this part out.';
  for (const { kind, place: where } of facts.leaks.filter(leak => leak.key === key))
    yield [kind, `It holds what looks like ${nouns[kind]} (${where}).`, advice];
}
