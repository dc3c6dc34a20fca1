import { indentOf } from '../../core/base/lines';
import { isRefutation } from '../../core/findings/blocker-checks';
import { passageAt } from '../../core/findings/passages';
import type { Passage, Quote } from '../../core/model/blocker-check';
import type { CheckAnswer, ClaimedQuote } from '../../core/review/blocker-check/answer';
import { type FoundQuote, faultOfGrounds, findQuote } from '../../core/review/blocker-check/grounds';
import { sourceFileOf } from '../findings/standing-checks';
import { addedLines } from '../runs/changed-texts';
import { lookupsOf } from '../workspace/lookups';
import type { ReviewTarget } from '../workspace/review-target';

export interface Grounds {
  readonly quotes: readonly Quote[];
  readonly passages: readonly Passage[];
  /** Why they do not carry the refutation that they came with. */
  readonly fault: string | undefined;
}

const linesShown = 12;

/** Looks for an answer's quotes in the change's own bytes. What is kept is the file's text, and never the model's. */
export async function groundsOf(
  target: ReviewTarget,
  flaggedPath: string,
  { verdict, quotes }: CheckAnswer,
): Promise<Grounds> {
  const sought = await Promise.all(quotes.map(quote => seek(target, flaggedPath, quote)));
  const found = sought.filter(quote => quote !== undefined);
  const ownPaths = new Set([flaggedPath, ...target.changed.paths]);
  return {
    quotes: await Promise.all(found.map(quote => shown(target, quote))),
    passages: found.map(({ file, side, line, endLine }) => passageAt(file, side, line, endLine)),
    fault: isRefutation(verdict) ? faultOfGrounds(verdict, sought, ownPaths) : undefined,
  };
}

async function seek(
  target: ReviewTarget,
  flaggedPath: string,
  quote: ClaimedQuote,
): Promise<FoundQuote | undefined> {
  const isOld = quote.side === 'old';
  const renamed = isOld ? target.change.files.find(({ path }) => path === quote.path)?.old_path : undefined;
  const path = renamed ?? quote.path;
  const file = await sourceFileOf(target, path, quote.side);
  const added = isOld ? [] : ((await addedLines(target, new Set([path]))).get(path)?.hunks ?? []);
  return file && findQuote(quote, { file, added, isFlagged: path === flaggedPath });
}

async function shown(
  target: ReviewTarget,
  { file: { path }, side, line, endLine }: FoundQuote,
): Promise<Quote> {
  const end_line = Math.min(endLine, line + linesShown - 1);
  const { excerpts } = await lookupsOf(target).answer({ kind: 'lines', path, side, line, end_line });
  const lines = excerpts.flatMap(excerpt => excerpt.lines);
  const indent = Math.min(...lines.filter(text => text.trim() !== '').map(indentOf));
  const text = lines.map(each => each.slice(indent)).join('\n') + (end_line < endLine ? '\n…' : '');
  return { file: path, side, line, end_line: endLine, text };
}
