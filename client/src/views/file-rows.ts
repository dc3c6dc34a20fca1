import { posix } from 'node:path';
import * as vscode from 'vscode';
import { type PreviewReport, type ViewableFile, openDiffCommand } from '../../../server/src/protocol';
import { opening } from '../locations';
import type { ViewedFiles } from '../viewed-files';
import { functionRows } from './fired-rows';
import { type Row, group, icon } from './rows';
import { fileCount, riskLook } from './wording';

const { t } = vscode.l10n;

export interface Viewing {
  readonly files: readonly ViewableFile[];
  readonly viewed: ViewedFiles;
  /** The run of these files, once its diff has been opened. */
  readonly run: string | undefined;
}

/** The changed files in the order of the diff, under the change's risk. */
export function fileRows(
  root: string,
  { risk_level, risks, change, code }: PreviewReport,
  { files: saved, viewed, run }: Viewing,
): Row[] {
  const look = riskLook(risk_level);
  const files = new Map(change.files.map(file => [file.path, file]));
  const codeOf = new Map(code.map(each => [each.file, each]));
  const places = new Map(saved.map(({ path, tick }, index) => [path, { tick, index }]));
  const indexOf = (path: string): number => places.get(path)?.index ?? saved.length;
  const ticked = saved.filter(({ tick }) => viewed.has(tick)).length;
  const heading: Row = {
    key: 'risk',
    label: t('Risk: {0}', risk_level),
    description:
      ticked > 0 ? t('{0} of {1} viewed', ticked, change.files.length) : fileCount(change.files.length),
    tooltip: `${look.meaning}\n${risks[0]?.reason ?? ''}`,
    iconPath: icon(look.icon, look.colour),
    isExpanded: change.files.length <= 8,
  };
  const ordered = risks.toSorted((left, right) => indexOf(left.file) - indexOf(right.file));
  return group(heading, ordered, ({ file, level, reason, source, rule }) => {
    // A path that is not among the files is the old name of a renamed one.
    const changed = files.get(file);
    const isGone = !changed || changed.status === 'deleted';
    const tick = places.get(file)?.tick;
    const diff = tick &&
      run && { command: openDiffCommand, title: t('Open'), arguments: [{ root, run, file: changed }] };
    return {
      key: file,
      subject: tick,
      checkboxState: tick === undefined ? undefined : checkbox(file, viewed.has(tick)),
      // The name comes first, since a narrow view cuts the end off a row.
      label: posix.basename(file),
      description: [
        isGone && (changed ? t('deleted') : t('renamed')),
        changed?.unsaved && t('unsaved'),
        codeOf
          .get(file)
          ?.functions.slice(0, 3)
          .map(({ name }) => name)
          .join(', '),
        posix.parse(file).dir,
      ]
        .filter(Boolean)
        .join(' · '),
      tooltip: `${file}\n${level}: ${reason}`,
      accessibilityInformation: { label: `${file}, ${level}` },
      iconPath: icon(riskLook(level).icon, riskLook(level).colour),
      command: diff || (isGone ? undefined : opening(root, file)),
      // Closed at first. VS Code can hand these children to a later heading if both open at once.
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

function checkbox(file: string, isViewed: boolean): Row['checkboxState'] {
  const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
  const label = t('Viewed: {0}', file);
  return { state: isViewed ? Checked : Unchecked, tooltip: label, accessibilityInformation: { label } };
}
