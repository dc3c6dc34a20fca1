import { lazy, remember } from '../base/collections';
import type { RunEvent, RunStarted } from '../model/event';
import { type Damage, type Head, type Sealed, artifactsFolder, orderOf } from './chain';
import { type IndexedSummary, summaryOf } from './summary';

interface Recorded {
  /** For people to read. No decision rests on it. */
  readonly time: string;
  /** Greater for an event that followed, in any run of the store. */
  readonly order: number;
  /** It came in an exported file, and was not recorded here. */
  readonly isImported?: true;
}

export type EventOf<T extends RunEvent['type']> = Extract<RunEvent, { type: T }> & Recorded;

export const inOrder = (left: Recorded, right: Recorded): number => left.order - right.order;

/** One review of one change: a pure fold of its events. */
export class Run {
  readonly id: string;
  /** Oldest first. In a damaged run, those before the damage. */
  readonly events: readonly (RunEvent & Recorded)[];
  readonly damage: readonly string[];
  /** Absent when `started` is. Unlike the rest, it never makes the store read the run. */
  readonly summary: IndexedSummary | undefined;

  constructor(
    id: string,
    sealed: readonly Sealed<RunEvent>[],
    damage: readonly Damage[],
    imported: Head['imported'] = [],
  ) {
    this.id = id;
    let order = -Infinity;
    this.events = sealed.map(line => {
      order = Math.max(order, orderOf(line));
      const event = { ...line.event, time: line.time, order };
      const isImported = imported.some(([first, last]) => first <= line.sequence && line.sequence <= last);
      return isImported ? { ...event, isImported } : event;
    });
    // An event that this version cannot read might be the one that blocks.
    const unknown = this.events.find(({ type }) => !Object.hasOwn(knownEvents, type));
    this.damage = [
      ...damage.map(({ message }) => message),
      ...(unknown ? [`It has a "${unknown.type}" event, which a newer Sluice recorded. Update Sluice.`] : []),
      ...(damage.length === 0 && !this.started ? ['It does not say which change it is about.'] : []),
    ];
    const hasLostFindings = damage.some(({ file }) => file.startsWith(artifactsFolder));
    this.summary = this.started && summaryOf(this.started, this.events, hasLostFindings);
  }

  /** A run that is read only if more than its summary is asked for. */
  static deferred(id: string, summary: IndexedSummary, read: () => Run): Run {
    const run = lazy(read);
    return Object.create(Run.prototype, {
      id: { value: id },
      summary: { value: summary },
      events: { get: () => run().events },
      damage: { get: () => run().damage },
    }) as Run;
  }

  /** The same run, as if only its start and these events had been recorded. */
  only(keep: (event: RunEvent) => boolean): this {
    const events = this.events.filter(event => event.type === 'run_started' || keep(event));
    return Object.create(this, { events: { value: events } }) as this;
  }

  /** Absent only when the run is damaged from its first event. */
  get started(): EventOf<'run_started'> | undefined {
    const [first] = this.events;
    return first?.type === 'run_started' ? first : undefined;
  }

  all<T extends RunEvent['type']>(type: T): EventOf<T>[] {
    return this.events.filter(event => event.type === type) as EventOf<T>[];
  }

  /** The approvals or rejections that no revocation follows. */
  unrevoked<T extends 'approved' | 'rejected'>(type: T): EventOf<T>[] {
    const since = this.events.findLastIndex(event => event.type === 'revoked') + 1;
    return this.events.slice(since).filter(event => event.type === type) as EventOf<T>[];
  }

  get isFinished(): boolean {
    return this.events.some(({ type }) => type === 'finished');
  }
}

export type StartedRun = Run & { readonly started: RunStarted };

export function isStarted(run: Run): run is StartedRun {
  return run.started !== undefined;
}

const indexes = new WeakMap<RunStarted, ReadonlyMap<string, RunStarted['files'][number]>>();

/** A run's files by path. Each of thousands of findings asks for its own. */
export function filesOf(started: RunStarted): ReadonlyMap<string, RunStarted['files'][number]> {
  return remember(indexes, started, () => new Map(started.files.map(file => [file.path, file])));
}

const knownEvents = {
  run_started: true,
  report_recorded: true,
  report_unread: true,
  set_aside: true,
  triaged: true,
  approved: true,
  rejected: true,
  revoked: true,
  finished: true,
  plan_submitted: true,
  step_finished: true,
  evidence_recorded: true,
  lesson_recorded: true,
  publication_prepared: true,
  test_design_submitted: true,
} satisfies Record<RunEvent['type'], true>;
