/** Markup that is safe to put in a page. Everything else that goes into one is escaped. */
export class Html {
  readonly markup: string;

  /** Only for Sluice's own text. Use `html` for anything that a user wrote. */
  constructor(markup: string) {
    this.markup = markup;
  }
}

/** `false` and `undefined` give nothing, so that a piece can be conditional. */
export type HtmlContent = Html | string | number | false | undefined | readonly HtmlContent[];

/** Values are escaped for text and for quoted attributes alike. A URL's scheme is the caller's to vouch for. */
export function html(parts: TemplateStringsArray, ...values: readonly HtmlContent[]): Html {
  return new Html(parts.map((part, index) => part + markupOf(values[index])).join(''));
}

function markupOf(content: HtmlContent): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === undefined) return '';
  if (typeof content === 'object') return content.map(markupOf).join('');
  return (
    String(content)
      .replace(/[&<>"']/g, character => `&#${character.charCodeAt(0)};`)
      // An override would reverse the text that follows it.
      .replace(/[\u202A-\u202E\u2066-\u2069]/g, '\uFFFD')
  );
}

/** Someone else's text, which stays as it is when the page is translated. */
export const verbatim = (text: string): Html => html`<span translate="no">${text}</span>`;

export const fold = (summary: string, content: HtmlContent): Html =>
  html`<details>
    <summary>${summary}</summary>
    ${content}
  </details>`;

/** Draws the first `shown` items, and folds the rest away. With no items there is nothing. */
export function foldedAfter<T>(
  shown: number,
  items: readonly T[],
  draw: (some: readonly T[]) => Html,
): HtmlContent {
  const rest = items.slice(shown);
  return [
    items.length > 0 && draw(items.slice(0, shown)),
    rest.length > 0 && fold(`${rest.length} more`, draw(rest)),
  ];
}
