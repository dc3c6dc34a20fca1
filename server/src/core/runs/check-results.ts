import * as z from 'zod';
import type { Digest } from '../base/digest';
import { Refusal } from '../base/refusal';
import type { EvidenceRecorded, ReportRecorded, RunEvent, StepFinished } from '../model/event';
import { isDigest } from './chain';

// Parsing keeps only the keys that are named here. So nothing can cite a fix, or answer a check of a blocker.

const digest = z.custom<Digest>(isDigest);
const [text, whole] = [z.string(), z.int()];
const [texts, maybeText] = [z.array(text), text.optional()];
const status = z.enum(['PASS', 'FAIL', 'BLOCK']);

/** Whatever it calls itself, only a reviewer that Sluice asked can review. */
const tool = z.object({ name: text }).transform(({ name }) => ({ name, kind: 'tool' as const }));

const anchor = z.object({
  outline: digest,
  line: whole.positive(),
  offset: whole,
  end_line: whole.positive(),
  end_offset: whole,
  exact: maybeText,
});

const finding = z.object({
  id: text,
  fingerprint: digest,
  source: tool,
  rule_id: maybeText,
  priority: z.enum(['P0', 'P1', 'P2', 'P3']),
  message: text,
  file: maybeText,
  anchor: anchor.optional(),
  unplaced: maybeText,
  pre_existing: z.boolean(),
  perspective_ids: texts,
  cites_unfired_rule: z.boolean(),
  violated_invariant: maybeText,
  affected_path: maybeText,
  evidence: maybeText,
  advice: maybeText,
  suppression: maybeText,
  help_url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .catch(undefined),
  suggestion: z
    .object({
      description: maybeText,
      edits: z.array(z.object({ anchor, through_line_end: z.boolean(), text })),
    })
    .optional(),
});

const report = z.object({
  digest,
  origin: z.object({ kind: z.enum(['gate', 'verify']), name: text }),
  report: z
    .object({
      format: text,
      sources: z.array(tool).min(1),
      findings: z.array(finding),
      unproven_scope: texts,
    })
    .transform(own => ({ ...own, overclaim_findings: [] })),
  covers: z
    .array(z.object({ path: text, old_blob: text, new_blob: text, mode: text, rules: digest }))
    .default([]),
  outdated: z.array(digest).optional(),
  passed_tests: texts.optional(),
});

const step = z.object({
  step: text,
  input: digest,
  status: z.enum(['completed', 'unchecked']),
  detail: text,
});

const blocked = z.object({ reason: text, message: text, next_step: text }).nullable();
const value = z.union([text, z.number()]);
const lineRuns = z.array(z.tuple([whole.positive(), whole.positive()]));

const command = z.object({
  id: text,
  run: text,
  status,
  blocked,
  exit_code: whole.nullable(),
  signal: text.nullable(),
  duration_ms: z.number(),
  stdout: text,
  stderr: text,
  output_cut: z.boolean(),
  assertions: z.array(
    z.object({
      id: text,
      type: text,
      operator: text,
      expected: value,
      status: text,
      actual: value.nullable(),
    }),
  ),
});

const evidence = z.object({
  key: text,
  change_digest: digest,
  base_tree: text.nullable(),
  result: z.object({
    schema_version: z.literal(1),
    case_id: text,
    title: text,
    contract_hash: text,
    status,
    truth_status: status.or(z.literal('HOLD')),
    partial_probe: z.boolean(),
    oracle_strength: text,
    exit_code: whole,
    kind: text,
    dimension: text.nullable(),
    evidence_level: text,
    pattern_id: text.nullable(),
    blocking: z.boolean(),
    blocked,
    duration_ms: z.number(),
    commands: z.array(command),
    tests: z.object({ passed: whole, failed: whole, skipped: whole }).optional(),
    unread_reports: texts.optional(),
  }),
  in_worktree: z.boolean(),
  lacked: texts.optional(),
  edited_meanwhile: texts.optional(),
  line_coverage: z.array(z.object({ path: text, ran: lineRuns, missed: lineRuns })).optional(),
});

export type CheckResult = ReportRecorded | StepFinished | EvidenceRecorded;

function schemaFor(event: RunEvent): z.ZodType<object> | undefined {
  if (event.type === 'evidence_recorded') return evidence;
  if (event.type === 'step_finished')
    return z.object({ step: text.startsWith('gate:') }).safeParse(event).success ? step : undefined;
  if (event.type === 'report_recorded')
    return report.pick({ origin: true }).safeParse(event).success ? report : undefined;
  return undefined;
}

/** What scanners and tests showed, from events that the change's own code may have written. */
export function checkResultsIn(events: readonly RunEvent[]): CheckResult[] {
  return events.flatMap((event, index) => {
    const parsed = schemaFor(event)?.safeParse(event);
    if (!parsed) return [];
    if (parsed.success) return { type: event.type, ...parsed.data } as CheckResult;
    const place = parsed.error.issues[0]?.path.join('.') ?? '';
    throw new Refusal(
      'invalid_bundle',
      `Event ${index + 1} of the export is malformed at "${place}". Run the checks again, with the same version of Sluice.`,
    );
  });
}

/** The artifacts that a report's findings are placed by. */
export function outlinesIn({ report: { findings } }: ReportRecorded): Digest[] {
  return findings
    .flatMap(({ anchor: own, suggestion }) => [own, ...(suggestion?.edits.map(edit => edit.anchor) ?? [])])
    .flatMap(each => each?.outline ?? []);
}
