import { riskLevels } from '../../../core/base/levels';
import { count } from '../../../core/base/wording';
import type { ProblemReport } from '../../../core/criteria/problem-report';
import { percent } from '../../../core/insight/backtest-wording';
import {
  type Article,
  type Blocks,
  type Line,
  type TextColumn,
  alert,
  heading,
  note,
  paragraph,
  quiet,
  strong,
  tableOf,
} from '../../../core/pages/blocks';
import { bar, columnChart, riskTones } from '../../../core/pages/charts';
import type { Html } from '../../../core/pages/html';
import type { Precision } from './precision';
import type { Stats, Week } from './stats';
import type { ModelTokens } from './tokens';
import { amount, duration, noData } from './wording';

export interface StatsReport extends Stats {
  /** Of the lessons file. While there is one, some escapes may be missing. */
  readonly problems: readonly ProblemReport[];
}

const weeksDrawn = 13;

export function statsArticle(repository: string, stats: StatsReport): Article {
  return { title: `Review statistics: ${repository}`, body: [overview(stats), breakdowns(stats)] };
}

export function trendArticle(repository: string, stats: StatsReport): Article {
  return {
    title: `Review trend: ${repository}`,
    body: [overview(stats), weekly(stats.weeks), breakdowns(stats)],
  };
}

const real = ({ accepted, fixed }: Precision): number => accepted + fixed;
const rate = (part: number, { sample_size }: Precision): string =>
  sample_size > 0 ? percent(part, sample_size) : noData;

function numbers<T>(
  cells: Readonly<Record<string, (row: T) => number | string | null>>,
): (TextColumn & { cell: (row: T) => Line })[] {
  return Object.entries(cells).map(([title, valueOf]) => ({
    heading: title,
    kind: 'number',
    cell(row) {
      const value = valueOf(row);
      const text = typeof value === 'string' ? value : amount(value);
      return text === noData ? quiet(text) : text;
    },
  }));
}

const precisionColumns = numbers<Precision>({
  Precision: row => rate(real(row), row),
  'False positives': row => rate(row.false_positive, row),
  Sample: row => row.sample_size,
  Waived: row => row.waived,
  Open: row => row.open,
});

function overview({ since, runs, overall, time_to_approval: wait, escapes }: Stats): Blocks {
  const { counted, drafts, damaged } = runs;
  const range =
    wait.sample_size > 1
      ? `, from ${duration(wait.shortest_seconds)} to ${duration(wait.longest_seconds)}`
      : '';
  const judged = count(overall.sample_size, 'judged finding');
  return [
    paragraph([
      `${count(counted, 'run')} in this clone${since === null ? '' : ` since ${since}`}, with ${count(overall.findings, 'finding')}.`,
      drafts > 0 && `Left out: ${count(drafts, 'draft')}.`,
      counted === 0 && since === null && '"sluice review" starts one.',
    ]),
    damaged > 0 && alert(`Left out: ${count(damaged, 'damaged run')}. "sluice run audit" says what to do.`),
    {
      kind: 'figures',
      figures: [
        { label: 'Precision', value: rate(real(overall), overall), caption: `${real(overall)} of ${judged}` },
        {
          label: 'False positives',
          value: rate(overall.false_positive, overall),
          caption: `${overall.false_positive} of ${judged}`,
        },
        {
          label: 'Time to approval',
          value: duration(wait.median_seconds),
          caption: `median of ${count(wait.sample_size, 'approval')}${range}`,
        },
        {
          label: 'Escaped bugs',
          value: escapes.total > 0 ? amount(escapes.total) : noData,
          caption: 'as recorded in the lessons',
        },
      ],
    },
    note(
      'A finding is judged once a person marks it accepted, fixed or false positive. Waived and open ones are outside the sample.',
    ),
  ];
}

function weekly(weeks: readonly Week[]): Blocks {
  if (weeks.length === 0) return false;
  const drawn = weeks.slice(-weeksDrawn);
  const span = drawn.length < weeks.length ? `the last ${weeksDrawn} weeks` : undefined;
  const monday = ({ week }: Week): string => week.slice(5);
  const runs = riskLevels.map(level => ({
    label: level,
    tone: riskTones[level],
    amount: (week: Week) => week.runs[level],
  }));
  const verdicts = columnChart(drawn, monday, [
    { label: 'Real', tone: 'calm', amount: real },
    { label: 'False positive', tone: 'danger', amount: week => week.false_positive },
    { label: 'Waived', tone: 'caution', amount: week => week.waived },
    { label: 'Open', tone: 'neutral', amount: week => week.open },
  ]);
  const week = { heading: 'Week of', cell: (row: Week) => row.week };
  const withFindings = drawn.filter(row => row.findings > 0).toReversed();
  const withRuns = drawn.filter(row => runs.some(level => level.amount(row) > 0)).toReversed();
  const runColumns = numbers<Week>(Object.fromEntries(runs.map(level => [level.label, level.amount])));
  return [
    withFindings.length > 0 && [
      heading('New findings by week', span),
      { kind: 'chart', chart: verdicts },
      tableOf(withFindings, [week, ...precisionColumns], precisionBar),
    ],
    heading('Runs by week', span),
    {
      kind: 'chart',
      chart: columnChart(drawn, monday, runs),
      numbers: tableOf(withRuns, [week, ...runColumns]),
    },
  ];
}

const precisionBar = (row: Precision): Html => bar(real(row), row.sample_size, 'calm');
const section = (title: string, body: Blocks, none = noData): Blocks => [
  heading(title, body ? undefined : none),
  body,
];

function breakdowns({
  runs,
  perspectives,
  reviewers,
  dropped_tests,
  escapes,
  tokens,
  problems,
}: StatsReport): Blocks {
  return [
    section(
      'By perspective',
      tableOf(
        perspectives,
        [
          { heading: 'Perspective', cell: ({ id }) => (id === null ? quiet('none named') : strong(id)) },
          ...precisionColumns,
        ],
        precisionBar,
      ),
    ),
    section(
      'By reviewer',
      tableOf(
        reviewers,
        [
          {
            heading: 'Reviewer',
            cell: ({ name, kind, model }) => [
              strong(name),
              quiet(model ?? (kind === 'tool' ? '(tool)' : '')),
            ],
          },
          ...precisionColumns,
        ],
        precisionBar,
      ),
    ),
    section(
      'Required tests dropped',
      tableOf(
        dropped_tests,
        [
          { heading: 'Test', cell: ({ id }) => strong(id) },
          ...numbers<Stats['dropped_tests'][number]>({ Runs: row => `${row.run_count} of ${runs.counted}` }),
        ],
        row => bar(row.run_count, runs.counted, 'caution'),
      ),
      runs.counted > 0 ? 'none' : noData,
    ),
    section(
      'Escapes by layer',
      tableOf(
        escapes.layers,
        [
          { heading: 'Layer', cell: ({ layer }) => strong(layer) },
          ...numbers<Stats['escapes']['layers'][number]>({
            Missed: row => row.missed,
            Caught: row => row.caught,
          }),
        ],
        row => bar(row.missed, escapes.total, 'danger'),
      ),
    ),
    problems.map(({ file, line, message }) => alert(`Escapes may be missing. ${file}:${line}: ${message}`)),
    section('Tokens', tokenTable(tokens)),
  ];
}

export function tokenTable(tokens: readonly ModelTokens[]): Blocks {
  return tableOf(tokens, [
    { heading: 'Model', cell: ({ model }) => (model === null ? quiet('none named') : strong(model)) },
    ...numbers<ModelTokens>({
      Input: row => row.input,
      Output: row => row.output,
      'Calls measured': row => `${row.sample_size} of ${row.calls}`,
    }),
  ]);
}
