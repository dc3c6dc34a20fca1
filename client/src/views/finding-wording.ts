import * as vscode from 'vscode';
import type { FindingReport, TriageState } from '../../../server/src/protocol';

const { t } = vscode.l10n;

export const headlineOf = ({ message }: FindingReport): string =>
  message.trim().split('\n', 1).join('').slice(0, 200);

export function triageLabel(state: TriageState): string {
  return {
    open: t('Reopened'),
    accepted: t('Accepted'),
    fixed: t('Fixed'),
    false_positive: t('False positive'),
    waived: t('Waived'),
  }[state];
}

export function effectLabel({ effect }: FindingReport): string {
  return {
    blocks: t('Blocks'),
    needs_approval: t('Needs approval'),
    dismissed: t('Needs approval'),
    outdated: t('Needs approval'),
    advisory: t('Advisory'),
    pre_existing: t('Pre-existing'),
    elsewhere: t('Not in this change'),
  }[effect];
}

/** What has become of a finding since it was reported. */
export function tagsOf({ placement, triage, check, effect }: FindingReport): string[] {
  return [
    ...(check && effect === 'advisory' ? [t('Refuted')] : []),
    ...(check?.verdict === 'confirmed' ? [t('Confirmed')] : []),
    ...(placement === 'placed' ? [] : [placement === 'outdated' ? t('Outdated') : t('Unplaced')]),
    ...(triage === 'open' ? [] : [triageLabel(triage)]),
  ];
}

/** The manifest's menus choose their buttons by these words. */
export function contextOf({ dismissed, triage, has_suggestion, placement }: FindingReport): string {
  const canApply = has_suggestion && !dismissed && placement === 'placed';
  return `finding ${dismissed ? 'dismissed' : triage}${canApply ? ' suggestion' : ''}`;
}

/** The message and its reasoning. `nameOf` gives a perspective's name. */
export function explanationOf(
  finding: FindingReport,
  nameOf: (id: string) => string | undefined = () => undefined,
): vscode.MarkdownString {
  const perspectives = finding.perspective_ids.map(id => `${id} ${nameOf(id) ?? ''}`.trim()).join(', ');
  const facts: [string, string | false | null | undefined][] = [
    [finding.placement === 'outdated' ? t('Outdated') : t('Unplaced'), finding.placement_reason],
    [effectLabel(finding), finding.effect_reason],
    [t('Invariant'), finding.violated_invariant],
    [t('Affects'), finding.affected_path],
    [t('Evidence'), finding.evidence],
    [t('Advice'), finding.advice],
    [t('Could be checked by'), finding.checker_candidate],
    [
      t('Perspective'),
      finding.cites_unfired_rule ? t('{0}, which did not fire', perspectives) : perspectives,
    ],
    [t('Suppressed'), finding.suppression],
    [t('Reported in an earlier run'), finding.carried && finding.run_id],
    [t('Caution'), finding.names_other_commit && t('Its report is about another commit.')],
    [
      triageLabel(finding.triage),
      finding.triage_reason && `${finding.triage_reason} (${finding.triaged_by ?? ''})`,
    ],
  ];
  const items = facts.flatMap(([label, text]) => (text ? [`- **${label}:** ${literal(text)}`] : []));
  for (const { id, title, location } of finding.precedents ?? [])
    items.push(
      `- **${t('Precedent')}:** [${literal(`${id} ${title}`)}](${location.uri}#L${location.range.start.line + 1})`,
    );
  return new vscode.MarkdownString(`${literal(finding.message)}\n\n${items.join('\n')}`);
}

/** The answer to the second question about a blocker, with the code that it quoted. */
export function checkOf({
  reason,
  verdict,
  quotes,
}: NonNullable<FindingReport['check']>): vscode.MarkdownString {
  const heading = {
    confirmed: t('Confirmed'),
    undecided: t('Undecided'),
    wrong: t('Wrong'),
    unreachable: t('Unreachable'),
    older: t('Older than the change'),
    minor: t('Minor'),
  }[verdict];
  const code = quotes.flatMap(({ file, line, side, text }) => [
    literal(side === 'old' ? t('{0}, before the change', `${file}:${line}`) : `${file}:${line}`),
    // No text can close an indented block, as it can a fenced one.
    text.replace(/^/gm, '    '),
  ]);
  return new vscode.MarkdownString([`**${heading}:** ${literal(reason)}`, ...code].join('\n\n'));
}

/** `appendText` leaves bare addresses to become links, so every punctuation mark is escaped here. */
function literal(text: string): string {
  return text
    .trim()
    .replace(/[!-/:-@[-`{-~]/g, '\\$&')
    .replace(/^[ \t]+/gm, indent => '\u00A0'.repeat(indent.length))
    .replace(/[\r\n]+/g, '  \n');
}

/** A picker or a code lens draws `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll('$(', '$\u200B(');
}
