/** Past any of these Sluice refuses at once and names the limit, so that no input can stall the editor. */
export const limits = {
  criteriaFileBytes: 5 * 1024 * 1024,
  /** A larger changed file is listed as not scanned. */
  sourceFileBytes: 5 * 1024 * 1024,
  reportBytes: 200 * 1024 * 1024,
  /** The values of a JSON text, the tags of an XML one or the lines of a coverage report. Each takes memory. */
  reportEntries: 10_000_000,
  /** In a report that is a tool's plain output, or has one object a line. */
  reportLines: 1_000_000,
  findings: 200_000,
  /** V8 stalls on an object of millions of keys. */
  objectKeys: 100_000,
  /** One reply of a model or a reviewer command. */
  replyBytes: 4 * 1024 * 1024,
  /** As it arrives from a model or a tracker. A stream spends some hundred bytes on each token. */
  responseBytes: 64 * 1024 * 1024,
  trackerPages: 1000,
  mcpMessageBytes: 10 * 1024 * 1024,
  lspMessageBytes: 200 * 1024 * 1024,
  nestingDepth: 100,
  /** Keys and list items in one criteria file, at any depth. */
  entries: 100_000,
  yamlAliases: 100,
  globExpansions: 1000,
  globLength: 4096,
  /** minimatch throws past this many extglobs. */
  globGroups: 256,
  /** CodeRabbit's, with their braces written out. They become one glob, and minimatch takes none much longer. */
  pathFiltersLength: 60_000,
  /** In one file. */
  imports: 200,
  /** The characters that one rule's imports add to a brief. A file that does not fit is named instead. */
  importedLength: 40_000,
  /** Files in linked folders of rules, each counted once for every link that leads to it. */
  linkedFiles: 20_000,
  changedFiles: 200_000,
  /** The characters of both sides of a run's files that one diff shows, and that an approval keeps. */
  diffLength: 20_000_000,
  /** In the editor's diff at one time. */
  diffFiles: 300,
  /** Files that are merged with a newer base, to leave its changes out of a diff. */
  replayedFiles: 200,
  /** Past these three, lines are not read and paths decide alone. Sizes are in characters. */
  codeFileLength: 1_000_000,
  codeFiles: 1000,
  codeLength: 10_000_000,
  /** A longer source file has its lines read, but not its symbols. */
  parsedLength: 500_000,
  /** In a larger repository, `preview` looks for related tests only when asked. */
  relatedTestsFiles: 20_000,
  /** A look-up searches this much, nearest to the change first, and parses the likeliest files that have a name. */
  lookupFiles: 20_000,
  lookupLength: 100_000_000,
  lookupFileBytes: 1024 * 1024,
  lookupParsedFiles: 30,
  /** Allowlists and their patterns, in one gitleaks config. */
  allowlistPatterns: 2000,
  /** The size of one compiled line pattern. */
  patternSize: 2500,
  /** For one rule: the size of its patterns, times the characters of the changed lines that they are tried on. */
  patternSteps: 25_000_000,
  patternStepsInFile: 3_000_000,
} as const;

export const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;

/** Whether the text has a character more than `most` times. It makes nothing, so it can come before a parser. */
export function hasMoreThan(most: number, character: string, text: string): boolean {
  if (text.length <= most) return false;
  let found = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1))
    if (++found > most) return true;
  return false;
}

export const hasMoreLinesThan = (most: number, text: string): boolean =>
  hasMoreThan(most, '\n', text) || hasMoreThan(most, '\r', text);
