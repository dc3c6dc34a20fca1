import { type Digest, digestOf } from '../base/digest';
import { canonicalJson, isObject, parseObject } from '../base/stored-json';
import { count } from '../base/wording';

const chainVersion = 1;

/** Any JSON object with a type. The chain knows nothing of what it means. */
export interface ChainEvent {
  readonly type: string;
}

/** One line of `events.jsonl`. */
export interface Sealed<E extends ChainEvent = ChainEvent> {
  readonly version: number;
  /** From 1. */
  readonly sequence: number;
  /** ISO 8601 in UTC, with milliseconds. */
  readonly time: string;
  /** One more than any that its store held, so that no clock decides what followed what. Older events lack it. */
  readonly order?: number;
  /** The hash of the event before. The first event names its run, so a chain fits no other id. */
  readonly previous: string;
  readonly event: E;
  readonly hash: Digest;
}

/** `head.json`: what has been acknowledged. A chain alone cannot show that its end was cut off. */
export interface Head {
  readonly version: number;
  readonly sequence: number;
  readonly hash: Digest;
  readonly artifacts: readonly Digest[];
  /** Set before a writer adds lines, which tells an unfinished append from a head that was rolled back. */
  readonly appending?: boolean;
  /** The first and last sequence of each run of events that an import brought. Only this store's own word counts. */
  readonly imported?: readonly (readonly [first: number, last: number])[];
}

export interface Damage {
  readonly kind:
    | 'newer-version'
    | 'unreadable'
    | 'event-edited'
    | 'event-misplaced'
    | 'truncated'
    | 'head-missing'
    | 'head-mismatch'
    | 'head-rolled-back'
    | 'artifact-missing'
    | 'artifact-altered';
  /** Relative to the run's folder. */
  readonly file: string;
  readonly line?: number;
  /** What is wrong and where, as a sentence. */
  readonly message: string;
}

export interface Chain {
  /** Those before the first damage. */
  readonly events: readonly Sealed[];
  readonly head: Head | undefined;
  readonly damage: readonly Damage[];
}

export const eventsFile = 'events.jsonl';
export const headFile = 'head.json';

export function isDigest(value: unknown): value is Digest {
  return typeof value === 'string' && /^sha256:[0-9a-f]{64}$/.test(value);
}

export function seal(
  id: string,
  last: Sealed | undefined,
  event: ChainEvent,
  time: Date,
  order?: number,
): Sealed {
  const content = {
    version: chainVersion,
    sequence: (last?.sequence ?? 0) + 1,
    time: time.toISOString(),
    ...(order === undefined ? {} : { order }),
    previous: last?.hash ?? id,
    // A copy, so that the caller sees exactly what a later read will give.
    event: JSON.parse(JSON.stringify(event)) as ChainEvent,
  };
  return { ...content, hash: digestOf(canonicalJson(content)) };
}

const latestTime = 8.64e15;

/** Events with no order of their own come before all others, and among themselves have only the clock. */
export function orderOf({ order, time }: Sealed): number {
  return order ?? Date.parse(time) - latestTime;
}

export function headOf(last: Sealed, artifacts: Iterable<Digest>): Head {
  return { version: chainVersion, sequence: last.sequence, hash: last.hash, artifacts: [...artifacts] };
}

export function linesOf(events: readonly Sealed[]): string {
  return events.map(event => `${JSON.stringify(event)}\n`).join('');
}

function newerVersion(value: unknown, file: string): Damage | undefined {
  if (!isObject(value) || typeof value.version !== 'number' || value.version <= chainVersion)
    return undefined;
  const message = `${file} has format version ${value.version}, and this Sluice reads version ${chainVersion}. Update Sluice.`;
  return { kind: 'newer-version', file, message };
}

function isSealed(value: unknown): value is Sealed {
  if (!isObject(value)) return false;
  const { hash, ...content } = value;
  if (content.version !== chainVersion || typeof content.time !== 'string') return false;
  if (!isObject(content.event) || typeof content.event.type !== 'string') return false;
  try {
    return hash === digestOf(canonicalJson(content));
  } catch {
    // JSON such as 1e999 parses but has no canonical form, so it was never sealed.
    return false;
  }
}

function isHead(value: unknown): value is Head {
  if (!isObject(value) || value.version !== chainVersion || !isDigest(value.hash)) return false;
  const { sequence, artifacts, imported = [] } = value;
  return (
    Array.isArray(imported) &&
    imported.every(range => Array.isArray(range) && range.length === 2 && range.every(Number.isInteger)) &&
    Number.isInteger(sequence) &&
    Number(sequence) > 0 &&
    Array.isArray(artifacts) &&
    artifacts.every(isDigest)
  );
}

/** The events that follow one another from the start, and what stopped them. */
function followLines(id: string, lines: readonly string[]): Omit<Chain, 'head'> {
  const events: Sealed[] = [];
  const stop = (kind: Damage['kind'], what: string): Omit<Chain, 'head'> => {
    const line = events.length + 1;
    return {
      events,
      damage: [{ kind, file: eventsFile, line, message: `Line ${line} of ${eventsFile} ${what}.` }],
    };
  };
  for (const line of lines) {
    const value = parseObject(line);
    const newer = newerVersion(value, eventsFile);
    if (newer) return { events, damage: [{ ...newer, line: events.length + 1 }] };
    if (!isSealed(value)) return stop('event-edited', 'was changed after it was recorded');
    if (value.sequence !== events.length + 1)
      return stop(
        'event-misplaced',
        `holds event ${value.sequence}, so an event was removed, repeated or moved`,
      );
    if (value.previous !== (events.at(-1)?.hash ?? id))
      return stop(
        'event-misplaced',
        events.length ? 'does not follow the event before it' : 'belongs to another run',
      );
    events.push(value);
  }
  return { events, damage: [] };
}

/** Checks the text of a run's two files against each other. A missing file is empty text. */
export function verifyChain(id: string, headText: string, eventsText: string): Chain {
  // What follows the last line end was never acknowledged, unless the head says otherwise.
  const lines = eventsText.split('\n').slice(0, -1);
  const head = parseObject(headText);
  const newer = newerVersion(head, headFile);
  if (newer) return { events: [], head: undefined, damage: [newer] };
  if (!isHead(head)) {
    const { events, damage } = followLines(id, lines);
    const message = `${headFile} is missing or malformed, so events may have been cut from the end.`;
    return {
      events,
      head: undefined,
      damage: [...damage, { kind: 'head-missing', file: headFile, message }],
    };
  }

  const { events, damage } = followLines(id, lines.slice(0, head.sequence));
  return { events, head, damage: damage.length > 0 ? damage : compareEnd(head, events, lines.length) };
}

function compareEnd(head: Head, events: readonly Sealed[], lines: number): Damage[] {
  if (events.length < head.sequence) {
    const message = `${eventsFile} ends after ${events.length} of its ${count(head.sequence, 'event')}.`;
    return [{ kind: 'truncated', file: eventsFile, line: events.length + 1, message }];
  }
  if (events.at(-1)?.hash !== head.hash) {
    const message = `${headFile} does not match event ${head.sequence}, so one of them was replaced.`;
    return [{ kind: 'head-mismatch', file: headFile, message }];
  }
  if (lines > head.sequence && !head.appending) {
    const message = `${headFile} stops at event ${head.sequence}, but ${eventsFile} has ${lines} lines. The head was rolled back, or lines were added.`;
    return [{ kind: 'head-rolled-back', file: headFile, message }];
  }
  return [];
}
