import { type Style, plain } from '../../../cli/text/style';
import { table } from '../../../cli/text/table';
import {
  type Article,
  type Block,
  type Line,
  flatten,
  phrasesOf,
  quiet,
  strong,
  unfoldedDetails,
} from '../../../core/pages/blocks';

export function articleText({ title, body }: Article, style: Style): string[] {
  const paints = {
    strong: style.bold,
    quiet: style.dim,
    code: style.cyan,
    tag: style.bold,
    verbatim: String,
  };
  const text = (line: Line): string =>
    phrasesOf(line)
      .map(phrase => (typeof phrase === 'string' ? plain(phrase) : paints[phrase.style](plain(phrase.text))))
      .join(' ');

  function lines(block: Block): string[] {
    switch (block.kind) {
      case 'heading':
        return [
          '',
          text(
            block.summary === undefined ? strong(block.title) : [strong(`${block.title}:`), block.summary],
          ),
        ];
      case 'paragraph':
        return [`  ${text(block.line)}`];
      case 'alert':
        return [`  ${style.red(text(block.line))}`];
      case 'list':
        return block.entries.flatMap(entry => [
          `  ${text(entry.title)}`,
          ...unfoldedDetails(entry).map(line => `    ${text(line)}`),
        ]);
      case 'figures':
        return [
          '',
          ...table(
            block.figures.map(({ label, value, caption }) =>
              [label, strong(value), quiet(caption)].map(text),
            ),
          ),
        ];
      case 'chart':
        return flatten(block.numbers).flatMap(lines);
      case 'table':
        return table([
          block.columns.map(({ heading }) => text(quiet(heading))),
          ...block.rows.map(({ cells }) => cells.map(text)),
        ]);
    }
  }
  return [text(strong(title)), ...flatten(body).flatMap(lines)];
}
