import { setTimeout } from 'node:timers/promises';
import { type CodeLens, type Command, LSPErrorCodes, ResponseError } from 'vscode-languageserver/node';
import type { RuleBacktest } from '../../app/criteria/rule-backtest';
import { touches } from '../../core/base/span';
import { count } from '../../core/base/wording';
import { itemsOf, propertyOf } from '../../core/documents/tree';
import type { Rule } from '../../core/model/rule';
import { abortSignalOf, failureOf } from '../failures';
import type { Context } from '../feature';
import { type BacktestParams, backtestCommand } from '../messages/insight';
import type { OpenCriteria, OpenFile } from '../open-criteria';
import { rangeOf } from '../positions';

const patienceMs = 1000;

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

/** "Would have fired on 7 of the last 100 commits". A slow count gives what it has, and calls `refresh` when it ends. */
export function resolveBacktestLenses(
  { connection, logError }: Context,
  open: OpenCriteria,
  refresh: () => void,
): void {
  const counting = new Map<string, AbortController>();

  async function commandOf({ uri, index }: LensData, cancelled: AbortSignal): Promise<Command> {
    const own = new AbortController();
    counting
      .get(`${index} ${uri}`)
      ?.abort(new ResponseError(LSPErrorCodes.ContentModified, 'A later request took its place.'));
    counting.set(`${index} ${uri}`, own);
    cancelled.addEventListener('abort', () => own.abort(cancelled.reason));
    cancelled.throwIfAborted();

    const edited = await open.at(uri);
    const rule = edited && ruleAt(edited, index);
    if (rule?.activation.kind !== 'paths' || !edited)
      return inert('No backtest, since these triggers are not in force');
    const { backtestRule } = await import('../../app/criteria/rule-backtest');
    const { workspace, root } = edited.project;
    let soFar: RuleBacktest | undefined;
    const whole = backtestRule(workspace, rule, own.signal, progress => (soFar = progress));
    try {
      const result = await Promise.race([whole, setTimeout(patienceMs, undefined, { ref: false })]);
      if (!result) {
        whole.then(refresh, (error: unknown) => own.signal.aborted || logError(error));
        return inert(soFar ? `${titleOf(soFar)}, and still counting…` : 'Replaying commits…');
      }
      const { commits } = result;
      if (commits === 0) return inert('No backtest, since there is no commit to replay');
      return {
        title: titleOf(result),
        command: backtestCommand,
        arguments: [{ root, commits } satisfies BacktestParams],
      };
    } catch (error) {
      own.signal.throwIfAborted();
      return inert(`Could not backtest. ${failureOf(error).message}`);
    }
  }

  connection.onCodeLensResolve(async (lens, token) =>
    lens.data === undefined
      ? lens
      : { ...lens, command: await commandOf(lens.data as LensData, abortSignalOf(token)) },
  );
}

function ruleAt({ file, criteria }: OpenFile, index: number): Rule | undefined {
  const entry = itemsOf(file.syntax?.root, 'perspectives')[index];
  return (
    entry && criteria.rules.find(rule => rule.file === file.path && touches(entry.span, rule.span.start))
  );
}

const inert = (title: string): Command => ({ title, command: '' });
const titleOf = ({ fired, commits }: RuleBacktest): string =>
  `Would have fired on ${fired} of the last ${count(commits, 'commit')}`;
