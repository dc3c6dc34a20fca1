import { Refusal } from '../../base/refusal';
import { type Span, startOfFile } from '../../base/span';
import { problem } from '../../documents/problems';
import type { FileDiff } from '../../model/change';
import type { Expectation, ParsedFile, Source } from '../../model/criteria';
import type { CriteriaFormat } from '../criteria-format';
import { splitDiff } from '../diff/unified-diff';

export const evalCasesFolder = 'evals/cases';

export const evalCaseFormat: CriteriaFormat = {
  kind: 'evals',
  locations: [`${evalCasesFolder}/{pass,fail}/*.diff`],
  endings: [`**/${evalCasesFolder}/{pass,fail}/*.diff`],
  read: readEvalCase,
};

const keys = { pass: ['expect-no-perspective'], fail: ['expect-perspective', 'expect-line'] };

export function readEvalCase({ path, text }: Source): ParsedFile {
  const invalid = (message: string, span: Span = startOfFile): ParsedFile => ({
    problems: [problem('eval-case-invalid', span, message)],
  });
  const verdict = path.split('/').findLast(name => name === 'pass' || name === 'fail');
  if (!verdict)
    return invalid('Move this case into a folder named pass or fail, which says what it expects.');
  if (text.includes('\r') && !text.includes('\n'))
    return invalid('Its lines end in CR alone, which git cannot apply. Save it with LF or CRLF.');
  const start = text.search(/(?<=^\uFEFF?)(diff --git |--- )/m);
  if (start < 0) return invalid('This is not a diff. Make it with "git diff".');

  let files: FileDiff[];
  try {
    files = splitDiff(recounted(text.slice(start).replaceAll('\r\n', '\n')));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return invalid(error.message);
  }

  let expected: Expectation = { verdict };
  // Git ignores whatever comes before the first file, so the case stays a diff that applies.
  for (const match of text.slice(0, start).matchAll(/(?<=^\uFEFF?)#[ \t]*(expect[\w-]*)[ \t]*[:：](.*)/gim)) {
    const span = { start: match.index, end: match.index + match[0].length };
    const [key, value] = [(match[1] ?? '').toLowerCase(), (match[2] ?? '').trim()];
    if (!keys[verdict].includes(key) || value === '')
      return invalid(
        `A case under ${verdict} can give a value for ${keys[verdict].join(' and ')} only.`,
        span,
      );
    if (key !== 'expect-line') {
      expected = { ...expected, perspective: value };
      continue;
    }
    const [, file = '', line] = /^(.+):([1-9]\d*)$/.exec(value) ?? [];
    if (!files.some(each => each.file.path === file))
      return invalid('Name a file of this diff and a line of its new text, such as src/pay.ts:12.', span);
    expected = { ...expected, place: { file, line: Number(line) } };
  }
  return { problems: [], evalCase: { expected, files } };
}

/** Cases are often written by hand, with hunk sizes that nobody counted. This is `git apply --recount`. */
function recounted(diff: string): string {
  const sections = diff.split(/^(?=@@ |diff --git |--- .*\n\+\+\+ .*\n@@ |-- \n\d+\.\d)/m);
  return sections
    .filter(section => !section.startsWith('-- \n'))
    .map(section => {
      const [header = '', ...rest] = section.split('\n');
      const [, oldStart, newStart] = /^@@ -(\d+)\S* \+(\d+)/.exec(header) ?? [];
      if (oldStart === undefined || newStart === undefined) return section;
      const lines = rest.slice(0, rest.findLastIndex(line => line !== '') + 1).map(line => line || ' ');
      const size = (sign: string): number =>
        lines.filter(line => line.startsWith(' ') || line.startsWith(sign)).length;
      return [`@@ -${oldStart},${size('-')} +${newStart},${size('+')} @@`, ...lines, ''].join('\n');
    })
    .join('');
}

export function evalCaseText(
  note: string,
  { verdict, perspective, place }: Expectation,
  diff: string,
): string {
  const lines = [
    note,
    perspective && `${verdict === 'pass' ? 'expect-no-perspective' : 'expect-perspective'}: ${perspective}`,
    place && `expect-line: ${place.file}:${place.line}`,
  ];
  return (
    lines.flatMap(line => (line ? `# ${line.replace(/[\r\n\u2028\u2029]/g, ' ')}\n` : [])).join('') + diff
  );
}
