/** What a line of a tool's output is, when it is neither a diagnostic nor part of one. */
export type OtherLine = 'success' | 'context' | 'failure' | 'unknown';

const kinds: readonly (readonly [OtherLine, RegExp])[] = [
  // The tool gave up, whatever else the line looks like.
  [
    'failure',
    /errors prevented further checking|^compilation terminated|too many errors|^Traceback \(|^panic: /,
  ],
  ['success', /^(Success: no issues found in \d+ source files?|All checks passed!)$/],
  // Counts.
  [
    'context',
    /^Found \d+ (errors?|diagnostics?)\b|^\d+ (errors?|warnings?)\b[\w ,]*\.?$|^Errors {2}Files$|^ +\d+ {2}\S.*:\d+$/,
  ],
  [
    'context',
    /^(\[\*\] \d+ fixable|No fixes available|Starting audit\.\.\.$|Audit done\.$|Checkstyle ends with)/,
  ],
  // The banners of npm and pnpm, and Go's names of packages and downloads.
  ['context', /^(> \S|# \S+( \[\S+\])?$|go: (downloading|finding) )/],
  // How gcc and mypy lead up to a diagnostic.
  [
    'context',
    /^In file included from |^ +(inlined )?from .*\d[:,]$|^In (member )?function |^\S.*: (note: )?(In|At) .*:$/,
  ],
  [
    'context',
    /^cc1\w*: (all|some) warnings being treated as errors$|^(help|note): |^make(\[\d+\])?: (Enter|Leav)ing /,
  ],
  // Any other word of trouble has no place, so it is about the run.
  [
    'failure',
    /(?<![-\w./\\])(errors?|fatal|failed|killed|aborted|segmentation fault|\w*exception)(?![-\w/\\]|\.\w)/i,
  ],
  ['failure', /\b(no such file|not found|cannot find|permission denied|out of memory)\b|^[A-Z]\w+Error\b/i],
];

export function kindOfLine(line: string): OtherLine {
  const start = line.slice(0, 1000);
  return kinds.find(([, pattern]) => pattern.test(start))?.[0] ?? 'unknown';
}

/** The number of errors that a closing line claims, as tsc, mypy, Ruff and javac print it. */
export function errorsClaimed(line: string): number {
  const [, found, bare] =
    /^Found (\d+) errors?(?:\.$| in )|^(\d+) errors?(?: generated\.)?$/.exec(line) ?? [];
  return Number(found ?? bare ?? 0);
}
