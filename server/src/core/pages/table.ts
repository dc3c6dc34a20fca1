import { type Html, type HtmlContent, foldedAfter, html } from './html';

export interface Column<T> {
  readonly heading: string;
  /** A `number` is narrow and aligned right, and `short` fits a date. A `chart` gives way in a narrow window. */
  readonly kind?: 'number' | 'short' | 'chart';
  readonly cell: (row: T) => HtmlContent;
}

/** Rows past `shown` fold away. With no rows there is no table. */
export function table<T>(columns: readonly Column<T>[], rows: readonly T[], shown = 25): HtmlContent {
  const headings = columns.map(({ heading, kind }) => html`<th scope="col" class="${kind}">${heading}</th>`);
  const cells = (row: T): Html[] =>
    columns.map(({ cell, kind }) => html`<td class="${kind}">${cell(row)}</td>`);
  const grid = (some: readonly T[]): Html =>
    html`<table>
      <thead>
        <tr>
          ${headings}
        </tr>
      </thead>
      <tbody>
        ${some.map(
          row =>
            html`<tr>
              ${cells(row)}
            </tr>`,
        )}
      </tbody>
    </table>`;
  return foldedAfter(shown, rows, grid);
}
