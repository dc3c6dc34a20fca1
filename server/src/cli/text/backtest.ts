import { riskLevels } from '../../core/base/levels';
import { count } from '../../core/base/wording';
import type { BacktestReport } from '../../core/insight/backtest-report';
import {
  differenceNotes,
  exampleNames,
  headline,
  historyNotes,
  movedTotals,
  percent,
  ruleCaption,
  ruleTally,
  shift,
} from '../../core/insight/backtest-wording';
import { loadingLines } from './loading';
import { type Style, plain, riskColour } from './style';
import { abridged, section, table } from './table';

const barWidth = 20;

interface Layout {
  readonly style: Style;
  /** A bar, the amount and its share of all commits, always of one width. */
  readonly gauge: (amount: number, colour?: (text: string) => string) => string;
  readonly limited: (lines: readonly string[], limit: number) => string[];
}

export function backtestText(report: BacktestReport, style: Style, verbose = false): string[] {
  const total = report.commits.length;
  const layout: Layout = {
    style,
    gauge(amount, colour = style.blue) {
      // A sliver stays visible, and only all commits fill the bar.
      const filled = amount === total ? barWidth : Math.ceil((amount / total) * (barWidth - 1));
      const bar = colour('█'.repeat(filled)) + style.dim('·'.repeat(barWidth - filled));
      return `${bar} ${String(amount).padStart(String(total).length)} ${percent(amount, total).padStart(4)}`;
    },
    limited: (lines, limit) => abridged(lines, verbose ? Infinity : limit, '--verbose lists all'),
  };
  const sections = total === 0 ? [] : [differenceLines, riskLines, ruleLines, uncoveredLines, testLines];
  return [
    style.bold(headline(report)),
    ...historyNotes(report).map(note => style.dim(note)),
    ...loadingLines(report, style),
    ...sections.flatMap(lines => lines(report, layout)),
  ];
}

function differenceLines(report: BacktestReport, { style, limited }: Layout): string[] {
  const { difference } = report;
  if (!difference) return ['', style.dim('The rules in the working tree are the committed ones.')];
  const rules = difference.rules.map(({ id, change, before, after, gained, lost }) => [
    `${style.cyan(plain(id))} ${change}`,
    `${before} -> ${after}`,
    style.dim(shift(gained, lost)),
  ]);
  const totals = movedTotals(report, difference).map(({ label, before, after }) => [
    label,
    `${before} -> ${after}`,
  ]);
  const rows = table([...rules, ...totals]);
  return section(style.bold('Against the committed rules'), [
    ...differenceNotes(difference).map(note => style.dim(`  ${plain(note)}`)),
    ...(rows.length > 0
      ? [...limited(rows.slice(0, rules.length), 12), ...rows.slice(rules.length)]
      : ['  No rule and no total differs.']),
  ]);
}

function riskLines({ totals }: BacktestReport, { style, gauge }: Layout): string[] {
  const rows = riskLevels
    .toReversed()
    .map(level => [gauge(totals.risk[level], riskColour(style, level)), level]);
  return section(style.bold('Risk'), table(rows));
}

function ruleLines(report: BacktestReport, { style, gauge, limited }: Layout): string[] {
  const fired = report.rules.filter(({ frequency }) => frequency !== 'never');
  const silent = report.rules.filter(({ frequency }) => frequency === 'never');
  const firedRows = fired.map(rule => [
    gauge(rule.commit_count),
    style.cyan(plain(rule.id)),
    plain(ruleCaption(rule)) + (rule.frequency === 'always' ? style.yellow(' (always)') : ''),
  ]);
  const silentRows = silent.map(rule => [
    style.cyan(plain(rule.id)),
    plain(ruleCaption(rule)),
    style.dim(plain(rule.inactive_reason ?? '')),
  ]);
  return [
    '',
    `${style.bold('Rules')}  ${ruleTally(report)}`,
    ...limited(table(firedRows), 30),
    ...section(
      `${style.bold('Never fired')}  ${style.dim('"sluice explain <id>" shows what a rule matches')}`,
      limited(table(silentRows), 12),
    ),
  ];
}

function uncoveredLines({ uncovered, totals }: BacktestReport, { style, gauge, limited }: Layout): string[] {
  const rows = uncovered.map(entry => [
    gauge(entry.commit_count),
    `${plain(entry.folder)}/`,
    style.dim(plain(exampleNames(entry))),
  ]);
  return [
    '',
    `${style.bold('No specific rule')}  ${count(totals.uncovered_paths, 'changed file')}`,
    ...limited(table(rows), 8),
  ];
}

function testLines({ dropped_tests, totals }: BacktestReport, { style, gauge, limited }: Layout): string[] {
  const rows = dropped_tests.map(({ commit_count, id, name }) => [
    gauge(commit_count, style.yellow),
    style.cyan(plain(id)),
    plain(name),
  ]);
  return [
    '',
    `${style.bold('Required tests dropped')}  in ${count(totals.commits_dropping_tests, 'commit')}`,
    ...limited(table(rows), 8),
  ];
}
