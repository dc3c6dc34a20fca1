import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { RelatedTest, RelatedTestsState } from '../../../server/src/protocol';
import { opening } from '../locations';
import { type Row, group, icon, warningIcon } from './rows';
import { fileCount } from './wording';

const { t } = vscode.l10n;

/** Absent until the server's first word. */
export type Related = RelatedTestsState['tests'] | undefined;

function fileRow(root: string, file: string): Row {
  return {
    key: file,
    label: posix.basename(file),
    description: posix.parse(file).dir,
    tooltip: file,
    iconPath: vscode.ThemeIcon.File,
    resourceUri: vscode.Uri.joinPath(vscode.Uri.parse(root), file),
    command: opening(root, file),
  };
}

function testRow(root: string, { file, via, cause }: RelatedTest): Row {
  const chain = via.map(path => posix.basename(path)).join(' → ');
  const everyTest = t('{0} can affect every test', chain);
  return {
    ...fileRow(root, file),
    description: { test: t('changed'), code: `→ ${chain}`, lockfile: everyTest, config: everyTest }[cause],
    tooltip: [...new Set([file, ...via])].join('\n→ '),
  };
}

/** A pattern's row, with the tests that its command would run. */
export function withRelated(root: string, row: Row, patternId: string, related: Related): Row {
  if (related?.kind !== 'ready') return row;
  const command = related.value.commands.find(({ pattern_id }) => pattern_id === patternId);
  if (!command) return row;
  const files = new Set(command.files);
  const heading: Row = {
    ...row,
    // VS Code keeps a row folded if it first showed with no children.
    key: `${row.key} related`,
    root,
    description: fileCount(files.size),
    contextValue: 'relatedTests',
    subject: command.key,
    isExpanded: files.size <= 8,
  };
  const tests = related.value.related.filter(({ file }) => files.has(file));
  const [served] = group(heading, tests, test => testRow(root, test));
  return served ?? { ...row, description: t('no related tests') };
}

/** What sits under none of the patterns that are shown. */
export function relatedRows(root: string, patternIds: readonly string[], related: Related): Row[] {
  if (!related)
    return [{ key: 'looking', label: t('Looking for related tests…'), iconPath: icon('loading~spin') }];
  if (related.kind !== 'ready') {
    const { message } = related;
    return [
      {
        key: 'unchecked',
        label: t('Related tests'),
        description: message,
        tooltip: message,
        iconPath: warningIcon,
      },
    ];
  }
  const { commands, unreached, unresolved } = related.value;
  const served = new Set(
    commands.filter(({ pattern_id }) => patternIds.includes(pattern_id ?? '')).flatMap(({ files }) => files),
  );
  const rest = related.value.related.filter(({ file }) => !served.has(file));
  const canRun = commands.some(({ files }) => files.some(file => !served.has(file)));
  return [
    ...group(
      {
        key: 'related',
        root,
        label: t('Related tests'),
        iconPath: icon('references'),
        isExpanded: rest.length <= 8,
        ...(canRun
          ? { contextValue: 'relatedTests' }
          : {
              tooltip: t(
                'To run these, give a selected pattern a command with {tests}, and commit it to the base.',
              ),
            }),
      },
      rest,
      test => testRow(root, test),
    ),
    ...group(
      {
        key: 'unreached',
        label: t('No test reaches'),
        iconPath: warningIcon,
        isExpanded: unreached.length <= 8,
      },
      unreached,
      ({ file, note }) => ({ ...fileRow(root, file), ...(note !== undefined && { description: note }) }),
    ),
    ...group(
      {
        key: 'unresolved',
        label: t('Imports that were not followed'),
        tooltip: t('Each may hide a related test.'),
        iconPath: icon('question'),
      },
      unresolved,
      each => ({ ...fileRow(root, each.file), description: each.import ?? t('computed, or not readable') }),
    ),
  ];
}
