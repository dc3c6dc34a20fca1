import { createHash } from 'node:crypto';
import type { RiverFinding } from '../../../../generated/river-finding';
import { type RiverMemoryEntry, validate } from '../../../../generated/river-memory';
import { Refusal } from '../../../base/refusal';
import { syntaxRefusal, tryParseObject } from '../../../documents/strict-json';
import { conform } from '../../report-format';

const severities: readonly unknown[] = ['info', 'minor', 'major', 'critical'];

/** Tells, for a finding, the reason that River's memory file gives for suppressing it. */
export function suppressionsIn(text: string, now: Date): (finding: RiverFinding) => string | undefined {
  const entries = entriesIn(text.replace(/^\uFEFF/, ''));
  const revoked = new Set(
    entries
      .filter(({ type, context }) => type === 'resurface' && context?.action === 'revoke')
      .map(({ context }) => context?.suppressionId),
  );
  const byFingerprint = new Map(
    entries
      .filter(entry => entry.type === 'suppression' && !revoked.has(entry.id) && isInForce(entry, now))
      .map(entry => [entry.context?.fingerprint, entry]),
  );
  return finding => {
    const entry = fingerprintsOf(finding)
      .map(fingerprint => byFingerprint.get(fingerprint))
      .find(found => found !== undefined);
    return entry && covers(entry, finding)
      ? `River's memory suppresses it: ${entry.content ?? entry.id}`
      : undefined;
  };
}

export function entriesIn(text: string): RiverMemoryEntry[] {
  try {
    const json = tryParseObject(text);
    if (!json) throw syntaxRefusal(text);
    return conform(validate, json).entries;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal('invalid_river_memory', `.river/memory/index.json: ${error.message}`);
  }
}

/** An expiry that is not a date counts as past. */
function isInForce({ status = 'active', expiresAt, context }: RiverMemoryEntry, now: Date): boolean {
  const isAhead = (expiry: unknown): boolean =>
    typeof expiry === 'string' && Date.parse(expiry) > now.getTime();
  const expiries = [expiresAt, context?.expiresAt].filter(expiry => expiry !== undefined && expiry !== null);
  return status === 'active' && context?.active === true && expiries.every(isAhead);
}

/** Only an accepted risk can suppress a major or critical finding. */
function covers({ context }: RiverMemoryEntry, { severity }: RiverFinding): boolean {
  const rank = severities.indexOf(severity);
  const ceiling = severities.indexOf(context?.minSeverityToAutoSuppress);
  if (ceiling >= 0 && rank > ceiling) return false;
  return rank < severities.indexOf('major') || context?.feedbackType === 'accepted_risk';
}

/** River's own fingerprints: the second version, which has the line, then the first. */
function fingerprintsOf({ ruleId, file, message, lineStart, line }: RiverFinding): string[] {
  const gist = message.toLowerCase().replace(/\s+/g, ' ').trim().slice(0, 60);
  const key = `${ruleId ?? 'unknown'}::${file ?? ''}::${gist}`;
  return [`${key}::L${lineStart ?? line ?? 0}`, key].map(text =>
    createHash('sha256').update(text).digest('hex').slice(0, 16),
  );
}

export const riverMemoryPath = '.river/memory/index.json';
