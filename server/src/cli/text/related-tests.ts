import { count } from '../../core/base/wording';
import type { RelatedTest } from '../../core/model/related-tests';
import type { PreviewReport } from '../../core/selection/preview-report';
import { type Style, plain } from './style';
import { abridged, section, table } from './table';

export function relatedTestLines({ tests }: PreviewReport, style: Style, verbose: boolean): string[] {
  const { related, unreached = [], unresolved = [], related_unchecked } = tests;
  const heading = style.bold('Related tests');
  if (!related) return ['', `${heading}  ${style.yellow(plain(related_unchecked ?? ''))}`];
  if (related.length + unreached.length + unresolved.length === 0) return [];
  const limited = (rows: readonly string[][], most: number): string[] =>
    abridged(table(rows), verbose ? Infinity : most, '--verbose lists all');
  const hiding = `${count(unresolved.length, 'import')} could not be followed, and may hide more`;
  return [
    ...(related.length + unresolved.length > 0 ? ['', `${heading}  ${count(related.length, 'file')}`] : []),
    ...limited(
      related.map(test => [
        plain(test.file),
        verbose || test.cause !== 'code' ? style.dim(plain(chainOf(test))) : '',
      ]),
      3,
    ),
    ...(unresolved.length > 0 ? [style.dim(`  ${hiding}${verbose ? ':' : ' (--verbose lists them)'}`)] : []),
    ...(verbose
      ? table(unresolved.map(each => [plain(each.file), plain(each.import ?? 'computed, or not readable')]))
      : []),
    ...section(
      style.yellow(style.bold('No test reaches')),
      limited(
        unreached.map(({ file, note = '' }) => [plain(file), style.dim(note)]),
        6,
      ),
    ),
  ];
}

function chainOf({ via, cause }: RelatedTest): string {
  const chain = via.join(' -> ');
  return {
    test: 'changed',
    code: `-> ${chain}`,
    lockfile: `${chain} changed, and a lockfile can affect every test`,
    config: `${chain} changed, and these settings can affect every test`,
  }[cause];
}
