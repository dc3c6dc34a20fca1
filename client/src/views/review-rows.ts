import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { PreviewReport, RuleReport, TestReport } from '../../../server/src/protocol';
import { opening } from '../locations';
import { firedRows, functionRows, ruleRow } from './fired-rows';
import { type Related, relatedRows, withRelated } from './related-rows';
import { type Row, errorIcon, group, icon, warningIcon } from './rows';
import { fileCount, riskLook } from './wording';

const { t } = vscode.l10n;
const folderOf = (file: string): string => posix.parse(file).dir;
const isBuiltin = ({ file }: RuleReport): boolean => file.startsWith('builtin:');

export function previewRows(root: string, preview: PreviewReport, related: Related): Row[] {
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
    ...riskRows(root, preview),
    ...criteriaChangeRows(root, preview),
    ...hidden,
    ...group(
      {
        key: 'fired',
        label: t('Rules that fire'),
        description: t('{0} of {1}', fired.length, rules.length),
        iconPath: icon('checklist'),
        isExpanded: true,
      },
      firedRows(root, change, fired),
      row => row,
    ),
    ...group(
      { key: 'silent', label: t('Rules that do not fire'), iconPath: icon('circle-slash') },
      rules.filter(rule => !rule.fires),
      rule => ({
        ...ruleRow(root, rule),
        description: rule.reasons.join(' '),
        iconPath: icon('circle-slash', 'disabledForeground'),
      }),
    ),
    ...testRows(root, preview, related),
    ...group(
      { key: 'packs', label: t('Packs in force'), iconPath: icon('package') },
      preview.packs,
      pack => ({
        key: pack.file,
        label: pack.pack_id,
        description: pack.extends_builtin ? t('{0}, extends the built-in pack', pack.version) : pack.version,
        tooltip: pack.digest,
        iconPath: icon('package'),
        command: opening(root, pack),
      }),
    ),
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
        description: folderOf(file),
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

function riskRows(root: string, { risk_level, risks, change, code }: PreviewReport): Row[] {
  const look = riskLook(risk_level);
  const files = new Map(change.files.map(file => [file.path, file]));
  const codeOf = new Map(code.map(each => [each.file, each]));
  const heading: Row = {
    key: 'risk',
    label: t('Risk: {0}', risk_level),
    description: `${fileCount(change.files.length)} · ${look.meaning}`,
    tooltip: [
      risks[0]?.reason,
      change.digest,
      change.provisional && t('The digest is provisional: a clean filter was not run.'),
    ]
      .filter(Boolean)
      .join('\n'),
    iconPath: icon(look.icon, look.colour),
    isExpanded: change.files.length <= 8,
  };
  return group(heading, risks, ({ file, level, reason, source, rule }) => {
    // A path that is not among the files is the old name of a renamed one.
    const changed = files.get(file);
    const isGone = !changed || changed.status === 'deleted';
    return {
      key: file,
      // The name comes first, since a narrow view cuts the end off a row.
      label: posix.basename(file),
      description: [
        changed?.unsaved && t('unsaved'),
        codeOf
          .get(file)
          ?.functions.slice(0, 3)
          .map(({ name }) => name)
          .join(', '),
        folderOf(file),
        level,
        isGone && (changed ? t('deleted') : t('renamed')),
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: `${file}\n${level}: ${reason}`,
      iconPath: icon(riskLook(level).icon, riskLook(level).colour),
      command: isGone ? undefined : opening(root, file),
      isExpanded: level === 'Cliff' && heading.isExpanded,
      children: () => [
        {
          key: 'reason',
          label: reason,
          description: rule,
          command: source ? opening(root, source) : undefined,
        },
        ...functionRows(root, change, codeOf.get(file)),
      ],
    };
  });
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

function testRows(root: string, { tests }: PreviewReport, related: Related): Row[] {
  const why = ({ basis, change_class }: TestReport): string =>
    ({
      required: t('required by {0}', change_class ?? ''),
      recommended: t('recommended by {0}', change_class ?? ''),
      fallback: t('fallback'),
    })[basis];
  const row = (test: TestReport): Row => ({
    key: `${test.pack_id} ${test.id}`,
    label: `${test.id} ${test.name}`,
    description: `${test.evidence_level} · ${why(test)}`,
    tooltip: [
      `${test.evidence_level} · ${why(test)}`,
      test.proves && t('Proves: {0}', test.proves),
      test.does_not_prove && t('Does not prove: {0}', test.does_not_prove),
    ]
      .filter(Boolean)
      .join('\n'),
    iconPath: icon('beaker'),
    command: opening(root, test),
  });
  const dropped: Row = {
    key: 'dropped',
    label: t('Required but dropped'),
    iconPath: warningIcon,
    tooltip: t('These did not fit under the pack\'s "max". What they would show stays unproven.'),
    isExpanded: true,
  };
  return [
    ...group(
      { key: 'tests', label: t('Tests'), iconPath: icon('beaker'), isExpanded: true },
      tests.selected,
      test => withRelated(root, row(test), test.id, related),
    ),
    ...relatedRows(
      root,
      tests.selected.map(({ id }) => id),
      related,
    ),
    ...group(dropped, tests.dropped_min_required, test => ({ ...row(test), iconPath: icon('beaker-stop') })),
    ...tests.shortfalls.map(({ pack_id, min, missing }) => ({
      key: `shortfall ${pack_id}`,
      label: t('{0} is {1} short of its minimum of {2} tests', pack_id, missing, min),
      iconPath: warningIcon,
    })),
  ];
}
