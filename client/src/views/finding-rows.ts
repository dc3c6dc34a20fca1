import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { ShownFindings } from '../../../server/src/protocol';
import type { Arrangement, ListedFinding } from '../finding-list';
import { contextOf, effectLabel, explanationOf, headlineOf, tagsOf, triageLabel } from './finding-wording';
import { sentenceRows, textRow } from './repository-rows';
import { type Row, errorIcon, group, icon, paged, warningIcon } from './rows';

const { t } = vscode.l10n;

/** What a reader must know before trusting the list. */
export function caveatRows({ unread, stale, omitted }: ShownFindings): Row[] {
  const staleRow: Row = {
    key: 'stale',
    label: t('Edited since this review'),
    tooltip: t('The change or its criteria have been edited since this run. Review it again.'),
    iconPath: icon('history'),
  };
  const omittedRow: Row = {
    ...textRow(t('{0} more are not shown. "sluice findings list" has them all.', omitted)),
    iconPath: warningIcon,
  };
  return [
    ...group(
      { key: 'unread', label: t('Could not be read'), iconPath: errorIcon, isExpanded: true },
      unread,
      text => {
        const [first = textRow(text), ...rest] = sentenceRows(text);
        return {
          ...first,
          tooltip: text,
          isExpanded: true,
          children: rest.length > 0 ? () => rest : undefined,
        };
      },
    ),
    ...(stale ? [staleRow] : []),
    ...(omitted > 0 ? [omittedRow] : []),
  ];
}

export function findingRows(findings: readonly ListedFinding[], grouping: Arrangement['grouping']): Row[] {
  const groups = new Map<string, ListedFinding[]>();
  for (const finding of findings.filter(({ placement }) => placement === 'placed')) {
    const { priority, file, source, rule_id } = finding;
    const name = { priority, file: file ?? '', rule: `${rule_id ?? t('No rule')} (${source})` }[grouping];
    groups.set(name, groups.get(name) ?? []);
    groups.get(name)?.push(finding);
  }
  const adrift = (placement: ListedFinding['placement'], label: string, look: string): Row[] =>
    group(
      { key: placement, label, iconPath: icon(look), isExpanded: true },
      findings.filter(finding => finding.placement === placement),
      findingRow,
    );
  const blockersIn = (members: readonly ListedFinding[]): number =>
    members.filter(({ blocking }) => blocking).length;
  const headings = [...groups]
    .map(([name, members]) => ({ name, members, blockers: blockersIn(members) }))
    .sort(
      (left, right) =>
        Math.sign(right.blockers) - Math.sign(left.blockers) || left.name.localeCompare(right.name),
    );
  return [
    ...paged(headings, ({ name, members, blockers }) => ({
      key: `${grouping} ${name}`,
      label: name,
      description: countOf(members.length, blockers),
      ...(grouping === 'file' && { resourceUri: members[0]?.uri, iconPath: vscode.ThemeIcon.File }),
      isExpanded: members.length <= 50 && headings.length <= 50,
      children: () => paged(members, findingRow),
    })),
    ...adrift('outdated', t('Outdated'), 'history'),
    ...adrift('unplaced', t('Unplaced'), 'location'),
  ];
}

function countOf(findings: number, blockers: number): string {
  if (blockers === 0) return String(findings);
  return blockers === findings
    ? t('{0} blocking', blockers)
    : t('{0} findings, {1} blocking', findings, blockers);
}

function findingRow(finding: ListedFinding): Row {
  const { root, id, file, line, source, priority, triage, placement } = finding;
  const place = file === null ? [] : [posix.basename(file) + (line === null ? '' : `:${line}`)];
  const headline = headlineOf(finding);
  const facts = [...place, ...tagsOf(finding), source];
  const label = triage === 'open' ? headline : `${triageLabel(triage)}: ${headline}`;
  return {
    key: id,
    subject: id,
    // One with no place is under no priority's heading.
    label: placement === 'placed' ? label : `${priority} · ${label}`,
    description: [...place, source].join(' · '),
    explain: () => explanationOf(finding),
    accessibilityInformation: { label: [headline, priority, effectLabel(finding), ...facts].join(', ') },
    iconPath: iconOf(finding),
    contextValue: contextOf(finding),
    command: finding.uri && {
      command: 'sluice.showFinding',
      title: t('Show'),
      arguments: [{ root, subject: id }],
    },
  };
}

function iconOf({ dismissed, blocking, priority, effect }: ListedFinding): vscode.ThemeIcon {
  if (dismissed) return icon('check', 'disabledForeground');
  if (blocking) return errorIcon;
  return priority === 'P3' || effect === 'pre_existing'
    ? icon('info', 'problemsInfoIcon.foreground')
    : warningIcon;
}
