import * as vscode from 'vscode';
import type { PreviewReport, TestReport } from '../../../server/src/protocol';
import { opening } from '../locations';
import { type Related, relatedRows, withRelated } from './related-rows';
import { type Row, group, icon, warningIcon } from './rows';

const { t } = vscode.l10n;

function patternRow(root: string, test: TestReport): Row {
  const why = {
    required: t('required by {0}', test.change_class ?? ''),
    recommended: t('recommended by {0}', test.change_class ?? ''),
    fallback: t('fallback'),
  }[test.basis];
  return {
    key: `${test.pack_id} ${test.id}`,
    label: test.name,
    tooltip: [
      `${test.id} ${test.name}`,
      `${test.evidence_level} · ${why}`,
      test.proves && t('Proves: {0}', test.proves),
      test.does_not_prove && t('Does not prove: {0}', test.does_not_prove),
    ]
      .filter(Boolean)
      .join('\n'),
    iconPath: icon('beaker'),
    command: opening(root, test),
  };
}

/** What will run, and then the patterns that have no command and so are only advice. */
export function testRows(root: string, { tests }: PreviewReport, related: Related): Row[] {
  const runnable = tests.selected.filter(test => test.has_command);
  const advice = [
    ...tests.selected.filter(test => !test.has_command).map(test => patternRow(root, test)),
    ...tests.dropped_min_required.map(test => ({
      ...patternRow(root, test),
      label: t('Left out: {0}', test.name),
      description: t('required, but over the limit'),
      iconPath: icon('beaker-stop'),
    })),
  ];
  return [
    ...group(
      { key: 'tests', label: t('Tests'), iconPath: icon('beaker'), isExpanded: true },
      runnable,
      test => withRelated(root, patternRow(root, test), test.id, related),
    ),
    ...relatedRows(
      root,
      runnable.map(({ id }) => id),
      related,
    ),
    ...group({ key: 'advice', label: t('What to test'), iconPath: icon('lightbulb') }, advice, row => row),
    ...tests.shortfalls.map(({ pack_id, min, missing }) => ({
      key: `shortfall ${pack_id}`,
      label: t('Too few tests'),
      description: t('{0} is {1} short of its minimum of {2} tests', pack_id, missing, min),
      iconPath: warningIcon,
    })),
  ];
}
