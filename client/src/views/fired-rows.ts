import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { ChangeReport, CodeReport, RuleReport } from '../../../server/src/protocol';
import { opening, uriOf } from '../locations';
import { storedUri } from './stored-texts';
import { type Row, icon } from './rows';
import { fileCount } from './wording';

const { t } = vscode.l10n;

type RuleMatch = RuleReport['matches'][number];
type MatchPlace = Pick<RuleMatch, 'file' | 'line'> & Partial<Pick<RuleMatch, 'column' | 'end_column'>>;

const titleOf = ({ id, name }: RuleReport): string => (name === id ? id : `${id} ${name}`);
const placeOf = (file: string, line: number | null): string => (line === null ? file : `${file}:${line}`);

export function ruleRow(root: string, rule: RuleReport): Row {
  return {
    key: rule.key,
    label: rule.name,
    tooltip: [
      titleOf(rule),
      `${rule.kind} · ${rule.file}`,
      ...rule.reasons,
      ...rule.focus.map(question => `• ${question}`),
    ].join('\n'),
    command: opening(root, rule),
  };
}

/** The rules that say something about this change, and then one row for those that fire on any. */
export function firedRows(root: string, change: ChangeReport, fired: readonly RuleReport[]): Row[] {
  const quiet = fired.filter(rule => rule.quiet);
  const together: Row = {
    key: 'quiet',
    label: '',
    description: t('On any change: {0}', quiet.map(({ name }) => name).join(', ')),
    tooltip: quiet.map(titleOf).join('\n'),
    children: () => quiet.map(rule => firedRow(root, change, rule)),
  };
  return [
    ...fired.filter(rule => !rule.quiet).map(rule => firedRow(root, change, rule)),
    ...(quiet.length > 0 ? [together] : []),
  ];
}

function firedRow(root: string, change: ChangeReport, rule: RuleReport): Row {
  const [first] = rule.matches;
  const own = ruleRow(root, rule);
  const unlisted = rule.match_count - rule.matches.length;
  const matches = (): Row[] => [
    ...rule.matches.map(match => matchRow(root, change, match)),
    ...(unlisted > 0 ? [{ key: 'more', label: t('and {0} more', unlisted) }] : []),
  ];
  const iconPath = icon({ perspective: 'eye', skill: 'mortar-board' }[rule.kind] ?? 'law');
  if (!first?.cause) {
    const description =
      first && rule.match_count === 1 ? posix.basename(first.file) : fileCount(rule.match_count);
    return { ...own, description, iconPath, children: matches };
  }
  // What happened comes first, since a narrow view cuts the end off a row.
  const label = `${rule.name}: ${whatHappened(first)}`;
  const others = rule.match_count > 1 ? ` +${rule.match_count - 1}` : '';
  return {
    key: rule.key,
    label,
    description: placeOf(posix.basename(first.file), first.line) + others,
    tooltip: [label, placeOf(first.file, first.line), own.tooltip as string].join('\n'),
    iconPath,
    command: openingLine(root, change, first),
    children: () => [...matches(), { ...own, key: 'rule', label: t('Open the rule {0}', rule.id), iconPath }],
  };
}

function matchRow(root: string, change: ChangeReport, match: RuleMatch): Row {
  const { file, line, pattern, cause, trigger, reason } = match;
  return {
    key: file,
    label: placeOf(posix.basename(file), cause ? line : null),
    resourceUri: uriOf(root, file),
    description: cause ? whatHappened(match) : posix.parse(file).dir,
    tooltip: [reason, t('{0} matches {1}', file, pattern), trigger].filter(Boolean).join('\n'),
    command: openingLine(root, change, match),
  };
}

function whatHappened({ cause, code }: RuleMatch): string {
  // The row's place names the file.
  const what = code ?? t('file');
  return {
    added: t('{0} added', what),
    removed: t('{0} removed', what),
    changed: t('{0} changed', what),
    public_signature: t('{0} has a new signature', what),
    public_removed: t('{0} removed from the API', what),
    public_moved: t('{0} moved', what),
    public_added: t('{0} is new and public', what),
    new_import: t('{0} imported', what),
    new_dependency: t('{0} is a new dependency', what),
    test_removed: t('test removed: {0}', what),
    loop_changed: t('loop in {0}', what),
    code_without_test: t('no test changed with it'),
    edited: t('{0} edited', what),
    unread: t('{0} was not read', what),
  }[cause ?? 'edited'];
}

export function functionRows(root: string, change: ChangeReport, code: CodeReport | undefined): Row[] {
  if (!code) return [];
  const { file, functions, function_count, note } = code;
  const unlisted = function_count - functions.length;
  return [
    ...functions.map(({ name, status, line }) => ({
      key: `function ${name}`,
      label: name,
      description: { added: t('added'), removed: t('removed'), modified: undefined }[status],
      iconPath: icon('symbol-function'),
      command: openingLine(root, change, { file, line }),
    })),
    ...(unlisted > 0 ? [{ key: 'more', label: t('and {0} more', unlisted) }] : []),
    ...(note === null ? [] : [{ key: 'note', label: note, iconPath: icon('info') }]),
  ];
}

/** The line is in the version that was read: the base's for a file that is gone, and the index's when staged. */
function openingLine(
  root: string,
  change: ChangeReport,
  { file, line, column, end_column }: MatchPlace,
): vscode.Command {
  const isGone = change.files.some(
    ({ path, old_path, status }) => old_path === file || (path === file && status === 'deleted'),
  );
  const stored = (from: string | null): vscode.Uri => storedUri(root, file, from, change.digest ?? '');
  const isStaged = change.scope?.kind === 'staged' && line !== null;
  const uri = isGone ? stored(change.base_commit) : isStaged ? stored('index') : uriOf(root, file);
  const selection =
    line === null
      ? undefined
      : new vscode.Range(line - 1, (column ?? 1) - 1, line - 1, (end_column ?? 1) - 1);
  return { command: 'vscode.open', title: t('Open'), arguments: [uri, { selection }] };
}
