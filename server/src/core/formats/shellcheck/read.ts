import { type ShellcheckComment, validate } from '../../../generated/shellcheck-comment';
import type { Measure } from '../../base/columns';
import type { LineRange, ReportedFinding } from '../../model/report';
import { pointAt } from '../known-tools';
import { type ReportReader, conform, firstHas, priorityOfLevel } from '../report-format';

export const shellcheck: ReportReader = {
  format: 'shellcheck',
  recognises: ({ json, list }) =>
    firstHas({ list }, 'file', 'level', 'code') ||
    (Array.isArray(json.comments) &&
      Object.keys(json).length === 1 &&
      (json.comments.length === 0 || firstHas({ list: json.comments }, 'file', 'level', 'code'))),
  read({ json, list }, options) {
    const source = { name: options.source?.name ?? 'ShellCheck', kind: 'tool' } as const;
    const comments = (list ?? (json.comments as unknown[])).map((item, index) =>
      conform(validate, item, `${list ? '' : 'comments'}[${index}]`),
    );
    // `json` is a list and has tab stops. `json1` is an object, and counts a tab as one.
    const findings = comments.map(comment => ({
      source,
      ...describe(comment, { unit: 'code-point', tabStops: list !== undefined }),
    }));
    return { sources: [source], findings };
  },
};

function describe(comment: ShellcheckComment, measure: Measure): Omit<ReportedFinding, 'source'> {
  const { file, level, code, message, fix, line, column, endLine = line, endColumn = column } = comment;
  // Hadolint writes the same keys, with whole rule ids.
  const ruleId = typeof code === 'number' ? `SC${code}` : code;
  const isPoint = endLine === line && endColumn === column;
  return {
    ruleId,
    priority: priorityOfLevel(level),
    message,
    path: { text: file, isUri: false },
    range: isPoint ? pointAt(measure, line, column) : rangeOf({ line, column, endLine, endColumn }, measure),
    helpUrl: /^SC\d+$/.test(ruleId) ? `https://www.shellcheck.net/wiki/${ruleId}` : undefined,
    fix: fix
      ? { edits: fix.replacements.map(edit => ({ range: rangeOf(edit, measure), text: edit.replacement })) }
      : undefined,
  };
}

function rangeOf(
  { line, column, endLine, endColumn }: Record<'line' | 'column' | 'endLine' | 'endColumn', number>,
  measure: Measure,
): LineRange {
  return { ...measure, line, column, endLine, endColumn };
}
