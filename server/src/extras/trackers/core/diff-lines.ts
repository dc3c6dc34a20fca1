/** A line of the new file, as a diff shows it. */
export interface DiffLine {
  readonly isAdded: boolean;
  /** For an added line, that of the next line of the old file. */
  readonly oldLine: number;
  readonly newLine: number;
}

/** The added and unchanged lines in one file's hunks, by their number in the new file. */
export function diffLines(hunks: string): Map<number, DiffLine> {
  const lines = new Map<number, DiffLine>();
  let [oldLine, newLine] = [NaN, NaN];
  for (const text of hunks.split('\n')) {
    const header = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(text);
    if (header) [oldLine, newLine] = [Number(header[1]), Number(header[2])];
    if (Number.isNaN(newLine)) continue;
    if (/^[ +]/.test(text))
      lines.set(newLine, { isAdded: text.startsWith('+'), oldLine, newLine: newLine++ });
    if (/^[ -]/.test(text)) oldLine++;
  }
  return lines;
}
