import { remember } from '../../base/collections';
import { limits } from '../../base/limits';
import type { MeasuredFile } from '../../model/test-report';
import { faultAt, recordsOf, tooManyLines } from './records';

const block = /^(.+):(\d+)\.\d+,(\d+)\.\d+ (\d+) (\d+)$/;

/** A line counts as run when any block on it ran, as a condition does whose body did not. */
export function readGoProfile(text: string): MeasuredFile[] {
  const files = new Map<string, boolean[]>();
  let spread = 0;
  for (const [record, line] of recordsOf(text)) {
    // Profiles that were joined repeat their first line.
    if (/^mode: (set|count|atomic)$/.test(record)) continue;
    const [, path, ...numbers] = block.exec(record) ?? [];
    const [first = 0, last = 0, statements = 0, hits = 0] = numbers.map(Number);
    if (path === undefined || last < first) throw faultAt(line, "this is not a block of Go's profile");
    // A block is spread over its lines. Beyond the limit, adding one to a line's number may not change it.
    spread += last - first;
    if (Math.max(spread, last) > limits.reportEntries) throw tooManyLines();
    const ran = remember(files, path, () => []);
    if (statements > 0) for (let number = first; number <= last; number++) ran[number] ||= hits > 0;
  }
  return [...files].map(([path, ran]) => ({ path: { text: path, isUri: false }, sources: [], ran }));
}
