import { groupBy } from '../base/collections';
import { digestOf } from '../base/digest';
import type { Finding } from '../model/finding';

const idLength = 12;

/**
 * Gives each finding its fingerprint, from what it flags and not from its line number, and merges exact repeats. The message is left out, since models reword
 * theirs and tools put line numbers in them, unless it is all that tells two findings apart.
 */
export function withFingerprints(
  drafts: readonly (readonly [finding: Omit<Finding, 'id' | 'fingerprint'>, flaggedText: string])[],
): Finding[] {
  const distinct = [...new Map(drafts.map(draft => [JSON.stringify(draft), draft])).values()];
  const keyed = distinct.map(([finding, flaggedText]) => ({
    finding,
    key: JSON.stringify([finding.source.name.toLowerCase(), finding.rule_id, finding.file, flaggedText]),
  }));
  const rivals = groupBy(keyed, ({ key }) => key);
  const seen = new Map<string, number>();
  return keyed.map(({ finding, key }) => {
    const identity = rivals.get(key)?.length === 1 ? key : key + finding.message;
    const repeats = seen.get(identity) ?? 0;
    seen.set(identity, repeats + 1);
    const fingerprint = digestOf(`sluice-finding-1 ${repeats} ${identity}`);
    return { id: fingerprint.replace('sha256:', '').slice(0, idLength), fingerprint, ...finding };
  });
}
