import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { GateReport, PreviewReport, RuleReport } from '../../../server/src/protocol';
import { opening } from '../locations';
import { type Viewing, fileRows } from './file-rows';
import { firedRows, ruleRow } from './fired-rows';
import { gateRows } from './reason-rows';
import type { Related } from './related-rows';
import { unprovenRows } from './repository-rows';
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
  const { change, rules } = preview;
  // A team's own rules say more about a change than the built-in ones, so they come first.
  const fired = rules
    .filter(rule => rule.fires)
    .sort((left, right) => Number(isBuiltin(left)) - Number(isBuiltin(right)));
  const hidden = group(
    { key: 'hidden', label: t('Not seen by git'), iconPath: warningIcon },
    change.hidden,
    ({ path, reason }) => ({
      key: path,
      label: path,
      description: reason,
      tooltip: reason,
    }),
  );
  if (change.files.length === 0)
    return [...errorRows(root, preview), ...hidden, ...criteriaChangeRows(root, preview)];

  return [
    ...errorRows(root, preview),
    ...(gate ? gateRows(gate) : []),
    ...fileRows(root, preview, viewing),
    ...criteriaChangeRows(root, preview),
    ...hidden,
    ...group(
      {
        key: 'fired',
        label: t('Rules that fire'),
        description: String(fired.length),
        iconPath: icon('checklist'),
        isExpanded: true,
      },
      firedRows(root, change, fired),
      row => row,
    ),
    ...testRows(root, preview, related),
    ...(gate ? unprovenRows(gate) : []),
    detailsRow(root, preview),
  ];
}

function errorRows(root: string, { problems, unloaded }: PreviewReport): Row[] {
  const errors = problems.filter(({ severity, file }) => severity === 'error' || unloaded.includes(file));
  const label =
    unloaded.length > 0
      ? t('Incomplete: {0} did not load', fileCount(unloaded.length))
      : t('Errors in the criteria');
  // The config can turn a problem off, and its file must still be named.
  const files = [...new Set([...unloaded, ...errors.map(({ file }) => file)])];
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
          own.map(problem => ({
            key: problem.code,
            label: problem.message,
            description: t('line {0}', problem.line),
            command: opening(root, problem),
          })),
      };
    },
  );
}

function criteriaChangeRows(root: string, { criteria_changes }: PreviewReport): Row[] {
  const heading: Row = {
    key: 'criteria',
    label: t('Criteria changes'),
    tooltip: t("The preview shows your edits to the criteria. A review of this change uses the base's."),
    iconPath: icon('diff'),
    isExpanded: criteria_changes.length <= 8,
  };
  return group(heading, criteria_changes, ({ change, id, file, message }) => ({
    key: `${change} ${id}`,
    label: message,
    description: file,
    command: opening(root, file),
  }));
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
