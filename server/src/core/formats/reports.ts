import { limits, megabytes } from '../base/limits';
import { Refusal } from '../base/refusal';
import { type JsonObject, syntaxRefusal, tryParseList, tryParseObject } from '../documents/strict-json';
import type { Report, ReportOptions } from '../model/report';
import { checkstyle } from './checkstyle/read';
import { emptyList } from './empty-list';
import { eslint } from './eslint/read';
import { gitlab } from './gitlab/read';
import { rdjson, rdjsonl } from './rdjson/read';
import { type ReportInput, type ReportReader, describeFailure } from './report-format';
import { reviewAmidText } from './reviewer/amid-text';
import { reviewerContract } from './reviewer/read';
import { riverArtifact, riverOutput, riverRun } from './river/reports/read';
import { sarif } from './sarif/read';
import { shellcheck } from './shellcheck/read';
import { diagnosticText } from './text/read';
import { hasObjection } from './verdict/objections';
import { verdict } from './verdict/read';
import { answerOf } from './verdict/reasoning';

export type ParsedReport =
  | { readonly kind: 'read'; readonly report: Report }
  | { readonly kind: 'refused'; readonly code: string; readonly message: string };

/** The first that recognises a report reads it. */
export const readers: readonly ReportReader[] = [
  sarif,
  rdjson,
  rdjsonl,
  eslint,
  shellcheck,
  gitlab,
  emptyList,
  checkstyle,
  diagnosticText,
  riverOutput,
  riverArtifact,
  riverRun,
  reviewerContract,
  verdict,
];

/** Reads a report in any known format, whole or not at all. A refusal's message may quote the report unmasked. */
export function readReport(text: string, options: ReportOptions = {}): ParsedReport {
  try {
    const [reader, input] = recognise(text, options);
    requireOneAnswer(input.json);
    const content = reader.read(input, options);
    if (content.findings.length > limits.findings)
      throw new Refusal(
        'limit_exceeded',
        `A report is limited to ${limits.findings} findings. Run the tool on fewer files at a time.`,
      );
    if (content.failure && content.findings.length === 0)
      throw new Refusal('tool_failed', describeFailure(content.failure));
    return { kind: 'read', report: { format: reader.format, ...content } };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { kind: 'refused', code: error.code, message: error.message };
  }
}

function recognise(saved: string, options: ReportOptions): [ReportReader, ReportInput] {
  if (Buffer.byteLength(saved) > limits.reportBytes)
    throw new Refusal(
      'limit_exceeded',
      `A report is limited to ${megabytes(limits.reportBytes)}. Run the tool on fewer files at a time.`,
    );
  const text = unfenced(saved.replace(/^\uFEFF/, ''));
  const whole = { text, json: {}, list: tryParseList(text) };
  if (options.isText) return [diagnosticText, whole];
  // A tool's output quotes source code, in which no verdict or mark of reasoning counts.
  const tools = readers.find(reader => reader !== verdict && reader.recognises(whole));
  if (tools && options.prompt === undefined) return [tools, whole];

  const input = inputOf(saved, options);
  const reader = readers.find(reader => reader !== diagnosticText && reader.recognises(input));
  if (reader) return [reader, input];
  if (!whole.list && /^\s*\[\s*(\{|$)/.test(text)) throw syntaxRefusal(text);
  throw new Refusal(
    'unknown_report_format',
    'This is not a report that Sluice reads, and it has no "RESULT: PASS" or "RESULT: FAIL" line. ' +
      'Give the reviewer contract, lines of "file:line:column: message", or else SARIF 2.1.0, rdjson, Checkstyle XML, ' +
      'or the JSON of GitLab Code Quality, ESLint, ShellCheck or River with no other text around it.',
  );
}

function inputOf(saved: string, { prompt }: ReportOptions): ReportInput {
  const bare = unfenced(saved.replace(/^\uFEFF/, ''));
  const text = bare.trimStart().startsWith('{') ? bare : unfenced(answerOf(bare));
  const body = text.trimStart();
  if (body === '')
    throw new Refusal(
      'empty_report',
      'The report is empty, so it does not show that a tool ran. Run the tool again.',
    );
  const whole = tryParseObject(text);
  if (whole) return { text, json: whole };

  const isJson = body.startsWith('{');
  const input = { text, json: tryParseObject(body.split(/[\r\n]/, 1).join('')) ?? {} };
  if ((isJson ? rdjsonl : verdict).recognises(input)) return input;
  const review = reviewAmidText(saved, prompt);
  if (review) return { text: JSON.stringify(review), json: review };
  if (isJson) throw syntaxRefusal(text);
  return input;
}

/** A reader looks only at its own format's keys, so what another key says would be lost. */
function requireOneAnswer(json: JsonObject): void {
  const keys = Object.keys(json);
  const lists = keys.filter(
    key => /^(runs|diagnostics|issues|findings)$/i.test(key) && Array.isArray(json[key]),
  );
  const isClean = Array.isArray(json.findings) && json.findings.length === 0;
  const failing = keys.filter(
    key => isClean && /^(result|verdict)$/i.test(key) && hasObjection(`result: ${JSON.stringify(json[key])}`),
  );
  const answers = [...lists, ...failing];
  if (answers.length > 1)
    throw new Refusal(
      'ambiguous_report',
      `The report has both "${answers.slice(0, 2).join('" and "')}", and one would hide the other. Give one list of findings.`,
    );
}

/** Removes a Markdown code fence around the whole text, and keeps the line numbers. */
function unfenced(text: string): string {
  const [opening, above = '', fence = ''] = /^(\s*)(`{3,}|~{3,})[\w ]*(?=\r?\n)/.exec(text) ?? [];
  if (opening === undefined) return text;
  const rest = text.slice(opening.length).trimEnd();
  const closesAtEnd =
    rest.endsWith(`\n${fence}`) && rest.indexOf(`\n${fence}`) === rest.length - fence.length - 1;
  return closesAtEnd ? above + rest.slice(0, -fence.length) : text;
}
