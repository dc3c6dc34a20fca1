import { Lines, type Region } from '../base/lines';
import { gitleaksRulesOf } from './gitleaks-rules';
import { scanSecrets } from './scan';
import type { Secret } from './secret';

/** A secret with the text by which an allowlist knows it. It is not masked, and is never stored. */
export interface LocatedSecret extends Secret {
  readonly region: Region;
  readonly value: string;
  /** From the name that it is assigned to, through its closing quote. */
  readonly match: string;
  readonly line: string;
  /** The same without what follows the secret, which is where a comment goes. */
  readonly lineSoFar: string;
  /** The comment that marks it as harmless. */
  readonly marker: string | undefined;
  readonly gitleaksRules: readonly string[];
}

/** On a longer line, only this much on each side of a secret is read. */
const reach = 2000;
const assignedName = /[\w.-]{1,50}[\s\\"'`\]]{0,5}(?::=|=>|[:=])[\s\\"'`]{0,10}$/;

function markerOf(line: string, previous: string): string | undefined {
  if (line.includes('gitleaks:allow')) return 'gitleaks:allow';
  if (/pragma: ?(?:allow|white)list[ -]secret/.test(line)) return 'pragma: allowlist secret';
  return /pragma: ?allowlist[ -]nextline[ -]secret/.test(previous)
    ? 'pragma: allowlist nextline secret'
    : undefined;
}

export async function locateSecrets(path: string, text: string): Promise<LocatedSecret[]> {
  const secrets = await scanSecrets(path, text);
  const lines = new Lines(secrets.length > 0 ? text : '');
  return secrets.map(secret => {
    const { start, end } = secret.span;
    const region = lines.regionOf(secret.span);
    const before = text.slice(Math.max(lines.spanOfLine(region.line).start, start - reach), start);
    const after = text.slice(end, Math.min(lines.spanOfLine(region.end_line).end, end + reach));
    const above = lines.spanOfLine(region.line - 1);
    const previous = region.line > 1 ? text.slice(Math.max(above.start, above.end - reach), above.end) : '';
    // A key has several lines, whose indentation and line ends are not part of it.
    const value = text.slice(start, end).replace(/[ \t]{0,200}\r?\n\s*/g, '\n');
    const line = before + value + after;
    const closing = /^[\\"'`]*/.exec(after)?.[0] ?? '';
    const gitleaksRules = gitleaksRulesOf(secret.ruleId, value);
    return {
      ...secret,
      region,
      value,
      line,
      gitleaksRules,
      match: (assignedName.exec(before.slice(-70))?.[0] ?? '') + value + closing,
      lineSoFar: before + value + (/^[\\"'`,;)\]}]*/.exec(after)?.[0] ?? ''),
      // A string in JSON holds several lines, so the one above may be within this one.
      marker: markerOf(line, previous + before),
    };
  });
}
