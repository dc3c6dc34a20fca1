import pLimit from 'p-limit';
import type { CodeLens, Command } from 'vscode-languageserver/node';
import { count } from '../../core/base/wording';
import { itemsOf, propertyOf } from '../../core/documents/tree';
import { abortSignalOf, failureOf } from '../failures';
import type { Context } from '../feature';
import { type BacktestParams, backtestCommand } from '../messages/insight';
import type { OpenCriteria, OpenFile } from '../open-criteria';
import { rangeOf } from '../positions';

interface LensData {
  readonly uri: string;
  /** The perspective's place in its pack. */
  readonly index: number;
}

/** One above each perspective's triggers. It has no title until it scrolls into view, and the editor resolves it. */
export function backtestLenses({ file, lines }: OpenFile, uri: string): CodeLens[] {
  if (file.kind !== 'perspective_pack') return [];
  return itemsOf(file.syntax?.root, 'perspectives').flatMap((entry, index) => {
    const triggers = propertyOf(entry, 'trigger_lines') ?? propertyOf(entry, 'trigger_paths');
    return triggers
      ? { range: rangeOf(lines, triggers.key.span), data: { uri, index } satisfies LensData }
      : [];
  });
}

/** "Would have fired on 7 of the last 100 commits". */
export function resolveBacktestLenses({ connection }: Context, open: OpenCriteria): void {
  const inTurn = pLimit(1);

  async function commandOf({ uri, index }: LensData, signal: AbortSignal): Promise<Command> {
    signal.throwIfAborted();
    const edited = await open.at(uri);
    const { start = 0, end = 0 } = itemsOf(edited?.file.syntax?.root, 'perspectives')[index]?.span ?? {};
    const rule = edited?.criteria.rules.find(
      ({ file, span }) => file === edited.file.path && start <= span.start && span.end <= end,
    );
    if (!edited || rule?.activation.kind !== 'paths')
      return { title: 'No backtest, since these triggers are not in force', command: '' };
    const { backtestRule } = await import('../../app/criteria/rule-backtest');
    const { workspace, root } = edited.project;
    try {
      const { fired, commits } = await backtestRule(workspace, rule, signal);
      if (commits === 0) return { title: 'No backtest, since there is no commit to replay', command: '' };
      return {
        title: `Would have fired on ${fired} of the last ${count(commits, 'commit')}`,
        command: backtestCommand,
        arguments: [{ root, commits } satisfies BacktestParams],
      };
    } catch (error) {
      signal.throwIfAborted();
      return { title: `Could not backtest. ${failureOf(error).message}`, command: '' };
    }
  }

  connection.onCodeLensResolve(async (lens, token) =>
    lens.data === undefined
      ? lens
      : { ...lens, command: await inTurn(commandOf, lens.data as LensData, abortSignalOf(token)) },
  );
}
