import picocolors from 'picocolors';
import type { RiskLevel } from '../../core/base/levels';

export type Style = ReturnType<typeof picocolors.createColors>;

/** Colour only for a person at a terminal: never in a pipe, even in CI, unless FORCE_COLOR asks. */
export function styleFor(stream: NodeJS.WriteStream): Style {
  const { FORCE_COLOR: forced = '0', NO_COLOR: declined } = process.env;
  return picocolors.createColors(!declined && (forced !== '0' || (stream.isTTY && stream.hasColors())));
}

/** Outside text as one line that cannot move the cursor, recolour or reorder what a terminal shows. */
export function plain(text: string): string {
  return text
    .replace(/\r?\n|\t/g, ' ')
    .replace(
      /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
}

export function plainLines(text: string): string {
  return text.split(/\r?\n/).map(plain).join('\n');
}

export function riskColour(style: Style, level: RiskLevel): (text: string) => string {
  return { Cliff: style.red, Hill: style.yellow, Plain: style.green }[level];
}
