import { lazy } from '../base/collections';
import { limits } from '../base/limits';
import type { FileEdit } from '../code/edit';
import type { Edits, PathEdit } from '../code/edits';
import { isTestPath, languageOf } from '../code/languages';
import { type Match, PathIndex } from '../globs/path-index';
import type { Cause } from '../model/cause';
import type { Criteria } from '../model/criteria';
import type { ContentTriggers, PathSet, TriggerChange } from '../model/rule';
import { lineCause, notParsed } from './causes';

const knownWithoutSymbols: readonly TriggerChange[] = ['new_dependency', 'code_without_test'];
const unread = (doubt: string): Cause => ({ kind: 'unread', doubt });

/** The perspectives and classes that look at what a change does, and not only at where it is. */
export function contentSets({ rules, testPacks }: Criteria): PathSet[] {
  return [...rules, ...testPacks.flatMap(({ classes }) => classes)].filter(({ content }) => content);
}

/**
 * The changed paths, with what the change did at each. Where a plain index lets the path decide, this one
 * also applies the triggers that read the lines.
 */
export class ChangeIndex extends PathIndex {
  readonly edits: Edits;
  readonly #byPath: PathIndex;
  readonly #changesTests = lazy(() =>
    [...this.edits].some(([path, each]) =>
      each.kind === 'unread'
        ? isTestPath(path) && languageOf(path).isProgram
        : each.kind !== 'deleted' &&
          (each.move ?? each).edit().changes.some(({ kind }) => kind === 'test_changed'),
    ),
  );

  constructor(paths: PathIndex, edits: Edits) {
    super(paths.paths, { distinct: true, folders: paths.folders });
    this.#byPath = paths;
    this.edits = edits;
  }

  /** With such triggers, the most telling match comes first. */
  override select(set: PathSet): Match[] {
    const matches = this.#byPath.select(set);
    const { content } = set;
    if (!content) return matches;

    const covered = new Set(matches.map(({ path }) => path));
    const budget = { steps: limits.patternSteps };
    const order = [...content.changes, ...content.lines.map(({ text }) => text)];
    const rank = ({ cause }: Match): number =>
      cause?.trigger === undefined
        ? order.length + Number(cause?.kind !== 'edited')
        : order.indexOf(cause.trigger);
    return matches
      .flatMap(match => {
        const cause = this.#causeOf(content, match, covered, budget);
        if (!content.always.includes(match.glob)) return cause ? { ...match, cause } : [];
        return cause?.trigger === undefined ? match : { ...match, cause };
      })
      .sort((left, right) => rank(left) - rank(right));
  }

  /** The edit at a path, as a list of the change shows it: a file that moved has it under its new name. */
  editAt(path: string): FileEdit | undefined {
    const found = this.edits.get(path);
    if (!found || found.kind === 'unread' || (found.move && found.kind === 'deleted')) return undefined;
    return (found.move ?? found).edit();
  }

  #causeOf(
    content: ContentTriggers,
    { path, glob }: Match,
    covered: ReadonlySet<string>,
    budget: { steps: number },
  ): Cause | undefined {
    const found: PathEdit = this.edits.get(path) ?? { kind: 'unread', reason: 'It has no contents.' };
    if (found.kind === 'unread') return unread(found.reason);
    // A file that moves into or out of the rule's paths is wholly new to it, or wholly gone.
    const edit = !found.move || covered.has(found.move.other) ? this.editAt(path) : found.edit();
    const cause = edit && (this.#structural(content.changes, edit) ?? byLines(content, edit, budget));
    if (cause) return cause;
    const needsSymbols = content.changes.some(kind => !knownWithoutSymbols.includes(kind));
    if (needsSymbols && edit?.isUnparsed && edit.lines.length > 0) return unread(notParsed);
    if (!content.edits.includes(glob)) return undefined;
    // A function says more than the import above it.
    const line = (edit?.functions[0] ?? edit?.lines[0])?.line;
    if (line === undefined && found.kind === 'modified') return undefined;
    return { kind: 'edited', code: edit?.functions[0]?.name, line: line ?? 1 };
  }

  #structural(triggers: readonly TriggerChange[], { changes }: FileEdit): Cause | undefined {
    for (const trigger of triggers) {
      for (const { kind: own, name: code, line } of changes) {
        const kind = own === 'code_changed' ? 'code_without_test' : own;
        if (kind === 'test_changed' || trigger !== (kind === 'public_moved' ? 'public_removed' : kind))
          continue;
        if (kind !== 'code_without_test' || !this.#changesTests()) return { kind, trigger, code, line };
      }
    }
    return undefined;
  }
}

function byLines({ lines }: ContentTriggers, edit: FileEdit, budget: { steps: number }): Cause | undefined {
  let spent = 0;
  for (const pattern of lines) {
    const steps = edit.lines.reduce((sum, { code }) => sum + pattern.cost(code), 0);
    spent += steps;
    if (spent > limits.patternStepsInFile || steps > budget.steps)
      return unread('So much has changed that the patterns would take too long.');
    budget.steps -= steps;
    const cause = lineCause(pattern, edit);
    if (cause) return cause;
  }
  return undefined;
}
