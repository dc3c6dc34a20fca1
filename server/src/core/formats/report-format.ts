import type { DefinedError } from 'ajv';
import type { Priority } from '../base/levels';
import { hasMoreLinesThan, limits } from '../base/limits';
import { splitLines } from '../base/lines';
import { Refusal } from '../base/refusal';
import { oneOf } from '../base/wording';
import type { JsonObject } from '../documents/strict-json';
import type { ReportContent, ReportFormat, ReportOptions, ToolFailure } from '../model/report';
import type { JsonSchema, Validator } from '../model/syntax';

export interface ReportInput {
  readonly text: string;
  /** The text's JSON object, or that of its first line if it has one a line. Empty for other text. */
  readonly json: JsonObject;
  /** The text's items, if it is a JSON list. */
  readonly list?: readonly unknown[] | undefined;
}

/** One format of report. A reader throws a `Refusal` rather than pass over part of a report. */
export interface ReportReader {
  readonly format: ReportFormat;
  readonly recognises: (input: ReportInput) => boolean;
  readonly read: (input: ReportInput, options: ReportOptions) => ReportContent;
}

/** For the formats that are read a line at a time. */
export function reportLines(text: string): string[] {
  if (!hasMoreLinesThan(limits.reportLines, text)) return splitLines(text);
  throw new Refusal(
    'limit_exceeded',
    `A report of plain lines is limited to ${limits.reportLines} of them. Run the tool on fewer files at a time.`,
  );
}

/** Whether a list's first item has these keys. */
export function firstHas({ list: [first] = [] }: Pick<ReportInput, 'list'>, ...keys: string[]): boolean {
  return typeof first === 'object' && first !== null && keys.every(key => key in first);
}

/** With no level, or a strange one, it is an error, so that neither can open a gate. */
export function priorityOfLevel(level = ''): Priority {
  if (/^(warn(ing)?|performance|portability)$/i.test(level)) return 'P2';
  return /^(note|notice|info(rmation)?|hint|remark|style)$/i.test(level) ? 'P3' : 'P1';
}

export function describeFailure({ tool, cause }: ToolFailure): string {
  return `${tool} did not finish. Fix the cause and run it again. ${cause}`.trim();
}

/** `fault` starts with its place, such as `runs[0].results[3].message`. */
export function brokenContract(fault: string): Refusal {
  return new Refusal('invalid_report', `${fault}. Correct the report, or run its tool again.`);
}

/** For a report that is well formed, and would pass for a clean result if it were read. */
export function nothingReviewed(cause: string): Refusal {
  return new Refusal(
    'nothing_reviewed',
    `${cause}, so it does not show that anything was reviewed. Run the review again.`,
  );
}

/** The value at `path` in a report, if it fits its schema. */
export function conform<T>(validate: Validator<T>, value: unknown, path = ''): T {
  if (validate(value)) return value;
  const error = validate.errors?.[0] as DefinedError;
  const steps = error.instancePath.split('/').slice(1);
  if (error.keyword === 'required') steps.push(error.params.missingProperty);
  const place = path + steps.map(step => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`)).join('');
  throw brokenContract(`${place.replace(/^\./, '')} ${complaint(error)}`.trim());
}

function complaint(error: DefinedError): string {
  const schema = error.parentSchema as JsonSchema;
  switch (error.keyword) {
    case 'required':
      return 'is missing';
    case 'type':
      return `must be of type ${[schema.type ?? []].flat().join(' or ')}`;
    case 'enum':
      return `must be ${oneOf(schema.enum ?? [])}`;
    case 'minimum':
      return `must be at least ${error.params.limit}`;
    default:
      return schema.patternErrorMessage ?? 'is not valid';
  }
}
