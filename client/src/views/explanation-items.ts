import * as vscode from 'vscode';
import type { FileRegion, PathExplanation, RuleOnPath, TestReport } from '../../../server/src/protocol';
import { withoutIcons } from './finding-wording';
import { riskLook } from './wording';

const { t } = vscode.l10n;

interface ExplanationItem extends vscode.QuickPickItem {
  readonly source?: FileRegion | null;
}

/** The rows of "Explain Rules for This File". */
export function explanationItems({
  risk,
  rules,
  near_misses,
  classes,
  tests,
  problems,
}: PathExplanation): ExplanationItem[] {
  const ruleItem = (icon: string, { id, name, kind, reason, source }: RuleOnPath): ExplanationItem =>
    item(icon, `${id}  ${name === id ? `(${kind})` : name}`, reason, source);
  const testItem = (icon: string, test: TestReport): ExplanationItem => item(icon, test.id, test.name, test);
  return [
    ...group(
      t('Errors: this list is incomplete'),
      problems.map(found => item('error', found.file, found.message, found)),
    ),
    ...group(t('Risk'), [item(riskLook(risk.level).icon, risk.level, risk.reason, risk.source)]),
    // These are few, and usually what one came to find.
    ...group(
      t('Near misses'),
      near_misses.map(rule => ruleItem('circle-slash', rule)),
    ),
    ...group(
      t('Rules that fire'),
      rules.map(rule => ruleItem('check', rule)),
    ),
    ...group(
      t('Change classes'),
      classes.map(({ id, reason, source }) => item('tag', id, reason, source)),
    ),
    ...group(
      t('Tests'),
      tests.selected.map(test => testItem('beaker', test)),
    ),
    ...group(
      t('Required but dropped'),
      tests.dropped_min_required.map(test => testItem('warning', test)),
    ),
  ];
}

function item(icon: string, label: string, description: string, source: FileRegion | null): ExplanationItem {
  return {
    iconPath: new vscode.ThemeIcon(icon),
    label: withoutIcons(label),
    description: withoutIcons(description),
    source,
  };
}

function group(label: string, items: readonly ExplanationItem[]): ExplanationItem[] {
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}
