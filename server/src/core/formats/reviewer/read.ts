import { builtinPromptText } from '../../../generated/embedded';
import { type ReviewerFinding, validate } from '../../../generated/reviewer-report';
import type { FindingSource } from '../../model/finding';
import type { ReportedFinding } from '../../model/report';
import { type ReportReader, brokenContract, conform, nothingReviewed } from '../report-format';
import { isCopiedFrom } from './amid-text';

const priorities = {
  P0: 'P0',
  P1: 'P1',
  P2: 'P2',
  P3: 'P3',
  blocker: 'P0',
  major: 'P2',
  minor: 'P2',
  nit: 'P3',
} as const;

export const reviewerContract: ReportReader = {
  format: 'reviewer',
  recognises: ({ json }) => 'reviewer' in json || 'findings' in json,
  read({ json }) {
    const report = conform(validate, json);
    if (report.findings.length > 0 && isCopiedFrom(builtinPromptText, json))
      throw nothingReviewed("The report is the prompt's own example");
    const source = {
      name: report.reviewer.name,
      kind: 'reviewer',
      model: report.reviewer.model ?? undefined,
    } as const;
    return {
      sources: [source],
      findings: report.findings.map((finding, index) => readFinding(finding, source, `findings[${index}]`)),
      commit: report.commit ?? undefined,
      briefIds: report.brief === null || report.brief === undefined ? undefined : [report.brief].flat(),
      fixes: report.fixed_findings?.map(({ id, file, line, end_line }) => ({
        id: id.trim().toLowerCase(),
        file,
        lines: line === null ? undefined : { line, endLine: Math.max(end_line ?? line, line) },
      })),
      unprovenScope: report.unproven_scope,
      overclaims: report.overclaim_findings,
      claimedEvidenceLevel: report.worker_claimed_evidence_level ?? undefined,
    };
  },
};

function readFinding(finding: ReviewerFinding, source: FindingSource, at: string): ReportedFinding {
  const { file, line, suggested_replacement: replacement } = finding;
  const range =
    line === null ? undefined : ({ unit: 'utf-16', line, endLine: finding.end_line ?? line } as const);
  if (range && range.endLine < range.line) throw brokenContract(`${at}.end_line must not be less than line`);
  return {
    source,
    ruleId: finding.perspective_id.trim(),
    priority: priorities[finding.priority],
    message: finding.message,
    path: file ? { text: file, isUri: false } : undefined,
    range,
    snippet: finding.snippet ?? undefined,
    reasoning: {
      violated_invariant: finding.violated_invariant ?? undefined,
      affected_path: finding.affected_path ?? undefined,
      evidence: finding.evidence ?? undefined,
      checker_candidate: finding.checker_candidate ?? undefined,
    },
    // The range stops short of its line end, so the replacement's own would add a blank line.
    fix: range && replacement ? { edits: [{ range, text: replacement.replace(/\r?\n$/, '') }] } : undefined,
  };
}
