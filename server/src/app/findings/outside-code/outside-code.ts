import { limits } from '../../../core/base/limits';
import { count } from '../../../core/base/wording';
import type { EditedFile } from '../../../core/code/contracts';
import { editOf } from '../../../core/code/edit';
import { heaviestFirst, usedNames } from '../../../core/code/impact';
import { familyOf } from '../../../core/code/imports';
import { isTestPath } from '../../../core/code/languages';
import { type SourceFile, longestCodeLine } from '../../../core/code/source-file';
import type { ChangeSide } from '../../../core/model/lookup';
import type { OutsideCode, OutsideSearch, ShownLines } from '../../../core/review/brief/outside-diff';
import { codeSearchOf } from '../../workspace/code-search';
import type { ReviewTarget } from '../../workspace/review-target';
import { addChangedFunctions, addDefinitions } from './definitions';
import { addSpellings } from './spellings';
import { Survey } from './survey';
import { type WeighedContract, addCounterparts, addUsers, contractsOf } from './users';

/** For all the changed names together. Parsing is most of the cost. */
const filesParsed = 120;
const mostWrappers = 4;

/** Finds what a part's changed lines can break, and what they rely on. */
export function outsideSearchOf(target: ReviewTarget): OutsideSearch {
  return async (shown, budget) =>
    search(new Survey(codeSearchOf(target, 'new'), shown, budget), await editedFiles(target, shown));
}

async function editedFiles(target: ReviewTarget, shown: ShownLines): Promise<EditedFile[]> {
  const files = target.change.files.filter(
    ({ path }) => shown.has(path) && !isTestPath(path) && !/\.(?:md|mdx|rst|txt)$/i.test(path),
  );
  const open = async (side: ChangeSide): Promise<Map<string, SourceFile>> => {
    const paths = files.map(({ path, old_path = path }) => (side === 'old' ? old_path : path));
    return new Map((await codeSearchOf(target, side).tree.files(paths)).map(file => [file.path, file]));
  };
  const [olds, news] = [await open('old'), await open('new')];
  return files.flatMap(({ path, old_path = path, status }) => {
    const [old, now, numbers] = [olds.get(old_path), news.get(path), shown.get(path)];
    if (!now && status !== 'deleted') return [];
    // A file may be spread over several parts.
    const isShown = (line: number): boolean => !numbers?.size || numbers.has(line) || numbers.has(line - 1);
    const lines = editOf(old, now).lines.filter(
      ({ line, code }) => isShown(line) && code.length < longestCodeLine,
    );
    return { old, now, lines };
  });
}

async function search(survey: Survey, files: readonly EditedFile[]): Promise<OutsideCode> {
  const { mostNames, leads, unfinished } = survey;
  const all = contractsOf(files).sort(heaviestFirst);
  const contracts = all.slice(0, mostNames);
  const programs = files.filter(({ now }) => now && familyOf(now.path));
  // Most names turn out to be a library's.
  const names = programs
    .flatMap(usedNames)
    .sort(heaviestFirst)
    .slice(0, 8 * mostNames);
  const declared = contracts.flatMap(({ subject, usedAs }) => [subject, ...usedAs]);
  survey.expect([
    ...declared.map(({ file, declaration: { name } }) => ({ file, name })),
    ...names.map(({ reference }) => reference),
  ]);

  const filesEach = Math.min(
    Math.max(Math.floor(filesParsed / contracts.length), 4),
    limits.lookupParsedFiles,
  );
  const wrappers: WeighedContract[] = [];
  for (const contract of contracts.filter(({ subject }) => survey.visit('users', subject))) {
    wrappers.push(...(await addUsers(survey, contract, filesEach)));
    await addCounterparts(survey, contract);
  }
  const next = await addDefinitions(survey, names, 'Used by the change:');
  await addSpellings(survey, files);
  for (const file of programs) addChangedFunctions(survey, file);

  // A second step is taken only where the first leaves room.
  const spare = Math.max(mostNames - leads.filter(({ weight }) => weight > 5).length, 0);
  const further = [...wrappers, ...next.contracts]
    .sort(heaviestFirst)
    .filter(({ subject }) => survey.visit('users', subject))
    .slice(0, Math.min(spare, mostWrappers));
  const deeper = next.names.toSorted(heaviestFirst).slice(0, spare);
  survey.expect([
    ...further.map(({ subject: { file, declaration } }) => ({ file, name: declaration.name })),
    ...deeper.map(({ reference }) => reference),
  ]);
  for (const contract of further) await addUsers(survey, contract, filesEach);
  await addDefinitions(survey, deeper, 'Used in turn by such definitions:');

  const [skipped, { unsearched }] = [all.length - contracts.length, survey.search.tree];
  const gaps = [
    skipped > 0 ? `The users of ${count(skipped, 'more changed name')} were not looked for.` : '',
    unfinished.size > 0 ? `${count(unfinished.size, 'changed name')} may have more users.` : '',
    unsearched > 0 ? `${count(unsearched, 'file')} could not be searched.` : '',
  ];
  return { leads, gaps: gaps.filter(Boolean) };
}
