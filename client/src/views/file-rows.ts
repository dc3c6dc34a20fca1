import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { PreviewReport } from '../../../server/src/protocol';
import { opening } from '../locations';
import { functionRows } from './fired-rows';
import { type Row, group, icon } from './rows';
import { fileCount, riskLook } from './wording';

const { t } = vscode.l10n;

/** The changed files, riskiest first, under the change's risk. */
export function fileRows(root: string, { risk_level, risks, change, code }: PreviewReport): Row[] {
  const look = riskLook(risk_level);
  const files = new Map(change.files.map(file => [file.path, file]));
  const codeOf = new Map(code.map(each => [each.file, each]));
  const heading: Row = {
    key: 'risk',
    label: t('Risk: {0}', risk_level),
    description: fileCount(change.files.length),
    tooltip: `${look.meaning}\n${risks[0]?.reason ?? ''}`,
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
        posix.parse(file).dir,
        isGone && (changed ? t('deleted') : t('renamed')),
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: `${file}\n${level}: ${reason}`,
      accessibilityInformation: { label: `${file}, ${level}` },
      iconPath: icon(riskLook(level).icon, riskLook(level).colour),
      command: isGone ? undefined : opening(root, file),
      isExpanded: level === 'Cliff' && change.files.length <= 8,
      children: () => [
        {
          key: 'reason',
          label: reason,
          tooltip: rule === undefined ? reason : `${reason} (${rule})`,
          command: source ? opening(root, source) : undefined,
        },
        ...functionRows(root, change, codeOf.get(file)),
      ],
    };
  });
}
