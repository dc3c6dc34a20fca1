import { remember } from '../base/collections';
import { Lines, type Region, indentOf, splitLines } from '../base/lines';
import { type TextEdit, lineEndOf } from '../base/span';
import type { Anchor, SuggestedEdit, SuggestedFix } from '../model/finding';
import { followLines } from './follow-lines';
import { Outline, shortHash } from './outline';

type Placement = { readonly kind: 'placed'; readonly region: Region } | { readonly kind: 'outdated' };

export type LineSpan = Pick<Region, 'line' | 'end_line'>;

/** How far from changed text a line that survived still says where that text was. */
const reach = 100;

export interface Placer {
  readonly place: (anchor: Anchor) => Placement;
  /** Where changed text stood, going by the lines around it. It is an estimate, so nothing is decided by it. */
  readonly lastKnown: (anchor: Anchor) => LineSpan;
  /** The edits for the current text, or nothing if a line that they touch has changed at all. */
  readonly editsOf: (fix: SuggestedFix) => TextEdit[] | undefined;
}

/** Where lines are now, by their indexes as reviewed. */
interface Follower {
  readonly lineAt: (index: number) => number | undefined;
  /** The start of the lines from `first` to before `end`. */
  readonly startOf: (first: number, end: number) => number | undefined;
}

function followerFor(outline: string, texts: readonly string[]): Follower {
  const after = Outline.of(texts);
  return after.serialize() === outline ? unmoved : movedFrom(Outline.parse(outline), after);
}

const unmoved: Follower = { lineAt: index => index, startOf: first => first };

function movedFrom(before: Outline, after: Outline): Follower {
  const followed = followLines(before, after);
  const starts = new Map<string, number | undefined>();
  const startOf: Follower['startOf'] = (first, end) =>
    remember(starts, `${first}-${end}`, () => {
      const block = before.hashes.slice(first, end);
      const start = followed.get(first);
      if (start !== undefined && block.every((_, step) => followed.get(first + step) === start + step))
        return start;
      // A block can be unique although none of its lines is.
      return block.length > 0 && before.findOnly(block) === first ? after.findOnly(block) : undefined;
    });
  return { lineAt: index => followed.get(index), startOf };
}

/** Compares a file as reviewed with its current text once, for all the anchors that share the outline. */
export function placerFor(outline: string, currentText: string): Placer {
  const texts = splitLines(currentText);
  const lines = new Lines(currentText);
  const lineEnd = lineEndOf(currentText);
  const { lineAt, startOf } = followerFor(outline, texts);

  const columnAt = (index: number, offset: number): number => {
    const text = texts[index] ?? '';
    return Math.min(Math.max(indentOf(text) + offset, 0), text.length) + 1;
  };

  const place = ({ line, offset, end_line, end_offset, exact }: Anchor): Placement => {
    const first = startOf(line - 1, end_line);
    if (first === undefined) return { kind: 'outdated' };
    const last = first + end_line - line;
    if (exact !== undefined && exact !== shortHash(texts.slice(first, last + 1).join('\n')))
      return { kind: 'outdated' };
    const region = {
      line: first + 1,
      column: columnAt(first, offset),
      end_line: last + 1,
      end_column: columnAt(last, end_offset),
    };
    return { kind: 'placed', region };
  };

  /** The first line from `index` on that survived: how far it has shifted, and its index now. */
  const survivor = (index: number, step: 1 | -1): { shift: number; now: number } | undefined => {
    for (let was = index; Math.abs(was - index) < reach; was += step) {
      const now = lineAt(was);
      if (now !== undefined) return { shift: now - was, now };
    }
    return undefined;
  };

  const lastKnown = ({ line, end_line }: Anchor): LineSpan => {
    const [above, below] = [survivor(line - 2, -1), survivor(end_line, 1)];
    const shift = (above ?? below)?.shift ?? 0;
    const limit = below && below.now > (above?.now ?? -1) ? below.now : texts.length;
    const today = (was: number): number => Math.max(Math.min(was + shift, limit), 1);
    return { line: today(line), end_line: today(end_line) };
  };

  const editOf = ({ anchor, through_line_end, text }: SuggestedEdit): TextEdit | undefined => {
    const placement = place(anchor);
    if (placement.kind === 'outdated') return undefined;
    const { start, end } = lines.spanOf(placement.region);
    const nextLine = lines.spanOfLine(placement.region.end_line + 1).start;
    return { span: { start, end: through_line_end ? nextLine : end }, text: text.replaceAll('\n', lineEnd) };
  };

  return {
    place,
    lastKnown,
    editsOf: fix => {
      const edits = fix.edits.map(editOf);
      return edits.every(edit => edit !== undefined) ? edits : undefined;
    },
  };
}
