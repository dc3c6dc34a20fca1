import { groupBy } from '../../../core/base/collections';
import { paragraphs } from '../../../core/base/markdown';
import { count } from '../../../core/base/wording';
import { type FindingReport, describePlace, refutationOf } from '../../../core/findings/finding-report';
import type { Decision } from '../../../core/gate/reasons';
import type { CommitStatus } from '../../../core/model/tracker';
import { type Material, describeBytes } from './material';
import { anonymised, relativised } from './privacy';
import type { Content, InlineComment } from './publication';
import { type Writer, sizeLimits } from './writer';

const decisions: Readonly<Record<Decision, { word: string; state: CommitStatus['state'] }>> = {
  allowed: { word: 'allowed', state: 'success' },
  blocked: { word: 'blocked', state: 'failure' },
  unchecked: { word: 'could not be checked', state: 'error' },
  needs_approval: { word: 'waiting for approval', state: 'pending' },
};

/** The gate's own sentences name people and quote output, so its reasons are told by their codes. */
function reasonsOf({ verdict }: Material): string[] {
  return [...groupBy(verdict.reasons, ({ code }) => code)].map(([code, { length }]) => {
    const words = code === 'cliff' ? 'Cliff risk' : code.replaceAll('_', ' ');
    return length > 1 ? `${words} (${length})` : words;
  });
}

/** Advice that is suppressed, such as a made-up key that the base excuses, asks nothing of anyone. */
const isOpen = ({ dismissed, effect, suppression }: FindingReport): boolean =>
  !dismissed &&
  (effect !== 'advisory' || !suppression) &&
  !['elsewhere', 'pre_existing', 'dismissed'].includes(effect);

function leftOut({ findings }: Material): string | false {
  const rest = findings.filter(finding => !isOpen(finding) && finding.effect !== 'elsewhere');
  const old = rest.filter(({ effect }) => effect === 'pre_existing').length;
  return (
    rest.length > 0 &&
    `Not listed: ${rest.length - old} dismissed, ${old} in code that this change leaves alone.`
  );
}

function headline(finding: FindingReport, writer: Writer): string {
  const { priority, blocking, source, rule_id } = finding;
  const rule = rule_id === null ? '' : ` ${writer.code(rule_id)}`;
  return `**${priority}${blocking ? ', blocks' : ''}** from ${writer.text(source)}${rule}`;
}

/** The message, then the reasoning. */
function statements(finding: FindingReport, { machine }: Material, writer: Writer): string[] {
  const labelled = {
    '': [finding.message, refutationOf(finding) ?? []].flat().join(' '),
    'Invariant: ': finding.violated_invariant,
    'Affects: ': finding.affected_path,
    'Evidence: ': finding.evidence,
    'Advice: ': finding.advice,
  };
  return Object.entries(labelled).flatMap(([label, text]) =>
    text ? [label + writer.text(relativised(text, machine))] : [],
  );
}

function listItem(finding: FindingReport, said: readonly string[], writer: Writer): string {
  const place =
    finding.file === null ? '' : ` at ${writer.code(describePlace({ ...finding, column: null }))}`;
  const outdated = finding.placement === 'outdated' ? ' (its text has changed since)' : '';
  return `${headline(finding, writer)}${place}${outdated}: ${said.join(' ')}`;
}

/** The first of a finding's lines that the change adds. A code host takes no comment on any other. */
function lineInDiff({ file, line, end_line }: FindingReport, { hunks }: Material): number | undefined {
  if (file === null || line === null) return undefined;
  const hunk = hunks
    .get(file)
    ?.find(({ start, end }) => start < end && start <= (end_line ?? line) && end > line);
  return hunk && Math.max(hunk.start, line);
}

/** It leaves out the gate's decision, so that an approval does not make the same findings a new review. */
export function reviewPost(pull_request: number, material: Material, writer: Writer): Content | undefined {
  const findings = material.findings.filter(isOpen);
  if (findings.length === 0) {
    writer.notes.add('There is no open finding, and so no review.');
    return undefined;
  }
  const comments: InlineComment[] = [];
  const rest: string[] = [];
  let overflow: string | undefined;
  for (const finding of findings) {
    const [line, said] = [lineInDiff(finding, material), statements(finding, material, writer)];
    if (finding.file !== null && line !== undefined) {
      if (comments.length < sizeLimits.inlineComments) {
        comments.push({ path: finding.file, line, body: paragraphs(headline(finding, writer), ...said) });
        continue;
      }
      overflow = `A review has at most ${sizeLimits.inlineComments} inline comments. The rest are in its body.`;
      writer.notes.add(overflow);
    }
    rest.push(listItem(finding, said, writer));
  }
  const body = paragraphs(
    writer.heading('Sluice review'),
    `${count(findings.length, 'finding')} on ${describeBytes(material, writer)}, ${comments.length} inline. This review is advice, and neither approves nor rejects.`,
    overflow,
    writer.section('Other findings', rest),
    leftOut(material),
  );
  return { kind: 'review', pull_request, commit: material.commit, body, comments };
}

export function summaryPost(pull_request: number, material: Material, writer: Writer): Content {
  const { verdict, risk, checks, findings, evidence, unproven, machine, commit } = material;
  const sentence = (text: string): string => writer.text(anonymised(text, machine));
  const reasons = reasonsOf(material);
  const unmet = checks
    .filter(({ status }) => status !== 'passed')
    .map(({ name, status }) => `${name}: ${status.replaceAll('_', ' ')}`);
  const items = findings
    .filter(isOpen)
    .map(finding => listItem(finding, statements(finding, material, writer).slice(0, 1), writer));
  const body = paragraphs(
    writer.heading(`Sluice: ${decisions[verdict.decision].word}`),
    `Risk ${risk}, on ${describeBytes(material, writer)}.${reasons.length > 0 ? ` Why: ${reasons.join(', ')}.` : ''}`,
    writer.section('Findings', items),
    leftOut(material),
    writer.section('Checks', [...unmet, ...evidence].map(sentence)),
    writer.section('Not proved', unproven.map(sentence)),
  );
  return { kind: 'summary', pull_request, commit, body };
}

/** GitHub's limit. */
const descriptionCharacters = 140;

export function statusPost(pull_request: number | null, material: Material, writer: Writer): Content {
  const { verdict, commit, isDraftPullRequest } = material;
  const { word, state } = decisions[verdict.decision];
  const reasons = reasonsOf(material).join(', ');
  const whole = `${isDraftPullRequest ? 'Draft' : 'Gate'}: ${word}${reasons && `: ${reasons}`}`;
  const isLong = whole.length > descriptionCharacters;
  if (isLong) writer.notes.add(`The status is cut at ${descriptionCharacters} characters.`);
  return {
    kind: 'status',
    pull_request,
    commit,
    context: 'sluice',
    state: isDraftPullRequest && state !== 'error' ? 'pending' : state,
    description: isLong ? `${whole.slice(0, descriptionCharacters - 1)}…` : whole,
  };
}
