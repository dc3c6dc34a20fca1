import type { CheckReport } from '../../app/criteria/check';
import { groupBy } from '../../core/base/collections';
import { count } from '../../core/base/wording';
import type { ProblemReport } from '../../core/criteria/problem-report';
import { type Style, plain } from './style';
import { table } from './table';

/** Each line starts with file:line:column, which terminals and editors turn into a link. */
export function problemLines(problems: readonly ProblemReport[], style: Style, indent = ''): string[] {
  const colours = { error: style.red, warning: style.yellow, info: style.blue };
  return [...groupBy(problems, ({ file }) => file).values()].flatMap(inFile =>
    table(
      inFile.map(({ file, line, column, severity, message, code }) => [
        `${plain(file)}:${line}:${column}`,
        colours[severity](severity),
        `${plain(message)} ${style.dim(`[${code}]`)}`,
      ]),
      indent,
    ),
  );
}

export function checkText({ files, problems, fixed }: CheckReport, style: Style): string[] {
  if (files === 0)
    return ['No packs, skills or rules were found. The built-in packs apply; "sluice init" starts your own.'];
  const tally = (['error', 'warning', 'info'] as const).flatMap(severity => {
    const amount = problems.filter(problem => problem.severity === severity).length;
    return amount > 0 ? [count(amount, severity === 'info' ? 'note' : severity)] : [];
  });
  const fixable = problems.filter(problem => problem.fixable).length;
  const details = [
    ...fixed.map(({ file, fixes }) => `${style.green('Fixed')} ${count(fixes, 'problem')} in ${plain(file)}`),
    ...problemLines(problems, style),
  ];
  const summary = `Checked ${count(files, 'file')}: ${tally.join(', ') || style.green('no problems')}.`;
  return [
    ...details,
    ...(details.length > 0 ? [''] : []),
    fixable > 0 ? `${summary} --fix fixes ${fixable}.` : summary,
  ];
}
