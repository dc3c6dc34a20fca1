// What the terminal and the page both say about a backtest.
import { count } from '../base/wording';
import type { BacktestReport, Difference, RuleFrequency, UncoveredFolder } from './backtest-report';

/** Never rounds "some" to none or to all. */
export function percent(part: number, whole: number): string {
  if (part === 0) return '0%';
  const rounded = Math.round((100 * part) / whole);
  return rounded === 0 ? '<1%' : rounded === 100 && part < whole ? '>99%' : `${rounded}%`;
}

export function headline({ commits }: BacktestReport): string {
  const dates = commits.map(({ date }) => date).sort();
  if (dates.length === 0) return 'No commits to replay';
  return `${count(commits.length, 'commit')}, ${[...new Set([dates[0], dates.at(-1)])].join(' to ')}`;
}

/** Whatever about the history bears on how the numbers should be read. */
export function historyNotes({ history: { end, merges, empty }, commits }: BacktestReport): string[] {
  const start =
    commits.length > 0
      ? 'This is the whole history. The first commit counts as adding all of its files.'
      : 'Commit some files, then run the backtest again.';
  const ends = {
    count: [],
    start: [start],
    shallow: [
      'This clone is shallow, so its oldest commit and all earlier ones are left out. Run "git fetch --unshallow" for more.',
    ],
  };
  return [
    ...ends[end],
    ...(merges > 0
      ? [`This includes ${count(merges, 'merge')}. A merge counts once, as all that it brought in.`]
      : []),
    ...(empty > 0 ? [`Left out: ${count(empty, 'empty commit')}.`] : []),
  ];
}

export function ruleTally({ rules }: BacktestReport): string {
  const tally = (wanted: RuleFrequency['frequency']): string =>
    `${rules.filter(({ frequency }) => frequency === wanted).length} ${wanted}`;
  return `${tally('always')}, ${tally('sometimes')}, ${tally('never')}`;
}

/** A name that adds to the id, or else the rule's host. */
export function ruleCaption({ id, name, kind }: Pick<RuleFrequency, 'id' | 'name' | 'kind'>): string {
  return name === id ? kind : name;
}

export function exampleNames({ folder, examples, path_count }: UncoveredFolder): string {
  const names = examples.map(path => (folder === '.' ? path : path.slice(folder.length + 1)));
  return names.join(', ') + (path_count > names.length ? `, +${path_count - names.length}` : '');
}

/** The totals that the working criteria move. */
export function movedTotals(
  { totals }: BacktestReport,
  { before }: Difference,
): { label: string; before: number; after: number }[] {
  return [
    ...(['Cliff', 'Hill', 'Plain'] as const).map(level => ({
      label: `${level} commits`,
      before: before.risk[level],
      after: totals.risk[level],
    })),
    {
      label: 'Commits that drop tests',
      before: before.commits_dropping_tests,
      after: totals.commits_dropping_tests,
    },
    { label: 'Files with no specific rule', before: before.uncovered_paths, after: totals.uncovered_paths },
  ].filter(total => total.before !== total.after);
}

/** "+3 -1": both directions, since they can cancel out. */
export function shift(gained: number, lost: number): string {
  return [gained > 0 && `+${gained}`, lost > 0 && `-${lost}`].filter(Boolean).join(' ') || '0';
}

export function differenceNotes({ files, unloaded }: Difference): string[] {
  const some = (paths: readonly string[]): string =>
    paths.slice(0, 3).join(', ') + (paths.length > 3 ? ` and ${paths.length - 3} more` : '');
  return [
    `Changed since the last commit: ${some(files)}.`,
    ...(unloaded.length > 0
      ? [`Left out of the committed side, where it does not load: ${some(unloaded)}.`]
      : []),
  ];
}
