/** The most that cmd.exe reads, on its own command line and on each line of a batch file. */
export const cmdLineLength = 8191;

/** How much of a command line a system leaves for a command's own words. */
export interface LineLimit {
  readonly room: number;
  /** With the space before it. */
  sizeOf(word: string): number;
}

const longestWindowsPath = 260;

/** Any program may pass its arguments on through cmd.exe, as npx does, so every command gets this limit. */
const windows: LineLimit = {
  // An npm shim adds its own words and up to four paths, and a command may name three temporary ones.
  room: cmdLineLength - 200 - 7 * longestWindowsPath,
  sizeOf(word) {
    // For a shim, npm puts three carets before each of these, its own quotes included. Sluice makes 8 of a "%".
    const escaped = word.replace(/[ !^&()<>|"\\]/g, '^^^^').replaceAll('%', '%%cd:~,%');
    return 1 + escaped.length + (/^[\w./-]+$/.test(word) ? 0 : 8);
  },
};

/** npx joins its arguments into one, which on Linux holds 128 KB. */
const posix: LineLimit = { room: 100_000, sizeOf: word => Buffer.byteLength(word) + 3 };

export const lineLimitOf = (platform: string): LineLimit => (platform === 'win32' ? windows : posix);

/** Splits items among as few calls as fit. Each call has the words of `argv`, and those that its items add. */
export function inBatches<T>(
  items: Iterable<T>,
  wordsOf: (item: T) => readonly string[],
  argv: readonly string[],
  limit: LineLimit,
): T[][] {
  const sizeOf = (words: readonly string[]): number =>
    words.reduce((sum, word) => sum + limit.sizeOf(word), 0);
  const batches: T[][] = [];
  let room = 0;
  for (const item of items) {
    const size = sizeOf(wordsOf(item));
    if (size > room) {
      batches.push([]);
      room = limit.room - sizeOf(argv);
    }
    batches.at(-1)?.push(item);
    room -= size;
  }
  return batches;
}
