import { paragraphs } from '../../../core/base/markdown';
import { count } from '../../../core/base/wording';
import type { TrackerKind } from '../../../core/model/tracker';
import { markdownCode, markdownText } from '../../../core/pages/markdown';

/** With these, no body reaches the 65,536 characters that GitHub takes, or the 64 kB of a Redmine note. */
export const sizeLimits = {
  textCharacters: 1000,
  listBytes: 18_000,
  shortListBytes: 6000,
  inlineComments: 50,
} as const;

/** Writes the text of one publication in a tracker's markup, and keeps a note of whatever did not fit. */
export class Writer {
  readonly notes = new Set<string>();
  readonly #isMarkdown: boolean;
  readonly #clean: (text: string) => string;

  /** All outside text goes through `clean` first. */
  constructor(tracker: TrackerKind, clean = (text: string): string => text) {
    this.#clean = clean;
    // Redmine shows Textile or Markdown and does not say which, so it gets what reads alike in both.
    this.#isMarkdown = tracker !== 'redmine';
  }

  /** Outside text, as one line that stays text. */
  text(text: string): string {
    return (this.#isMarkdown ? withCodeSpans : inert)(this.#cut(text));
  }

  code(text: string): string {
    return (this.#isMarkdown ? markdownCode : inert)(this.#cut(text));
  }

  heading(text: string): string {
    return this.#isMarkdown ? `### ${text}` : `**${text}**`;
  }

  /** Hidden, where the markup can hide it. */
  aside(text: string): string {
    return this.#isMarkdown ? `<!-- ${text} -->` : `(${text})`;
  }

  /** As many of the items as fit, and how many did not. With no items there is no section. */
  section(
    title: string,
    items: readonly string[],
    { unfolded = Infinity, bytes = sizeLimits.listBytes }: { unfolded?: number; bytes?: number } = {},
  ): string | undefined {
    if (items.length === 0) return undefined;
    let used = 0;
    const shown = items
      .map(item => `* ${item}`)
      .filter(line => (used += Buffer.byteLength(line) + 1) <= bytes);
    const rest = items.length - shown.length;
    const limit = `a list holds at most ${bytes} bytes`;
    if (rest > 0) this.notes.add(`"${title}" leaves out ${count(rest, 'item')}, since ${limit}.`);
    // A fold takes a line itself, so one item is not worth it.
    const more = shown.length > unfolded + 1 ? shown.splice(unfolded) : [];
    return paragraphs(
      `**${title}**`,
      shown.join('\n'),
      more.length > 0 && folded(`${more.length} more`, more.join('\n')),
      rest > 0 && `${rest} more not shown, since ${limit}.`,
    );
  }

  #cut(text: string): string {
    // Half of a surrogate pair has no canonical JSON, and so no digest.
    const characters = Array.from(this.#clean(text).replace(/\p{Cs}/gu, '\uFFFD'));
    if (characters.length <= sizeLimits.textCharacters) return characters.join('');
    this.notes.add(`Text of over ${sizeLimits.textCharacters} characters is cut, and marked where it is.`);
    // Part of a secret or an address would no longer be recognised as one.
    const kept = characters.slice(0, sizeLimits.textCharacters).join('');
    return `${kept.replace(/[!-~]{1,200}$/, '')}… (cut at ${sizeLimits.textCharacters} characters)`;
  }
}

/** The title is HTML, and so never outside text. */
export const folded = (title: string, body: string): string =>
  `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;

/** Models and tools set names in backticks. That is the one piece of their markup that is kept. */
function withCodeSpans(text: string): string {
  return text
    .split(/(?<![^\s(])`([^`]+)`(?![^\s.,;:)])/)
    .map((part, index) =>
      index % 2 === 1 ? markdownCode(part) : part.replace(/\s+/g, ' ').replace(/\S(?:.*\S)?/, markdownText),
    )
    .join('')
    .trim();
}

/** For a place with no way to escape, such as a title. Each active character becomes its full-width form. */
export function inert(text: string): string {
  return text
    .replace(/[\s\p{Cc}\p{Cs}\u202A-\u202E\u2066-\u2069]+/gu, ' ')
    .trim()
    .replace(/[@#!<>[\]{}*_`~^|&%+\\]|:(?! |\d)|(?<=www)\.|(?<=\bGH)-/gi, character =>
      String.fromCharCode(character.charCodeAt(0) + 0xfee0),
    );
}
