import { stringWidth } from '../../core/base/columns';

/** Aligns cells by the width that a terminal gives them, so that colour and Japanese do not skew a column. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const widths = rows.map(row => row.map(widthOf));
  const columns: number[] = [];
  for (const row of widths)
    row.forEach((width, column) => (columns[column] = Math.max(columns[column] ?? 0, width)));
  return rows.map((row, index) => {
    const cells = row.map(
      (cell, column) => cell + ' '.repeat((columns[column] ?? 0) - (widths[index]?.[column] ?? 0)),
    );
    return (indent + cells.join('  ')).trimEnd();
  });
}

// Measuring by grapheme is slow to start, and plain ASCII does not need it.
const widthOf = (cell: string): number => (/^[ -~]*$/.test(cell) ? cell.length : stringWidth()(cell));

/** A heading with its lines under it, or nothing if there are no lines. */
export function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? ['', heading, ...lines] : [];
}

/** The first `limit` rows, and a row that counts the rest. */
export function abridged(lines: readonly string[], limit: number, hint: string): string[] {
  return lines.length > limit
    ? [...lines.slice(0, limit), `  and ${lines.length - limit} more (${hint})`]
    : [...lines];
}
