import { riskLevels } from '../base/levels';
import { count } from '../base/wording';
import type { BacktestReport, RuleFrequency } from '../insight/backtest-report';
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
} from '../insight/backtest-wording';
import { loadingHeading } from '../insight/loading';
import { type Tone, bar, riskTones, stackedBar } from './charts';
import { type Html, type HtmlContent, html, verbatim } from './html';
import { type Page, page } from './page';
import { type Column, table } from './table';

const errorsListed = 5;

/** `controls` go under the headline. They are the front end's, since only it knows what a link can do. */
export function backtestPage(repository: string, report: BacktestReport, controls?: HtmlContent): Page {
  const sections = report.commits.length > 0 ? [difference, risk, rules, uncovered, droppedTests] : [];
  return page(`Backtest: ${repository}`, [
    html`<p>${headline(report)}${report.commits.length > 0 && ', judged by the working criteria'}.</p>`,
    historyNotes(report).map(note),
    controls,
    errors(report),
    sections.map(section => section(report)),
  ]);
}

const note = (text: string): Html => html`<p class="quiet">${text}</p>`;
const heading = (title: string, summary?: string): Html => html`<h2>${title} <small>${summary}</small></h2>`;
const named = (id: string, caption: string): Html =>
  html`<strong translate="no">${id}</strong> ${verbatim(caption)}`;

function gauge({ commits }: BacktestReport, tone?: Tone): Column<{ readonly commit_count: number }>[] {
  return [
    { heading: '', kind: 'chart', cell: row => bar(row.commit_count, commits.length, tone) },
    { heading: 'Commits', kind: 'number', cell: row => row.commit_count },
    { heading: 'Share', kind: 'number', cell: row => percent(row.commit_count, commits.length) },
  ];
}

function errors({ unloaded, problems }: BacktestReport): HtmlContent {
  if (problems.length === 0) return false;
  const rest = problems.length - errorsListed;
  const items = problems
    .slice(0, errorsListed)
    .map(({ file, line, message }) => html`<li><code>${file}:${line}</code> ${message}</li>`);
  return html`<div class="alert">
    <strong>${loadingHeading(unloaded)}</strong>
    <ul>
      ${items}${rest > 0 && html`<li>and ${rest} more</li>`}
    </ul>
  </div>`;
}

function difference(report: BacktestReport): HtmlContent {
  if (!report.difference)
    return note('The working criteria are the committed ones. Edit a rule and replay to compare.');
  const rows = [
    ...movedTotals(report, report.difference).map(({ label, before, after }) => ({
      label,
      before,
      after,
      moved: shift(after - before, before - after),
    })),
    ...report.difference.rules.map(({ id, name, change, before, after, gained, lost }) => ({
      label: html`${named(id, name === id ? '' : name)} <span class="tag">${change}</span>`,
      before,
      after,
      moved: shift(gained, lost),
    })),
  ];
  return [
    heading('Against the committed criteria'),
    differenceNotes(report.difference).map(note),
    rows.length === 0 && html`<p>No rule and no total differs.</p>`,
    table<(typeof rows)[number]>(
      [
        { heading: 'What', cell: row => row.label },
        { heading: 'Before', kind: 'number', cell: row => row.before },
        { heading: 'Now', kind: 'number', cell: row => row.after },
        { heading: 'Change', kind: 'number', cell: row => row.moved },
      ],
      rows,
    ),
  ];
}

function risk({ totals, commits }: BacktestReport): HtmlContent {
  const segments = riskLevels.toReversed().map(level => {
    const amount = totals.risk[level];
    const label = `${level}: ${count(amount, 'commit')} (${percent(amount, commits.length)})`;
    return { label, amount, tone: riskTones[level] };
  });
  return [heading('Risk'), stackedBar(segments)];
}

function rules(report: BacktestReport): HtmlContent {
  const fired = report.rules.filter(({ frequency }) => frequency !== 'never');
  const silent = report.rules.filter(({ frequency }) => frequency === 'never');
  const rule: Column<RuleFrequency> = {
    heading: 'Rule',
    cell: row =>
      html`<span title="${row.file}:${row.line}">${named(row.id, ruleCaption(row))}</span>
        ${row.frequency === 'always' && html`<span class="tag">always</span>`}`,
  };
  const why: Column<RuleFrequency> = {
    heading: 'Why',
    cell: row => row.inactive_reason ?? 'No commit touched a file that it covers.',
  };
  return [
    heading('Rules', ruleTally(report)),
    table([rule, ...gauge(report)], fired),
    silent.length > 0 && [
      heading('Never fired', count(silent.length, 'rule')),
      table([rule, why], silent, 10),
    ],
  ];
}

function uncovered(report: BacktestReport): HtmlContent {
  return [
    heading('No specific rule', count(report.totals.uncovered_paths, 'changed file')),
    note('Files that no rule matches, or only a catch-all such as **.'),
    table<BacktestReport['uncovered'][number]>(
      [
        {
          heading: 'Folder',
          cell: row =>
            html`<strong translate="no">${row.folder}/</strong>
              <span class="quiet" translate="no">${exampleNames(row)}</span>`,
        },
        ...gauge(report),
      ],
      report.uncovered,
      10,
    ),
  ];
}

function droppedTests(report: BacktestReport): HtmlContent {
  return [
    heading('Required tests dropped', `in ${count(report.totals.commits_dropping_tests, 'commit')}`),
    note('A required test is dropped when a change requires more than the "max" of its pack.'),
    table<BacktestReport['dropped_tests'][number]>(
      [{ heading: 'Test', cell: row => named(row.id, row.name) }, ...gauge(report, 'caution')],
      report.dropped_tests,
      10,
    ),
  ];
}
