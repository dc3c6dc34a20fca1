import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { GateReport, PreviewReport, RuleReport } from '../../../server/src/protocol';
import { opening } from '../locations';
import { type Viewing, fileRows } from './file-rows';
import { firedRows, ruleRow } from './fired-rows';
import { gateRows } from './reason-rows';
import type { Related } from './related-rows';
import { sentenceRows, textRow, unprovenRows } from './repository-rows';
import { type Row, errorIcon, group, icon, warningIcon } from './rows';
import { testRows } from './test-rows';
import { fileCount } from './wording';

const { t } = vscode.l10n;
const isBuiltin = ({ file }: RuleReport): boolean => file.startsWith('builtin:');

export function previewRows(
  root: string,
  preview: PreviewReport,
  related: Related,
  gate: GateReport | undefined,
  viewing: Viewing,
): Row[] {
  const { change } = preview;
  const hidden = group(
    { key: 'hidden', label: t('Not seen by git'), iconPath: warningIcon },
    change.hidden,
    ({ path, reason }) => ({
      key: path,
      label: posix.basename(path),
      description: reason,
      tooltip: `${path}\n${reason}`,
    }),
  );
  if (change.files.length === 0)
    return [...errorRows(root, preview), ...hidden, ...criteriaChangeRows(root, preview)];

  return [
    ...errorRows(root, preview),
    ...(gate ? gateRows(withoutListedErrors(gate, preview)) : []),
    ...fileRows(root, preview, viewing),
    ...criteriaChangeRows(root, preview),
    ...hidden,
    ...rulesThatFire(root, preview),
    ...testRows(root, preview, related),
    ...(gate ? unprovenRows(gate) : []),
    detailsRow(root, preview),
  ];
}

const approvalNote = (): string =>
  t("Adding or editing a rule makes this change need a person's approval, and voids an earlier one.");

function rulesThatFire(root: string, { change, rules, unloaded }: PreviewReport): Row[] {
  // A team's own rules say more about a change than the built-in ones, so they come first.
  const fired = rules
    .filter(rule => rule.fires)
    .sort((left, right) => Number(isBuiltin(left)) - Number(isBuiltin(right)));
  const isUnknown = fired.length === 0;
  const missing = unloaded.map(file => ({
    key: `unloaded ${file}`,
    label: isUnknown ? t('Unknown') : t('Some may be missing'),
    description: t('{0} did not load', posix.basename(file)),
    iconPath: warningIcon,
    command: opening(root, file),
  }));
  return group<Row>(
    {
      key: 'fired',
      label: t('Rules that fire'),
      description: isUnknown ? '' : String(fired.length),
      tooltip: approvalNote(),
      contextValue: 'firedRules',
      iconPath: icon('checklist'),
      isExpanded: true,
    },
    [...missing, ...firedRows(root, change, fired)],
    row => row,
  );
}

function errorsOf({ problems, unloaded }: PreviewReport): {
  errors: PreviewReport['problems'];
  files: string[];
} {
  const errors = problems.filter(({ severity, file }) => severity === 'error' || unloaded.includes(file));
  // The config can turn a problem off, and its file must still be named.
  return { errors, files: [...new Set([...unloaded, ...errors.map(({ file }) => file)])] };
}

/** One mistake gets one row. The gate's reason stays for a file that `errorRows` does not list. */
function withoutListedErrors(gate: GateReport, preview: PreviewReport): GateReport {
  const { files } = errorsOf(preview);
  const reasons = gate.reasons.filter(
    ({ code, message }) => code !== 'criteria_invalid' || !files.some(file => message.startsWith(`${file}:`)),
  );
  return { ...gate, reasons };
}

function errorRows(root: string, preview: PreviewReport): Row[] {
  const { unloaded } = preview;
  const { errors, files } = errorsOf(preview);
  const label =
    unloaded.length > 0
      ? t('Incomplete: {0} did not load', fileCount(unloaded.length))
      : t('Errors in the criteria');
  return group(
    { key: 'errors', label, description: '', iconPath: errorIcon, isExpanded: true },
    files,
    file => {
      const own = errors.filter(problem => problem.file === file);
      return {
        key: file,
        label: posix.basename(file),
        description: posix.parse(file).dir,
        tooltip: file,
        iconPath: errorIcon,
        command: opening(root, own[0] ?? file),
        isExpanded: errors.length <= 5,
        children: () =>
          own.flatMap(problem =>
            sentenceRows(problem.message).map((row, index) => ({
              ...row,
              description: index === 0 ? t('line {0}', problem.line) : undefined,
              tooltip: `${file}:${problem.line}\n${problem.message}`,
              command: opening(root, problem),
            })),
          ),
      };
    },
  );
}

function criteriaChangeRows(root: string, { criteria_changes, rules }: PreviewReport): Row[] {
  const heading: Row = {
    key: 'criteria',
    label: t('Rule changes'),
    tooltip: [
      t("The preview shows your edits to the rules. A review of this change uses the base's."),
      approvalNote(),
    ].join('\n'),
    iconPath: icon('diff'),
    isExpanded: criteria_changes.length <= 8,
  };
  const silent = new Map(rules.filter(rule => !rule.fires).map(rule => [rule.key, rule]));
  return group(heading, criteria_changes, ({ change, id, key, file, message }): Row => {
    const row = {
      key: `${change} ${id}`,
      label: message.replace(file, () => posix.basename(file)),
      description: message.includes(file) ? posix.parse(file).dir : file,
      command: opening(root, file),
    };
    const rule = change === 'added' && key !== undefined ? silent.get(key) : undefined;
    if (!rule) return row;
    const label = t('{0} is new, and does not fire.', id);
    return {
      ...row,
      label,
      tooltip: [label, ...rule.reasons].join('\n'),
      command: opening(root, rule),
      isExpanded: true,
      children: () => rule.reasons.map(textRow),
    };
  });
}

/** What is rarely wanted, one click away. */
function detailsRow(root: string, { change, rules, packs }: PreviewReport): Row {
  const children = (): Row[] => [
    ...group(
      { key: 'silent', label: t('Rules that do not fire'), iconPath: icon('circle-slash') },
      rules.filter(rule => !rule.fires),
      rule => ({
        ...ruleRow(root, rule),
        description: rule.reasons.join(' '),
        iconPath: icon('circle-slash', 'disabledForeground'),
      }),
    ),
    ...group({ key: 'packs', label: t('Packs in force'), iconPath: icon('package') }, packs, pack => ({
      key: pack.file,
      label: pack.pack_id,
      description: pack.extends_builtin ? t('{0}, extends the built-in pack', pack.version) : pack.version,
      tooltip: pack.digest,
      iconPath: icon('package'),
      command: opening(root, pack),
    })),
    {
      key: 'digest',
      label: t('Digest'),
      description: change.digest ?? '',
      tooltip: [
        change.digest,
        change.provisional && t('The digest is provisional: a clean filter was not run.'),
      ]
        .filter(Boolean)
        .join('\n'),
      iconPath: icon('key'),
    },
  ];
  return { key: 'details', label: t('Details'), iconPath: icon('ellipsis'), children };
}
