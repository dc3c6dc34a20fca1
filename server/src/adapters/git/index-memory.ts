import { readFile } from 'node:fs/promises';
import { lazy, remember } from '../../core/base/collections';
import { digestOf } from '../../core/base/digest';
import { decodePath } from '../../core/base/path-bytes';
import type { ChangeEntry } from '../../core/model/change';
import { diffToIndex } from './diff';
import type { Git } from './git';
import { type IndexListing, listIndex } from './index-listing';

/** What git says of one version of the index. Each question is asked once. */
export interface IndexAnswers {
  listing(): Promise<IndexListing>;
  diffTo(tree: string, intents: boolean): Promise<ChangeEntry[]>;
  /** The index's paths and then these. It is the same list for as long as they stay the same. */
  pathsWith(untracked: readonly string[]): Promise<readonly string[]>;
}

/** `checked` sees each of git's answers on its way. */
export function askIndex(git: Git, checked = <T>(answer: Promise<T>): Promise<T> => answer): IndexAnswers {
  const listing = lazy(() => checked(listIndex(git)));
  const diffs = new Map<string, Promise<ChangeEntry[]>>();
  let last: { readonly key: string; readonly paths: readonly string[] } | undefined;
  return {
    listing,
    diffTo: (tree, intents) =>
      remember(diffs, `${tree} ${String(intents)}`, () => checked(diffToIndex(git, tree, intents))),
    async pathsWith(untracked) {
      const [{ paths }, key] = [await listing(), untracked.join('\0')];
      if (last?.key !== key) last = { key, paths: paths.concat(untracked.map(decodePath)) };
      return last.paths;
    },
  };
}

/** Keeps those answers for as long as the index file has the same bytes. */
export function indexMemory(git: Git, file: string): () => Promise<IndexAnswers> {
  const version = (): Promise<string | undefined> => readFile(file).then(digestOf, () => undefined);
  let kept: { readonly digest: string; readonly answers: IndexAnswers } | undefined;

  return async () => {
    const digest = await version();
    if (digest === undefined) return askIndex(git);
    const listed = kept?.digest === digest ? await kept.answers.listing() : undefined;
    // In a sparse checkout, git's listing also depends on which files are on disk.
    if (kept?.digest === digest && listed?.unwatched.size === 0) return kept.answers;
    const answers = askIndex(git, async answer => {
      // A failure may pass, and the index may have been replaced before git read it.
      const isSound = await answer.then(
        async () => (await version()) === digest,
        () => false,
      );
      if (!isSound && kept?.answers === answers) kept = undefined;
      return answer;
    });
    kept = { digest, answers };
    return answers;
  };
}
