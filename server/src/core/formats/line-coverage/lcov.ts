import type { MeasuredFile } from '../../model/test-report';
import { faultAt, recordsOf } from './records';

export function readLcov(text: string): MeasuredFile[] {
  const files: MeasuredFile[] = [];
  let open: { readonly ran: boolean[]; readonly line: number } | undefined;
  const cutShort = (line: number): Error =>
    faultAt(line, 'this file has no end_of_record, so it is cut short');
  for (const [record, line] of recordsOf(text)) {
    if (record.startsWith('DA:')) {
      // Counters that overflow or race come out negative, or with an exponent.
      const [, number, hits] = /^DA:(\d{1,9}),(-?\d+(?:\.\d+)?(?:e\+?\d+)?)(?:,|$)/.exec(record) ?? [];
      if (number === undefined) throw faultAt(line, 'DA must give a line number and a count');
      if (!open) throw faultAt(line, 'DA must come after an SF that names its file');
      open.ran[Number(number)] ||= Number(hits) > 0;
    } else if (record.startsWith('SF:')) {
      if (open) throw cutShort(open.line);
      open = { ran: [], line };
      files.push({ path: { text: record.slice('SF:'.length), isUri: false }, sources: [], ran: open.ran });
    } else if (record === 'end_of_record') {
      open = undefined;
    } else if (!/^([A-Z]+:|#)/.test(record)) {
      throw faultAt(line, 'this is not an LCOV record');
    }
  }
  if (open) throw cutShort(open.line);
  return files;
}
