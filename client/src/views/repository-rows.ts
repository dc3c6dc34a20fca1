import * as vscode from 'vscode';
import type { Failure, GateReport, Outcome, RepositoryParams } from '../../../server/src/protocol';
import { type Row, errorIcon, group, icon } from './rows';

/** One repository's rows stand alone. Several each get a heading. */
export function byRepository<S extends RepositoryParams & { readonly name: string }>(
  states: readonly S[],
  rowsOf: (state: S) => readonly Row[],
  describe: (state: S) => string,
): readonly Row[] {
  const [only, second] = states;
  if (only && !second) return rowsOf(only).map(row => ({ ...row, root: only.root }));
  return states.map(state => ({
    key: state.root,
    root: state.root,
    label: state.name,
    description: describe(state),
    contextValue: 'repository',
    iconPath: icon('repo'),
    isExpanded: true,
    children: () => rowsOf(state),
  }));
}

export function outcomeRows<T>(outcome: Outcome<T>, rowsOf: (value: T) => readonly Row[]): readonly Row[] {
  return outcome.kind === 'ready' ? rowsOf(outcome.value) : [failureRow(outcome)];
}

export function failureRow({ code, message }: Failure): Row {
  return {
    key: code,
    label: vscode.l10n.t('Could not check'),
    tooltip: message,
    iconPath: errorIcon,
    isExpanded: true,
    children: () => sentenceRows(message),
  };
}

/** A row is one line, so each sentence gets its own. */
export function sentenceRows(text: string): Row[] {
  return text.split(/(?<=\.) |(?<=。)(?!$)|\n/).map(textRow);
}

export function textRow(text: string): Row {
  return { key: text, label: text.replace(/\s+/g, ' '), tooltip: text };
}

type Unproven = Pick<GateReport, 'unproven_scope' | 'test_advice' | 'not_proved'>;

/** What was not proved, without the advice on what to test. */
export function gapsOf({ unproven_scope, test_advice, not_proved }: Unproven): readonly string[] {
  return not_proved ?? unproven_scope.filter(sentence => !test_advice.unproven_scope.includes(sentence));
}

export function unprovenRows(unproven: Unproven): Row[] {
  const gaps = gapsOf(unproven);
  return group(
    {
      key: 'unproven',
      label: vscode.l10n.t('Not proved'),
      description: String(gaps.length),
      iconPath: icon('question'),
    },
    gapRows(gaps),
    row => row,
  );
}

/** Most gaps read "who says so: what". A narrow view would cut the point off, so it goes on a row below. */
function gapRows(gaps: readonly string[]): Row[] {
  const parts = gaps.map(gap => {
    const [, lead, point = gap] = /^(.+?:) (.+)$/s.exec(gap) ?? [];
    return { gap, lead, point };
  });
  return parts.flatMap(({ gap, lead, point }, index) => {
    if (lead === undefined) return textRow(gap);
    const below = { ...textRow(point), tooltip: gap, iconPath: icon('indent') };
    return lead === parts[index - 1]?.lead ? below : [textRow(lead), below];
  });
}

/** Keeps a view's welcome text from saying that there is nothing, before the server has looked. */
export function loadingRow(): Row {
  return { key: 'reading', label: vscode.l10n.t('Reading the change…'), iconPath: icon('loading~spin') };
}
