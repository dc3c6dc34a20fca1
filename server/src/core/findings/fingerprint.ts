import { groupBy } from '../base/collections';
import { digestOf } from '../base/digest';
import type { Finding } from '../model/finding';
import { type Occurrence, sourceKey } from './occurrences';
import type { LineSpan } from './placement';

const idLength = 12;

/** A finding that has yet to be given its id and fingerprint. It holds those keys already, so it need not be copied. */
export interface Draft {
  readonly finding: Finding;
  readonly flaggedText: string;
}

/**
 * Gives each finding its fingerprint, from what it flags and not from its line number, and merges exact repeats. The message is left out, since models reword
 * theirs and tools put line numbers in them, unless it is all that tells two findings apart.
 */
export function withFingerprints(drafts: readonly Draft[]): Finding[] {
  const kept = new Set<Finding>();
  // Rivals share a file, so only one file's keys are held at a time.
  for (const inFile of groupBy(drafts, ({ finding }) => finding.file).values())
    for (const [key, all] of groupBy(inFile, keyOf)) {
      const rivals = all.length === 1 ? all : distinct(all);
      const seen = new Map<string, number>();
      for (const { finding } of rivals) {
        const identity = rivals.length === 1 ? key : key + finding.message;
        const repeats = seen.get(identity) ?? 0;
        seen.set(identity, repeats + 1);
        const fingerprint = digestOf(`sluice-finding-1 ${repeats} ${identity}`);
        const id = fingerprint.slice('sha256:'.length).slice(0, idLength);
        kept.add(Object.assign(finding, { id, fingerprint }));
      }
    }
  return drafts.map(({ finding }) => finding).filter(finding => kept.has(finding));
}

/** Where one new and one earlier finding of the same source and rule are on the same lines today, they are one. */
export function inheritFingerprints(findings: readonly Finding[], earlier: readonly Occurrence[]): Finding[] {
  const placeOf = ({ source, rule_id }: Finding, file?: string, lines?: LineSpan): string =>
    JSON.stringify([sourceKey(source), rule_id, file, lines?.line, lines?.end_line]);
  const repeated = new Set(findings.map(({ fingerprint }) => fingerprint));
  const before = groupBy(
    earlier.filter(({ region }) => region),
    ({ finding, file, region }) => placeOf(finding, file, region),
  );
  const now = groupBy(findings, each => placeOf(each, each.file, each.anchor));
  return findings.map(finding => {
    const place = placeOf(finding, finding.file, finding.anchor);
    const [first, ...others] = before.get(place)?.map(occurrence => occurrence.finding) ?? [];
    const isPair = now.get(place)?.length === 1 && others.every(({ id }) => id === first?.id);
    return first && isPair && !repeated.has(first.fingerprint)
      ? { ...finding, id: first.id, fingerprint: first.fingerprint }
      : finding;
  });
}

const keyOf = ({ finding, flaggedText }: Draft): string =>
  JSON.stringify([finding.source.name.toLowerCase(), finding.rule_id, finding.file, flaggedText]);

const distinct = (drafts: readonly Draft[]): Draft[] =>
  [...groupBy(drafts, draft => JSON.stringify(draft)).values()].flatMap(same => same.slice(0, 1));
