import { groupBy } from '../../../core/base/collections';
import { paragraphs } from '../../../core/base/markdown';
import { count } from '../../../core/base/wording';
import type { Decision } from '../../../core/gate/reasons';
import type { CommitStatus } from '../../../core/model/tracker';
import { findingItem, leftOut, newComment, openFindings } from './finding-posts';
import { inlinePlace } from './inline-place';
import { type Material, describeBytes } from './material';
import type { Content, InlineComment } from './publication';
import { decisionWords, summaryText } from './summary-posts';
import { type Writer, sizeLimits } from './writer';

/** It leaves out the gate's decision, so that an approval does not make the same findings a new review. */
export function reviewPost(pull_request: number, material: Material, writer: Writer): Content | undefined {
  const findings = openFindings(material);
  if (findings.length === 0) {
    writer.notes.add('There is no open finding, and so no review.');
    return undefined;
  }
  const comments: InlineComment[] = [];
  const rest: string[] = [];
  let overflow: string | undefined;
  for (const finding of findings) {
    const place = inlinePlace(finding, material.sources);
    if (place) {
      if (comments.length < sizeLimits.inlineComments) {
        comments.push(newComment(finding, place, { material, writer }));
        continue;
      }
      overflow = `A review has at most ${sizeLimits.inlineComments} inline comments. The rest are in its body.`;
      writer.notes.add(overflow);
    }
    rest.push(findingItem(finding, material, writer));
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
  return { kind: 'summary', pull_request, commit: material.commit, body: summaryText(material, writer) };
}

const states: Readonly<Record<Decision, CommitStatus['state']>> = {
  allowed: 'success',
  blocked: 'failure',
  unchecked: 'error',
  needs_approval: 'pending',
};

/** The gate's own sentences name people and quote output, so its reasons are told by their codes. */
function reasonsOf({ verdict }: Material): string[] {
  return [...groupBy(verdict.reasons, ({ code }) => code)].map(([code, { length }]) => {
    const words = code === 'cliff' ? 'Cliff risk' : code.replaceAll('_', ' ');
    return length > 1 ? `${words} (${length})` : words;
  });
}

/** GitHub's limit. */
const descriptionCharacters = 140;

export function statusPost(pull_request: number | null, material: Material, writer: Writer): Content {
  const { verdict, commit, isDraftPullRequest } = material;
  const [word, state] = [decisionWords[verdict.decision], states[verdict.decision]];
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
