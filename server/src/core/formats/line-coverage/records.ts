import { hasMoreLinesThan, limits } from '../../base/limits';
import { Refusal } from '../../base/refusal';

/** The lines that are not blank, trimmed, and one at a time since there can be millions. */
export function* recordsOf(text: string): Generator<[record: string, line: number]> {
  if (hasMoreLinesThan(limits.reportEntries, text)) throw tooManyLines();
  let line = 0;
  for (const [whole] of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
    line++;
    const record = whole.trim();
    if (record !== '') yield [record, line];
  }
}

export const tooManyLines = (): Refusal =>
  new Refusal('limit_exceeded', `Coverage is limited to ${limits.reportEntries} lines. Measure fewer files.`);

export function faultAt(line: number, fault: string): Refusal {
  return new Refusal('invalid_report', `Line ${line}: ${fault}.`);
}
