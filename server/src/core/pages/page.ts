import { createHash } from 'node:crypto';
import { Html, type HtmlContent, html } from './html';
import { styles } from './styles';

export interface Page {
  readonly title: string;
  /** A whole document that loads nothing and runs nothing. */
  readonly html: string;
}

export function page(title: string, body: HtmlContent): Page {
  // The hash admits this one style sheet, and no style attribute.
  const hash = createHash('sha256').update(styles).digest('base64');
  const policy = `default-src 'none'; style-src 'sha256-${hash}'; base-uri 'none'; form-action 'none'`;
  const { markup } = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}</title>
        ${new Html(`<style>${styles}</style>`)}
      </head>
      <body>
        <main>
          <h1>${title}</h1>
          ${body}
        </main>
      </body>
    </html>`;
  return { title, html: markup };
}
