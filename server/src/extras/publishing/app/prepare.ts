import { assessChange } from '../../../app/gate/gate';
import type { Tracker } from '../../../app/ports/tracker';
import { record } from '../../../app/runs/ledger';
import type { Workspace } from '../../../app/workspace/workspace';
import { lazy } from '../../../core/base/collections';
import type { Digest } from '../../../core/base/digest';
import { Refusal } from '../../../core/base/refusal';
import { noTracker } from '../../../core/base/trackers';
import type { Scope } from '../../../core/model/change';
import type { Wanted } from '../../../core/model/event';
import type { Issue, PullRequest, TrackerSettings } from '../../../core/model/tracker';
import type { History } from '../../../core/runs/history';
import type { IssueSnapshot } from '../../../generated/issue-snapshot';
import { openWriteLedger } from '../adapters/write-ledger';
import { type Authority, authorityFor } from '../core/authority';
import { buildPublication } from '../core/build';
import { type LedgerEntry, entriesFor } from '../core/ledger';
import { findLeaks } from '../core/privacy';
import {
  type Destination,
  type Publication,
  type Write,
  type WriteKind,
  describeDestination,
  nameOf,
  publicationDigest,
  publicationText,
} from '../core/publication';
import { type WriteReason, numberOf, writeGate } from '../core/write-gate';
import { type PostState, inLedger } from '../core/write-state';
import { gatherMaterial, isWholeBranch } from './material';
import { type PostTarget, placeOf } from './posting';

/** With nothing wanted, it is what was last prepared for this change. */
export interface PublishRequest extends Wanted {
  readonly scope?: Scope | undefined;
  /** The tracker is read only if these have a token. With none, the destination is that of the last sync. */
  readonly settings?: TrackerSettings | undefined;
  readonly signal: AbortSignal;
}

export interface WriteReport {
  readonly key: string;
  readonly kind: WriteKind;
  readonly name: string;
  readonly state: 'to_create' | 'to_update' | 'already_there' | 'sent' | 'requested' | 'failed' | 'unknown';
  readonly url: string | null;
  readonly error: string | null;
}

export interface PublishReport {
  readonly run_id: string;
  /** Preparing ends in one of the first four. `up_to_date` means that nothing is left to send. */
  readonly decision:
    'refused' | 'up_to_date' | 'needs_approval' | 'ready' | 'sent' | 'requested' | 'incomplete';
  readonly reasons: readonly WriteReason[];
  readonly authority: Authority | null;
  /** Whether the tracker itself was read, and not only the last sync and the ledger. */
  readonly tracker_read: boolean;
  readonly writes: readonly WriteReport[];
  readonly payload_digest: Digest;
  /** Null when it holds a secret, and so is neither shown nor stored. */
  readonly payload: Publication | null;
}

export interface WriteStep {
  readonly write: Write;
  readonly existing: PostState;
  readonly place: PostTarget | undefined;
}

export interface Prepared {
  readonly report: PublishReport;
  readonly publication: Publication;
  readonly steps: readonly WriteStep[];
  readonly ledger: readonly LedgerEntry[];
}

/** Builds the payload, puts it to the write gate and records it on the run. It sends nothing. */
export async function preparePublication(
  workspace: Workspace,
  request: PublishRequest,
): Promise<PublishReport> {
  return (await prepare(workspace, request)).report;
}

export async function prepare(workspace: Workspace, request: PublishRequest): Promise<Prepared> {
  const { host, repository } = workspace;
  const { settings, scope, signal } = request;
  const snapshot = await (await workspace.host.trackers()).snapshot(workspace);
  const destination = destinationOf(settings, snapshot);
  const ledger = entriesFor(await openWriteLedger(repository).read(), destination);
  const assessment = await assessChange(workspace, { scope });
  const { target } = assessment;
  const wanted = wantedBy(request, assessment.history);

  const tracker = settings?.token === undefined ? undefined : await host.tracker(settings, signal);
  const targets = tracker && (await readTargets(tracker, wanted));
  const pull = targets?.pull;
  const synced = snapshot?.pull_requests.find(({ number }) => number === wanted.pull_request);
  const isDraftPullRequest = (tracker ? pull : synced)?.draft ?? false;
  const material = await gatherMaterial(assessment, { snapshot, isDraftPullRequest, token: settings?.token });
  const publication = buildPublication(wanted, destination, material);

  const me = lazy(async () => (await tracker?.whoAmI()) ?? '');
  const steps: WriteStep[] = [];
  for (const write of publication.writes) {
    const number = numberOf(write);
    // Looking under a number or at a commit that the tracker does not have would fail, and hide the gate's reasons.
    const isThere =
      (number === undefined || ('issue' in write ? targets?.issues.has(number) : pull)) &&
      (write.kind !== 'status' || !pull || pull.head.commit === write.commit);
    const place = tracker && isThere ? placeOf(write, tracker, me) : undefined;
    steps.push({ write, place, existing: place ? await place.look() : inLedger(write, ledger) });
  }

  const branch = wanted.fix === undefined ? null : material.branch;
  const hasBranch = branch !== null && (await tracker?.forge?.branchExists(branch)) === true;
  const reasons = writeGate({
    ...{ publication, snapshot, ledger, now: host.now(), casesByIssue: material.casesByIssue },
    live: targets && { ...targets, hasBranch },
    posted: new Map(steps.map(({ write, existing }) => [write.key, existing])),
    isWholeBranch: await isWholeBranch(target, pull?.base ?? material.baseBranch ?? undefined),
    pushedCommit: branch === null ? undefined : await repository.resolve(`refs/remotes/origin/${branch}`),
    leaks: await findLeaks(publication.writes, material.machine),
  });
  signal.throwIfAborted();

  const digest = publicationDigest(publication);
  const hasSecret = reasons.some(({ code }) => code === 'secret');
  const run = await record(target, current => {
    if (hasSecret || current.all('publication_prepared').at(-1)?.digest === digest) return {};
    const writes = publication.writes.map(nameOf);
    return {
      events: [
        {
          type: 'publication_prepared',
          digest,
          wanted,
          destination: describeDestination(destination),
          writes,
        },
      ],
      artifacts: [publicationText(publication)],
    };
  });
  const authority = authorityFor(publication, run, target.selection.criteria.config, host.env);
  const writes = steps.map(reportStep);
  const isDue = writes.some(({ state }) => state !== 'already_there');
  const report: PublishReport = {
    run_id: run.id,
    decision: reasons.length > 0 ? 'refused' : !isDue ? 'up_to_date' : authority ? 'ready' : 'needs_approval',
    ...{ reasons, authority, writes },
    tracker_read: tracker !== undefined,
    payload_digest: digest,
    payload: hasSecret ? null : publication,
  };
  return { report, publication, steps, ledger };
}

function destinationOf(
  settings: TrackerSettings | undefined,
  snapshot: IssueSnapshot | undefined,
): Destination {
  const { tracker, url, project } = settings ? { ...settings, tracker: settings.kind } : (snapshot ?? {});
  if (!tracker || !url || !project) throw noTracker();
  return { tracker, url, project };
}

function wantedBy({ pull_request, parts, issues, wiki, fix }: Wanted, { current }: History): Wanted {
  const given = Object.entries({ pull_request, parts, issues, wiki, fix }).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined,
  );
  const wanted =
    given.length > 0 ? Object.fromEntries(given) : current?.all('publication_prepared').at(-1)?.wanted;
  if (wanted) return wanted;
  throw new Refusal(
    'nothing_to_publish',
    'Nothing has been prepared for this change. Say what to publish: --pr, --status, --issue, --wiki or --fix.',
  );
}

async function readTargets(
  tracker: Tracker,
  { pull_request, issues = [], fix }: Wanted,
): Promise<{ issues: Map<number, Issue>; pull: PullRequest | undefined }> {
  const found = new Map<number, Issue>();
  for (const number of new Set([fix, ...issues])) {
    const item = number === undefined ? undefined : await tracker.item(number);
    if (item?.kind === 'issue') found.set(item.number, item);
  }
  return {
    issues: found,
    pull: pull_request === undefined ? undefined : await tracker.forge?.pullRequest(pull_request),
  };
}

export function reportStep({ write, existing }: WriteStep): WriteReport {
  const base = { key: write.key, kind: write.kind, name: nameOf(write), error: null };
  if (existing.kind === 'present') return { ...base, state: 'already_there', url: existing.url };
  return { ...base, state: existing.kind === 'earlier' ? 'to_update' : 'to_create', url: null };
}
