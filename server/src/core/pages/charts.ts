import { type Html, html } from './html';

export type Tone = 'neutral' | 'danger' | 'caution' | 'calm';

export interface ChartSegment {
  /** With its amount, since the legend is all that a screen reader gets. */
  readonly label: string;
  readonly amount: number;
  readonly tone: Tone;
}

export const riskTones = { Cliff: 'danger', Hill: 'caution', Plain: 'calm' } as const;

const sum = (amounts: readonly number[]): number => amounts.reduce((total, amount) => total + amount, 0);

const share = (part: number, whole: number): string =>
  `${whole > 0 ? ((100 * part) / whole).toFixed(2) : 0}%`;

/** Only a picture: put the number beside it. */
export function bar(amount: number, whole: number, tone: Tone = 'neutral'): Html {
  // One in a thousand must not look like none.
  const drawn = amount > 0 ? Math.max(amount, whole / 100) : 0;
  return html`<svg class="bar" aria-hidden="true">
    <rect class="track" width="100%" height="100%" />
    <rect class="${tone}" width="${share(drawn, whole)}" height="100%" />
  </svg>`;
}

/** Parts of a whole, with a legend. Each tone has its own texture, so that colour is never the only cue. */
export function stackedBar(segments: readonly ChartSegment[]): Html {
  const amounts = segments.map(({ amount }) => amount);
  const whole = sum(amounts);
  const blocks = segments.map(({ amount, tone }, index) =>
    block(tone, share(sum(amounts.slice(0, index)), whole), share(amount, whole)),
  );
  return html`<svg class="stack" aria-hidden="true">${textures}${blocks}</svg>${legend(segments)}`;
}

export interface Series<T> {
  readonly label: string;
  readonly tone: Tone;
  readonly amount: (row: T) => number;
}

const plot = { top: 20, height: 120, fewestSlots: 6 };

/** A stacked column for each row, with its total above it. Only a picture: put the numbers in a table. */
export function columnChart<T>(
  rows: readonly T[],
  labelOf: (row: T) => string,
  series: readonly Series<T>[],
): Html {
  const stacks = rows.map(row => ({ label: labelOf(row), amounts: series.map(({ amount }) => amount(row)) }));
  const tallest = Math.max(1, ...stacks.map(({ amounts }) => sum(amounts)));
  const slots = Math.max(rows.length, plot.fewestSlots);
  const floor = plot.top + plot.height;
  const heightOf = (amount: number): number => Math.round((10 * plot.height * amount) / tallest) / 10;

  const columns = stacks.map(({ label, amounts }, slot) => {
    const blocks = series.map(({ tone }, index) =>
      block(
        tone,
        share(slot + 0.2, slots),
        share(0.6, slots),
        floor - heightOf(sum(amounts.slice(0, index + 1))),
        heightOf(amounts[index] ?? 0),
      ),
    );
    const text = (y: number, content: string | number): Html =>
      html`<text x="${share(slot + 0.5, slots)}" y="${y}">${content}</text>`;
    return [blocks, text(floor - heightOf(sum(amounts)) - 5, sum(amounts)), text(floor + 16, label)];
  });
  return html`<svg class="columns" height="${floor + 22}" aria-hidden="true">
      ${textures}
      <rect class="track" y="${floor}" width="100%" height="1" />
      ${columns}</svg
    >${legend(series)}`;
}

function legend(entries: readonly { readonly label: string; readonly tone: Tone }[]): Html {
  const keys = entries.map(
    ({ label, tone }) => html`<li><svg aria-hidden="true">${block(tone, '0', '100%')}</svg>${label}</li>`,
  );
  return html`<ul class="legend">
    ${keys}
  </ul>`;
}

function block(tone: Tone, x: string, width: string, y = 0, height: number | string = '100%'): Html {
  const box = html`x="${x}" y="${y}" width="${width}" height="${height}"`;
  return html`<rect class="${tone}" ${box}></rect><rect fill="url(#texture-${tone}) none" ${box}></rect>`;
}

const textures = html`<defs>
  <pattern
    id="texture-danger"
    width="6"
    height="6"
    patternUnits="userSpaceOnUse"
    patternTransform="rotate(45)"
  >
    <rect class="mark" width="1.5" height="6" />
  </pattern>
  <pattern id="texture-calm" width="6" height="6" patternUnits="userSpaceOnUse">
    <circle class="mark" cx="2" cy="2" r="1.1" />
  </pattern>
</defs>`;
