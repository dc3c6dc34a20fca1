import type { Span } from '../../base/span';
import type { Source } from '../../model/criteria';
import type { VerifyCommand } from '../../model/rule';

/** A skill's instructions. In a YAML skill `text` is the value, which can differ from the characters at `span`. */
export interface Body {
  readonly text: string;
  readonly span: Span;
}

const labels = {
  Priority: 'priorities',
  Prohibited: 'prohibited',
  Stop: 'stopConditions',
  Exceptions: 'exceptions',
} as const;

export type ShortForm = Record<(typeof labels)[keyof typeof labels], string[]> & { verify: VerifyCommand[] };

/** Reads lines such as `Stop: a migration drops a column` and `Verify: npm test (blocking)`. */
export function readShortForm({ path, text }: Source, body: Body): ShortForm {
  const form: ShortForm = { priorities: [], prohibited: [], stopConditions: [], exceptions: [], verify: [] };
  let searched = body.span.start;
  for (const { line, index } of proseLines(body.text)) {
    const [prefix, label] =
      /^ {0,3}(?:[-*+] +)?(Priority|Prohibited|Stop|Exceptions|Verify)[:：]/.exec(line) ?? [];
    const value = line.slice(prefix?.length).trim();
    if (label === undefined || value === '') continue;
    if (label !== 'Verify') {
      form[labels[label as keyof typeof labels]].push(value);
      continue;
    }
    const unflagged = value.replace(/\((?:non-)?blocking\)$/i, '').trimEnd();
    const command = unflagged.replace(/^`([^`]+)`$/, '$1');
    if (command === '') continue;
    const lineStart = searched < 0 ? -1 : text.indexOf(line, Math.max(searched, body.span.start + index));
    searched = lineStart;
    const start = lineStart + line.indexOf(command, prefix?.length);
    const span = lineStart < 0 ? body.span : { start, end: start + command.length };
    form.verify.push({ file: path, span, type: 'shell', command, blocking: /\(blocking\)$/i.test(value) });
  }
  return form;
}

/** Leaves out code blocks and comments, since an example there must not become a command that runs. */
function* proseLines(markdown: string): Generator<{ line: string; index: number }> {
  let closer: RegExp | undefined;
  for (const { 0: line, index } of markdown.matchAll(/[^\r\n]+/g)) {
    if (closer) {
      if (closer.test(line)) closer = undefined;
      continue;
    }
    const fence = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (fence !== undefined) closer = new RegExp(`^\\s*${fence.charAt(0)}{${fence.length},}\\s*$`);
    else if (line.trimStart().startsWith('<!--') && !line.includes('-->')) closer = /-->/;
    else yield { line, index };
  }
}
