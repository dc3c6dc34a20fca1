import { type RiverFinding, validate as validateFinding } from '../../../../generated/river-finding';
import { type RiverReview, validate } from '../../../../generated/river-review';
import type { ReportContent, ReportOptions, ReportedFinding } from '../../../model/report';
import { type ReportReader, brokenContract, conform, nothingReviewed } from '../../report-format';
import { suppressionsIn } from './memory';

const source = { name: 'River Review', kind: 'reviewer' } as const;
const priorities = { critical: 'P1', major: 'P2', minor: 'P2', info: 'P3' } as const;

export const riverOutput: ReportReader = {
  format: 'river-output',
  recognises: ({ json }) => 'issues' in json && 'summary' in json,
  read: ({ json }, options) => readReview(conform(validate, json), 'issues', options),
};

export const riverArtifact: ReportReader = {
  format: 'river-artifact',
  recognises: ({ json }) => json.version === '1' && 'status' in json,
  read({ json }, options) {
    const review = conform(validate, json);
    if (review.status !== 'ok') throw nothingReviewed(`River's status is ${JSON.stringify(review.status)}`);
    // A plan that was never carried out also says "ok" and "auto-approve".
    if (!review.findings?.length && !review.usage && !review.gate?.inputs?.reviewExecuted)
      throw nothingReviewed('This River artifact holds only a plan');
    return readReview(review, 'findings', options);
  },
};

export const riverRun: ReportReader = {
  format: 'river-run',
  recognises: ({ json }) => 'runId' in json,
  read: ({ json }, options) => readReview(conform(validate, json), 'findings', options),
};

function readReview(review: RiverReview, key: 'issues' | 'findings', options: ReportOptions): ReportContent {
  if (!review[key]) throw brokenContract(`${key} is missing`);
  const listed = (name: typeof key | 'overflowFindings' | 'suppressedFindings'): RiverFinding[] =>
    (review[name] ?? []).map((finding, index) => conform(validateFinding, finding, `${name}[${index}]`));
  const reported = [...listed(key), ...listed('overflowFindings')];
  if (reported.length === 0 && wasSkipped(review)) throw nothingReviewed('River skipped this review');

  // River can list a finding as noise and still report it. Then it counts once, as reported.
  const identity = ({ id, file, message }: RiverFinding): string => JSON.stringify([id, file, message]);
  const known = new Set(reported.map(identity));
  const noise = listed('suppressedFindings').filter(finding => !known.has(identity(finding)));
  const remembered = options.riverMemory && suppressionsIn(options.riverMemory.text, options.riverMemory.now);
  return {
    sources: [source],
    findings: [
      ...reported.map(finding => readFinding(finding, remembered?.(finding) ?? dismissalOf(finding))),
      ...noise.map(finding =>
        readFinding(finding, `River classes it as noise (${finding.suppressReason ?? 'no reason given'}).`),
      ),
    ],
    commit: review.commitSha ?? undefined,
    reviewedFiles: isIncomplete(review) ? [] : review.changedFiles,
    unprovenScope: gapsIn(review),
  };
}

function wasSkipped({ gate, changedFiles }: RiverReview): boolean {
  const skipCodes = ['NOT_EXECUTED', 'SKIPPED_BY_POLICY'];
  return (
    gate?.inputs?.reviewExecuted === false ||
    skipCodes.includes(gate?.reasonCode ?? '') ||
    changedFiles?.length === 0
  );
}

function isIncomplete({ gate, timedOutRoles = [] }: RiverReview): boolean {
  return (
    Boolean(gate?.inputs?.coverageIncomplete) ||
    Boolean(gate?.inputs?.llmNotExecuted) ||
    timedOutRoles.length > 0
  );
}

function gapsIn({ gate, decision, timedOutRoles = [] }: RiverReview): string[] {
  const stopped = gate?.decision === 'NO_GO' || gate?.decision === 'ESCALATE';
  return [
    ...timedOutRoles.map(role => `River's ${role} reviewer timed out.`),
    ...(gate?.inputs?.coverageIncomplete ? ['River did not cover the whole change.'] : []),
    ...(gate?.inputs?.llmNotExecuted ? ['River ran without a model.'] : []),
    ...(stopped
      ? [`River's own gate does not pass the change (${gate.reasonCode ?? 'no reason given'}).`]
      : []),
    ...(decision === 'human-review-required' ? ['River asks for a review by a person.'] : []),
  ];
}

function dismissalOf({ status, validatedStatus }: RiverFinding): string | undefined {
  if (validatedStatus?.startsWith('dismissed')) return `River marks it ${validatedStatus}.`;
  return status === 'suppressed' ? 'River marks it suppressed.' : undefined;
}

function readFinding(finding: RiverFinding, suppression: string | undefined): ReportedFinding {
  const { ruleId, file, message, severity, evidence, suggestion } = finding;
  const line = finding.lineStart ?? finding.line;
  return {
    source,
    ruleId: ruleId && ruleId !== 'unknown' ? ruleId : undefined,
    priority: priorities[severity],
    message,
    path: file ? { text: file, isUri: false } : undefined,
    range: line ? { unit: 'utf-16', line, endLine: Math.max(finding.lineEnd ?? line, line) } : undefined,
    reasoning: { evidence: evidence?.join('\n'), advice: suggestion ?? undefined },
    suppression,
  };
}
