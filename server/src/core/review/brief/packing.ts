import type { ChangedFile } from '../../model/change';
import { type ListedLine, type Listing, firedBy, hunkText } from './listing';
import { placeLength } from './part-id';
import { weightOf } from './size';

interface RuleText {
  readonly key: string;
  readonly text: string;
}

export interface ListedFile extends Listing {
  readonly file: ChangedFile;
  readonly rules: readonly RuleText[];
  /** How many of its lines to pass over, since an interrupted review has covered them. */
  readonly from: number;
}

/** In weights. A template may use a placeholder more than once, and each use takes room. */
export interface Room {
  readonly free: number;
  readonly ruleUses: number;
  readonly diffUses: number;
}

export interface Load {
  /** Which of each file's lines it holds, with an exclusive end. */
  readonly files: Map<ListedFile, { readonly start: number; readonly end: number }>;
  readonly rules: Set<RuleText>;
  diff: string;
  weight: number;
}

/** A part leaves this much of its diff's size for the code outside the diff. */
export const outsideShare = 0.12;

const hunkHeaderWeight = '@@ -99999999,99999999 +99999999,99999999 @@\n'.length;

const rulesWeight = (rules: readonly RuleText[], room: Room): number =>
  room.ruleUses * weightOf(rules.map(({ text }) => text).join(''));

/** The most that a part can hold of one file's lines, beside its rules and headers. */
export function roomForLines({ rules, header, hunks }: ListedFile, room: Room): number {
  const headers = weightOf(header + firedBy(hunks.flat())) + hunkHeaderWeight + placeLength;
  return (room.free - rulesWeight(rules, room)) / room.diffUses - headers;
}

/** Fills parts in order. Every line must fit in its file's `roomForLines`. */
export function pack(files: readonly ListedFile[], room: Room): Load[] {
  const loads: Load[] = [];
  for (const file of files) {
    let end = file.from;
    for (const { text: piece, length } of piecesOf(file, roomForLines(file, room))) {
      const textFor = (load: Load): string => (load.files.has(file) ? piece : file.header + piece);
      const weightWith = (load: Load): number => {
        const newRules = file.rules.filter(rule => !load.rules.has(rule));
        const place = load.files.has(file) ? 0 : placeLength;
        return load.weight + place + rulesWeight(newRules, room) + room.diffUses * weightOf(textFor(load));
      };
      let load = loads.at(-1);
      if (!load || weightWith(load) > room.free / (1 + outsideShare)) {
        load = { files: new Map(), rules: new Set(), diff: '', weight: 0 };
        loads.push(load);
      }
      load.weight = weightWith(load);
      load.diff += textFor(load);
      load.files.set(file, { start: load.files.get(file)?.start ?? end, end: (end += length) });
      for (const rule of file.rules) load.rules.add(rule);
    }
  }
  return loads;
}

/** The whole file if it fits in a part, else its hunks, and of a hunk that does not fit, runs of lines. */
function piecesOf(file: ListedFile, limit: number): { text: string; length: number }[] {
  let passed = 0;
  const hunks = file.hunks
    .map(hunk => hunk.filter(() => passed++ >= file.from))
    .filter(hunk => hunk.length > 0);
  const whole = hunks.map(hunkText).join('');
  if (weightOf(whole) <= limit) return [{ text: whole, length: hunks.flat().length }];
  return hunks.flatMap(hunk => runsOf(hunk, limit)).map(run => ({ text: hunkText(run), length: run.length }));
}

function runsOf(hunk: readonly ListedLine[], limit: number): ListedLine[][] {
  const runs: ListedLine[][] = [];
  let weight = Infinity;
  for (const line of hunk) {
    weight += weightOf(line.text);
    if (weight > limit) {
      runs.push([]);
      weight = weightOf(line.text);
    }
    runs.at(-1)?.push(line);
  }
  return runs;
}
