import type { RunDiff } from '../../app/gate/diff-runs';
import { count, listed } from '../../core/base/wording';
import type { ApprovalSummary } from '../../core/gate/approval-summary';
import { inPlainWords } from '../../core/gate/plain-words';
import type { Purpose } from '../../core/model/approval';
import { shortId } from '../../core/runs/history';
import { describeScope } from '../../core/selection/change';
import { findingLines } from './findings';
import { bulleted, unprovenSection } from './gate';
import { type Style, plain, riskColour } from './style';
import { abridged, section, table } from './table';

export function runDiffText({ from, why, note, files, omitted }: RunDiff, style: Style): string[] {
  return [
    ...(from !== null && why !== null ? [`Compared with run ${shortId(from)}: ${plain(why)}`] : []),
    ...(note === null ? [] : [style.yellow(note)]),
    ...(files.length > 0 ? [] : [from === null ? 'It holds no change.' : 'The change itself is the same.']),
    ...files.flatMap(({ path, diff, notes }) => [
      '',
      ...notes.map(each => style.yellow(plain(`${path}: ${each}`))),
      ...patchLines(diff, style),
    ]),
    ...(omitted.length > 0
      ? ['', style.yellow(plain(`Too much to show. These differ too: ${listed(omitted)}.`))]
      : []),
  ];
}

function patchLines(diff: string, style: Style): string[] {
  const lines = diff.split('\n').slice(0, -1);
  const firstHunk = lines.findIndex(line => line.startsWith('@@'));
  const colours: Record<string, Style['red']> = { '+': style.green, '-': style.red, '@': style.cyan };
  return lines.map((line, index) => {
    const colour = firstHunk < 0 || index < firstHunk ? style.bold : (colours[line.charAt(0)] ?? String);
    return colour(line.split('\t').map(plain).join('\t'));
  });
}

const headings: Readonly<Record<Purpose, string>> = {
  integrate: 'Approve this change as it is now. A later edit needs a new approval.',
  plan: 'Approve this plan and its commands. That allows no merge.',
  publish: 'Approve sending this text. That allows no merge.',
};

/** What is to be weighed comes last, next to the question. */
export function approvalText(summary: ApprovalSummary, since: RunDiff | undefined, style: Style): string[] {
  const { run_id, risk_level, files, scope, purpose } = summary;
  const run = shortId(run_id);
  const fileRows = files.map(({ status, path, old_path }) => [
    status,
    plain(old_path === undefined ? path : `${old_path} -> ${path}`),
  ]);
  return [
    style.bold(headings[purpose]),
    `  ${count(files.length, 'file')} (${plain(describeScope(scope))}), risk ${riskColour(style, risk_level)(risk_level)}`,
    style.dim(`  Read it all: sluice run diff ${run}    Digests and packs: sluice run show ${run}`),
    ...section(
      style.bold(purpose === 'publish' ? 'What will be sent' : 'The plan'),
      summary.proposal?.lines.map(line => `  ${plain(line)}`) ?? [],
    ),
    ...(since
      ? section(style.bold('Since the last approval'), runDiffText(since, style))
      : section(style.bold('Files'), table(fileRows))),
    ...bulleted(
      'Why a person is needed',
      summary.reasons.map(({ message }) => inPlainWords(message)),
      style,
    ),
    ...section(style.bold('Dismissed blockers'), findingLines(summary.dismissed, style, true)),
    ...section(
      style.bold('Findings'),
      abridged(findingLines(summary.findings, style), 60, 'sluice findings list'),
    ),
    ...bulleted(
      'What was checked',
      summary.evidence.length > 0 ? summary.evidence.map(inPlainWords) : ['Nothing.'],
      style,
    ),
    ...unprovenSection({ ...summary, unproven_scope: summary.not_proved.map(inPlainWords) }, style),
    '',
  ];
}
