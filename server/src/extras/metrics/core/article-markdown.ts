import { bullets, paragraphs } from '../../../core/base/markdown';
import {
  type Article,
  type Block,
  type Line,
  type Phrase,
  flatten,
  phrasesOf,
  strong,
  unfoldedDetails,
} from '../../../core/pages/blocks';
import { markdownCode, markdownTable, markdownText } from '../../../core/pages/markdown';

export function articleMarkdown({ title, body }: Article): string {
  return paragraphs(`# ${markdownText(title)}`, ...flatten(body).map(blockMarkdown));
}

function blockMarkdown(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `## ${markdownText(block.summary === undefined ? block.title : `${block.title}: ${block.summary}`)}`;
    case 'paragraph':
      return lineMarkdown(block.line);
    case 'alert':
      return `> ${lineMarkdown(block.line)}`;
    case 'list':
      return bullets(
        block.entries.map(entry =>
          [entry.title, ...unfoldedDetails(entry)].map(lineMarkdown).filter(Boolean).join('\n  - '),
        ),
      );
    case 'figures':
      return bullets(
        block.figures.map(({ label, value, caption }) =>
          lineMarkdown([`${label}:`, strong(value), `(${caption})`]),
        ),
      );
    case 'chart':
      return paragraphs(...flatten(block.numbers).map(blockMarkdown));
    case 'table':
      return markdownTable(
        block.columns,
        block.rows.map(({ cells }) => cells.map(lineMarkdown)),
      );
  }
}

const lineMarkdown = (line: Line): string => phrasesOf(line).map(phraseMarkdown).join(' ');

function phraseMarkdown(phrase: Phrase): string {
  if (typeof phrase === 'string') return markdownText(phrase);
  const { style, text } = phrase;
  if (style === 'code') return markdownCode(text);
  return style === 'quiet' || style === 'verbatim' ? markdownText(text) : `**${markdownText(text)}**`;
}
