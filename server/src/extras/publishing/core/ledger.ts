import { digestOf } from '../../../core/base/digest';
import { Refusal } from '../../../core/base/refusal';
import { canonicalJson, parseObject } from '../../../core/base/stored-json';
import { type LedgerLine, validate } from '../../../generated/ledger-line';
import type { Destination } from './publication';

export type LedgerEntry = LedgerLine['entry'];

const chained = (previous: string | undefined, entry: LedgerEntry): string =>
  digestOf(`${previous ?? ''}${canonicalJson(entry)}`);

/** The line that follows `lines`. Its digest covers all of them. */
export function nextLine(lines: readonly LedgerLine[], entry: LedgerEntry): LedgerLine {
  return { version: 1, entry, digest: chained(lines.at(-1)?.digest, entry) };
}

/** `acknowledged` is kept apart from the text, and shows whether lines were lost from its end. */
export function parseLedger(text: string | undefined, acknowledged: number, folder: string): LedgerLine[] {
  const damaged = (how: string): Refusal =>
    new Refusal(
      'damaged_ledger',
      `The ledger of publications is damaged: ${how}. Nothing is published until a person restores ${folder} or moves it away. Posts that are on the tracker are then found by their keys.`,
    );
  const lines: LedgerLine[] = [];
  for (const line of text?.trimEnd().split('\n') ?? []) {
    const value = parseObject(line);
    if (typeof value?.version === 'number' && value.version > 1)
      throw new Refusal('newer_ledger', 'A newer Sluice wrote the ledger of publications. Update Sluice.');
    if (!validate(value)) throw damaged(`line ${lines.length + 1} cannot be read`);
    if (value.digest !== chained(lines.at(-1)?.digest, value.entry))
      throw damaged(`line ${lines.length + 1} was altered, or one before it removed`);
    lines.push(value);
  }
  if (Number.isNaN(acknowledged)) throw damaged('its count of lines cannot be read');
  if (lines.length < acknowledged) throw damaged(`it has ${lines.length} of its ${acknowledged} lines`);
  return lines;
}

export function entriesFor(entries: readonly LedgerEntry[], destination: Destination): LedgerEntry[] {
  return entries.filter(entry => canonicalJson(entry.destination) === canonicalJson(destination));
}

export const isDelivered = ({ state }: LedgerEntry): boolean => state === 'sent' || state === 'found';
