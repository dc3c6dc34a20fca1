import { type Digest, digestOf, digestOfParts } from '../base/digest';
import { canonicalJson, isCanonicalizable, isObject, parseObject } from '../base/stored-json';
import { count } from '../base/wording';
import { type Piece, wholeJson, withFindings } from './pieces';

const chainVersion = 1;
/** Of a line whose findings are in pieces, and of its run's head. No export has it. */
const splitVersion = 2;

/** Any JSON object with a type. The chain knows nothing of what it means. */
export interface ChainEvent {
  readonly type: string;
}

/** An event in its chain. In a store, it is one line of `events.jsonl`. */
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

/** The line of an event with a long report. The event's hash is that of the whole, with its findings. */
interface SplitLine {
  readonly version: typeof splitVersion;
  readonly sealed: Sealed;
  readonly pieces: readonly Digest[];
}

export type PieceReader = (digest: Digest) => readonly unknown[] | Damage;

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
  /** The digest of each split line, which vouches for it without all of its findings being hashed again. */
  readonly split?: readonly Digest[];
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
export const artifactsFolder = 'artifacts';

export function isDigest(value: unknown): value is Digest {
  return typeof value === 'string' && /^sha256:[0-9a-f]{64}$/.test(value);
}

/** `pieces` are the event's own, if it has any. */
export function seal(
  id: string,
  last: Sealed | undefined,
  event: ChainEvent,
  time: Date,
  order?: number,
  pieces: readonly Piece[] = [],
): Sealed {
  const content = {
    version: chainVersion,
    sequence: (last?.sequence ?? 0) + 1,
    time: time.toISOString(),
    ...(order === undefined ? {} : { order }),
    previous: last?.hash ?? id,
    // A copy, so that the caller sees exactly what a later read will give.
    event: JSON.parse(JSON.stringify(pieces.length > 0 ? withFindings(event, []) : event)) as ChainEvent,
  };
  if (pieces.length === 0) return { ...content, hash: digestOf(canonicalJson(content)) };
  const findings = pieces.flatMap(piece => piece.findings);
  const hash = digestOfParts(wholeJson(content, pieces));
  return { ...content, event: withFindings(content.event, findings), hash };
}

export function splitLine(sealed: Sealed, pieces: readonly Piece[]): SplitLine {
  return {
    version: splitVersion,
    sealed: { ...sealed, event: withFindings(sealed.event, []) },
    pieces: pieces.map(({ digest }) => digest),
  };
}

export const digestOfLine = (line: object): Digest => digestOf(canonicalJson(line));

const latestTime = 8.64e15;

/** Events with no order of their own come before all others, and among themselves have only the clock. */
export function orderOf({ order, time }: Sealed): number {
  return order ?? Date.parse(time) - latestTime;
}

/** With a split line it has the later version, so that an older Sluice takes none of the run for read. */
export function headOf(
  last: Pick<Sealed, 'sequence' | 'hash'>,
  artifacts: Iterable<Digest>,
  split: readonly Digest[] = [],
): Head {
  const head = { version: chainVersion, sequence: last.sequence, hash: last.hash, artifacts: [...artifacts] };
  return split.length > 0 ? { ...head, version: splitVersion, split } : head;
}

export function linesOf(lines: readonly object[]): string {
  return lines.map(line => `${JSON.stringify(line)}\n`).join('');
}

function newerVersion(value: unknown, file: string, known: number): Damage | undefined {
  if (!isObject(value) || typeof value.version !== 'number' || value.version <= known) return undefined;
  const message = `${file} has format version ${value.version}, and this Sluice reads version ${known}. Update Sluice.`;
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
  if (!isObject(value) || !isDigest(value.hash)) return false;
  const { version, sequence, artifacts, imported = [], split } = value;
  return (
    (split === undefined ? version === chainVersion : version === splitVersion && Array.isArray(split)) &&
    Array.isArray(imported) &&
    imported.every(range => Array.isArray(range) && range.length === 2 && range.every(Number.isInteger)) &&
    Number.isInteger(sequence) &&
    Number(sequence) > 0 &&
    Array.isArray(artifacts) &&
    artifacts.every(isDigest)
  );
}

/** The event of a line, unless the line was edited. */
function eventOf(line: object, head?: Head, readPiece?: PieceReader): Sealed | Damage | undefined {
  if (isSealed(line)) return line;
  if (!readPiece || !isCanonicalizable(line) || !head?.split?.includes(digestOfLine(line))) return undefined;
  const { sealed, pieces } = line as SplitLine;
  const findings: unknown[] = [];
  for (const digest of pieces) {
    const piece = readPiece(digest);
    if ('kind' in piece) return piece;
    for (const finding of piece) findings.push(finding);
  }
  return { ...sealed, event: withFindings(sealed.event, findings) };
}

const versionRead = (readPiece?: PieceReader): number => (readPiece ? splitVersion : chainVersion);

/** The events that follow one another from the start, and what stopped them. */
function followLines(
  id: string,
  lines: readonly string[],
  head?: Head,
  readPiece?: PieceReader,
): Omit<Chain, 'head'> {
  const events: Sealed[] = [];
  const stop = (kind: Damage['kind'], what: string): Omit<Chain, 'head'> => {
    const line = events.length + 1;
    return {
      events,
      damage: [{ kind, file: eventsFile, line, message: `Line ${line} of ${eventsFile} ${what}.` }],
    };
  };
  for (const line of lines) {
    const parsed = parseObject(line);
    const newer = newerVersion(parsed, eventsFile, versionRead(readPiece));
    if (newer) return { events, damage: [{ ...newer, line: events.length + 1 }] };
    // Only the head could vouch for it, and the loss of that is the damage.
    if (!head && parsed?.version === splitVersion) break;
    const value = parsed && eventOf(parsed, head, readPiece);
    if (!value) return stop('event-edited', 'was changed after it was recorded');
    if (!('event' in value)) return { events, damage: [value] };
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

/** Checks the text of a run's two files against each other. A missing file is empty text. Only a store has pieces. */
export function verifyChain(
  id: string,
  headText: string,
  eventsText: string,
  readPiece?: PieceReader,
): Chain {
  // What follows the last line end was never acknowledged, unless the head says otherwise.
  const lines = eventsText.split('\n').slice(0, -1);
  const head = parseObject(headText);
  const newer = newerVersion(head, headFile, versionRead(readPiece));
  if (newer) return { events: [], head: undefined, damage: [newer] };
  if (!isHead(head)) {
    const { events, damage } = followLines(id, lines, undefined, readPiece);
    const message = `${headFile} is missing or malformed, so events may have been cut from the end.`;
    return {
      events,
      head: undefined,
      damage: [...damage, { kind: 'head-missing', file: headFile, message }],
    };
  }

  const { events, damage } = followLines(id, lines.slice(0, head.sequence), head, readPiece);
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
