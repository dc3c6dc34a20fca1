import { code } from '../base/markdown';

// Code hosts look for these in the rendered text, where a backslash is gone. Only a code span stops them.
const actedOn = /@|[#!]\d|\bGH-\d|:\/\/|www\.|(?:mailto|xmpp):|:[a-z+-][\w+-]*:/i;

/**
 * Outside text as one line that Markdown shows as it is, in a table's cell too. On a code host it makes
 * no link, image or emoji, mentions nobody and refers to no issue.
 */
export function markdownText(text: string): string {
  return oneLine(text)
    .replace(/[|`]|[!-_a-{}~]+/g, word => (actedOn.test(word) ? code(word) : escapeMarkup(word)))
    .replace(/^[-+=/:]|(?<=^\d+)[.)](?!\S)/, '\\$&');
}

/** A path or an id as code, in a table's cell too. */
export function markdownCode(text: string): string {
  // Inside a span, an escaped pipe reads one way in a table and another way outside it.
  return oneLine(text)
    .split('|')
    .map(part => part && code(part))
    .join('\\|');
}

/** The cells are Markdown already. With no rows there is no table. */
export function markdownTable(
  columns: readonly { readonly heading: string; readonly kind?: string }[],
  rows: readonly (readonly string[])[],
): string {
  if (rows.length === 0) return '';
  const headings = columns.map(({ heading }) => markdownText(heading));
  const rules = columns.map(({ kind }) => (kind === 'number' ? '--:' : '---'));
  return [headings, rules, ...rows].map(cells => `| ${cells.join(' | ')} |`).join('\n');
}

const escapeMarkup = (text: string): string => text.replace(/[\\`*_[\]<>&~|$#]/g, '\\$&');

function oneLine(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');
}
