import { type Digest, digestOf } from '../base/digest';
import { canonicalJson, isObject } from '../base/stored-json';

/** A stretch of a long report's findings. A store keeps it once, however many reports repeat it. */
export interface Piece {
  readonly digest: Digest;
  /** The canonical JSON of its findings. */
  readonly bytes: Buffer;
  readonly findings: readonly unknown[];
}

/** A shorter report stays in its event, where every release can read it. */
export const longReport = 200;

const usualPiece = 64;

/** Where a piece ends goes by the finding there, so that one more or fewer moves no other piece's ends. */
function endsPiece(finding: unknown): boolean {
  const fingerprint = isObject(finding) ? finding.fingerprint : undefined;
  return typeof fingerprint === 'string' && parseInt(fingerprint.slice(-2), 16) % usualPiece === 0;
}

/** None unless the event holds a long report. */
export function piecesOf(event: object): Piece[] {
  const all: unknown = 'report' in event && isObject(event.report) ? event.report.findings : undefined;
  if (!Array.isArray(all) || all.length < longReport) return [];
  const pieces: Piece[] = [];
  let start = 0;
  for (const [index, finding] of all.entries()) {
    if (!endsPiece(finding) && index < all.length - 1) continue;
    const findings = all.slice(start, (start = index + 1));
    const bytes = Buffer.from(canonicalJson(findings));
    pieces.push({ digest: digestOf(bytes), bytes, findings });
  }
  return pieces;
}

export function withFindings<E extends object>(event: E, findings: readonly unknown[]): E {
  return { ...event, report: { ...(event as { report?: object }).report, findings } };
}

/** The canonical JSON of a value whose one list of findings was taken out, with those put back. */
export function* wholeJson(value: object, pieces: readonly Piece[]): Generator<string | Uint8Array> {
  const text = canonicalJson(value);
  const at = text.indexOf('"findings":[]') + '"findings":['.length;
  yield text.slice(0, at);
  for (const [index, { bytes }] of pieces.entries()) {
    if (index > 0) yield ',';
    yield bytes.subarray(1, -1);
  }
  yield text.slice(at);
}
