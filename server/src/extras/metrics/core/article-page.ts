import {
  type Article,
  type Block,
  type Line,
  type ListEntry,
  type Phrase,
  type TableBlock,
  flatten,
  phrasesOf,
} from '../../../core/pages/blocks';
import { type Html, type HtmlContent, fold, foldedAfter, html, verbatim } from '../../../core/pages/html';
import { type Page, page } from '../../../core/pages/page';
import { type Column, table } from '../../../core/pages/table';

const unfolded = 50;

/** `controls` go under the title. They are the front end's, since only it knows what a link can do. */
export function articlePage({ title, body }: Article, controls?: HtmlContent): Page {
  return page(title, [controls, flatten(body).map(blockHtml)]);
}

function blockHtml(block: Block): HtmlContent {
  switch (block.kind) {
    case 'heading':
      return html`<h2>${block.title} <small>${block.summary}</small></h2>`;
    case 'paragraph':
      return html`<p>${lineHtml(block.line)}</p>`;
    case 'alert':
      return html`<p class="alert">${lineHtml(block.line)}</p>`;
    case 'list':
      return foldedAfter(unfolded, block.entries, listHtml);
    case 'figures': {
      const figures = block.figures.map(
        ({ label, value, caption }) =>
          html`<div>
            <dt>${label}</dt>
            <dd class="value">${value}</dd>
            <dd class="quiet">${caption}</dd>
          </div>`,
      );
      return html`<dl class="figures">${figures}</dl>`;
    }
    case 'chart':
      return [block.chart, block.numbers && fold('Numbers', flatten(block.numbers).map(blockHtml))];
    case 'table':
      return tableHtml(block);
  }
}

function entryHtml({ title, details, folded = [], tone }: ListEntry): Html {
  const rows = (lines: readonly Line[]): HtmlContent => lines.map(line => html`<div>${lineHtml(line)}</div>`);
  const body = [
    lineHtml(title),
    rows(details),
    folded.map(({ summary, phrases }) => fold(summary, rows(phrases))),
  ];
  return html`<li class="${tone && `card ${tone}`}">${body}</li>`;
}

const listHtml = (entries: readonly ListEntry[]): Html =>
  html`<ul class="entries">
    ${entries.map(entryHtml)}
  </ul>`;

function tableHtml({ columns, rows }: TableBlock): HtmlContent {
  const drawn = columns.map((column, index): Column<TableBlock['rows'][number]> => ({
    ...column,
    cell: ({ cells }) => lineHtml(cells[index] ?? ''),
  }));
  if (rows.some(({ chart }) => chart))
    drawn.splice(1, 0, { heading: '', kind: 'chart', cell: ({ chart }) => chart });
  return html`<div class="scrolls">${table(drawn, rows, unfolded)}</div>`;
}

const lineHtml = (line: Line): HtmlContent =>
  phrasesOf(line).map((phrase, index) => [index > 0 && ' ', phraseHtml(phrase)]);

function phraseHtml(phrase: Phrase): HtmlContent {
  if (typeof phrase === 'string') return phrase;
  const { style, text } = phrase;
  if (style === 'verbatim') return verbatim(text);
  // Only names and ids are in bold.
  if (style === 'strong') return html`<strong translate="no">${text}</strong>`;
  return style === 'code' ? html`<code>${text}</code>` : html`<span class="${style}">${text}</span>`;
}
