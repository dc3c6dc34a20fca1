import picocolors from 'picocolors';
import { versionedJson } from '../../../cli/session';
import type { Style } from '../../../cli/text/style';
import type { ArticleReport } from '../app/report';
import { articleMarkdown } from '../core/article-markdown';
import { articlePage } from '../core/article-page';
import { articleText } from './article-text';

export function renderReport(
  { data, article }: ArticleReport,
  format: string,
  style: Style = picocolors.createColors(false),
): string {
  if (format === 'json') return versionedJson(data);
  if (format === 'html') return articlePage(article).html;
  return format === 'text' ? articleText(article, style).join('\n') : articleMarkdown(article);
}
