import { Refusal } from '../base/refusal';
import type { Span } from '../base/span';
import { discoverCriteria } from '../criteria/discovery';
import { hasErrors } from '../documents/problems';
import { formatOf } from '../formats/criteria-formats';
import { treeProblems } from '../formats/tree-checks';
import { splitGlobList } from '../globs/glob-lint';
import { PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile, FileKind, Source } from '../model/criteria';
import type { SuggestedTrigger } from './suggest-triggers';

export type Answers = Readonly<Record<string, string | undefined>>;

export interface Question {
  /** Where its answer goes in `Answers`. */
  readonly key: string;
  readonly prompt: string;
  readonly example?: string;
  /** Without these, the answer is free text. */
  readonly choices?: readonly { readonly value: string; readonly label: string; readonly detail?: string }[];
  /** What is wrong with the answer that was given. */
  readonly complaint?: string;
}

interface Draft {
  readonly file: CriteriaFile;
  /** The file that it replaces. Without one, it is new. */
  readonly original?: CriteriaFile;
  /** The text that its author should write next. */
  readonly selection: Span;
}

/** Code in the editor that a rule starts from. */
export interface SelectedCode {
  readonly path: string;
  readonly triggers: readonly SuggestedTrigger[];
}

/** Gives the next question or, once every answer is sound, the result. */
export type Interview = (
  answers: Answers,
  criteria: Criteria,
  tree: PathIndex,
  from?: SelectedCode,
) => Question | Draft;

export const globsQuestion: Question = {
  key: 'globs',
  prompt: 'Which files fire it? Separate globs with commas.',
  example: 'src/billing/**, db/*.sql',
};

export function globsOf(answer: string | undefined): string[] {
  return splitGlobList(answer ?? '').map(({ text }) => text);
}

export function readDraft(kind: FileKind, source: Source): CriteriaFile {
  const reading = formatOf(kind).read(source, {});
  return { ...reading, ...source, kind, loads: !hasErrors(reading.problems) };
}

/** The first mistake that `check` would find in `within`. A glob may well be for files that are still to come. */
export function mistakeIn(
  file: CriteriaFile,
  within: Span,
  criteria: Criteria,
  tree: PathIndex,
): string | undefined {
  return [...file.problems, ...treeProblems(file, criteria, tree)].find(
    ({ severity, span }) => severity !== 'info' && within.start <= span.start && span.end <= within.end,
  )?.message;
}

export function requireDiscovered(path: string, { config }: Criteria, tree: PathIndex): void {
  if (discoverCriteria(new PathIndex([path]), [...tree.paths, path], config).has(path)) return;
  throw new Refusal(
    'not_discovered',
    `The config keeps Sluice from reading ${path}. Change its "locations" or "exclude", or write the file where they point.`,
  );
}
