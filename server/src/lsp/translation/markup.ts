import { literal } from '../../core/base/markdown';
import { html } from '../../core/pages/html';
import type { Translator } from './translator';

/** Translates a text of the built-in entry with this id, and no other. */
type Builtin = (id: string, text: string) => string;

const othersText = /^<(?:code|pre|q|style)[\s>]|\stranslate="no"/;

/** Translates between the tags of one of Sluice's pages. Code, quotations and `translate="no"` stay as they are. */
export function translatePage(markup: string, translate: (text: string) => string, builtin: Builtin): string {
  let closer: string | undefined;
  // An entry's id is in bold, and its name and questions follow.
  let id = '';
  // A page escapes every angle bracket and quote in its text, so the tags are plain to see.
  const pieces = markup.split(/(<[^>]*>)/).map(piece => {
    if (closer !== undefined) {
      if (piece.replace(/\s/g, '') === closer) closer = undefined;
      else if (closer === '</strong>') id = piece;
      else if (closer === '</span>') return translateEscaped(piece, text => builtin(id, text));
      return piece;
    }
    if (!piece.startsWith('<')) return translateEscaped(piece, translate);
    if (othersText.test(piece)) closer = `</${/\w+/.exec(piece)?.[0] ?? ''}>`;
    return piece === '<html lang="en">' ? '<html lang="ja">' : piece;
  });
  return pieces.join('');
}

function translateEscaped(escaped: string, translate: (text: string) => string): string {
  const trimmed = escaped.trim();
  const english = trimmed
    .replace(/\s+/g, ' ')
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
  // A sentence may end in a link, which is outside this text.
  const whole = translate(english);
  const translated = whole === english ? translate(`${english} \uFFFC`).replace(/ ?\uFFFC/, '') : whole;
  return translated === english ? escaped : escaped.replace(trimmed, () => html`${translated}`.markup);
}

/**
 * Translates a hover line by line. An entry's own text is in it with every mark escaped.
 */
export function translateMarkdown(markdown: string, translator: Translator, builtin: Builtin): string {
  const id = /^`([^`]+)`/.exec(markdown)?.[1] ?? '';
  const entryText = (escaped: string): string => {
    const english = escaped.replace(/\\(.)/g, '$1');
    const translated = builtin(id, english);
    return translated === english ? escaped : literal(translated);
  };
  const lines = markdown.split('\n').map(line => {
    const [, lead = '', label, rest = ''] =
      /^(- (?:`[^`]*`: )?|`[^`]*` \*\*)?([A-Z][a-z ]+: )?(.*)$/s.exec(line) ?? [];
    if (/(?<!\\)\.$/.test(line)) return lead + translator.text(line.slice(lead.length));
    if (lead.endsWith('**')) return `${lead}${entryText(rest.slice(0, -2))}**`;
    return lead + (label === undefined ? '' : `${translator.known(label.trim())} `) + entryText(rest);
  });
  return lines.join('\n');
}
