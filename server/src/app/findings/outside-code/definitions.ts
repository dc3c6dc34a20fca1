import { groupBy } from '../../../core/base/collections';
import type { EditedFile } from '../../../core/code/contracts';
import { type UsedName, linkWeights, weightOfDefinition, weightOfName } from '../../../core/code/impact';
import { type Definition, type Reference, referencesOn } from '../../../core/code/references';
import { numbersIn } from '../../../core/code/source-file';
import { type TellingLines, linesOfDefinition, linesOfUse } from '../../../core/code/telling-lines';
import type { Linked } from '../../workspace/code-search';
import { type Survey, placeOf, secondHand } from './survey';
import type { WeighedContract } from './users';

interface NextSteps {
  /** What the definitions use in turn. */
  readonly names: readonly UsedName[];
  /** The fields that the change writes to. */
  readonly contracts: readonly WeighedContract[];
}

async function meantBy({ search }: Survey, reference: Reference): Promise<Linked<Definition>[]> {
  const all = (await search.definitionsOf(reference)).filter(
    ({ found: { file, declaration } }) =>
      file.path !== reference.file.path || !reference.file.holders(reference.line).includes(declaration),
  );
  // A call of a type is a call of its constructor.
  const called = all.filter(({ found }) => reference.isCall && found.declaration.kind === 'function');
  return (called.length > 0 ? called : all).slice(0, 3);
}

function writtenField(subject: Definition): WeighedContract {
  const heading = `The change writes to ${placeOf(subject)}. Its other users:`;
  return { change: 'body', subject, usedAs: [subject], hints: [], weight: 4.5, heading };
}

export async function addDefinitions(
  survey: Survey,
  used: readonly UsedName[],
  heading: string,
): Promise<NextSteps> {
  const [names, contracts]: [UsedName[], WeighedContract[]] = [[], []];
  const most = survey.leads.length + survey.mostNames;
  for (const { reference, weight: useWeight, isAssigned } of used) {
    if (survey.leads.length >= most) break;
    for (const [rank, { found, link }] of (await meantBy(survey, reference)).entries()) {
      const { file, declaration } = found;
      if (isAssigned) contracts.push(writtenField(found));
      if (survey.isShown(file, declaration.line) || !survey.visit('definition', found)) continue;
      const lines = linesOfDefinition(found);
      const isPartlyShown =
        declaration.kind === 'function' && lines.more.some(line => survey.isShown(file, line));
      const weight =
        useWeight * linkWeights[link] * weightOfDefinition(found) * (isPartlyShown ? 0.5 : 0.8 ** rank);
      survey.add({ file, line: declaration.line }, { ...lines, heading, weight }, link);
      if (declaration.kind === 'type') continue;
      for (const inner of referencesOn(file, numbersIn(declaration).slice(0, 20)))
        names.push({
          reference: inner,
          weight: weight * secondHand * 0.8 * weightOfName(inner),
          isAssigned: false,
        });
    }
  }
  return { names: names.filter(({ weight }) => weight > 2), contracts };
}

/** A hunk shows three lines on either side, and what it changes may be used or undone further on. */
export function addChangedFunctions(survey: Survey, { old, now, lines }: EditedFile): void {
  if (!old || !now) return;
  for (const [holder, own] of groupBy(lines.slice(0, 200), ({ line }) => now.enclosing(line))) {
    if (holder?.kind !== 'function') continue;
    const telling = own.slice(0, 3).map(({ line }) => linesOfUse(now, line, []));
    const hidden = (key: keyof TellingLines): number[] =>
      telling.flatMap(each => each[key]).filter(line => !survey.isShown(now, line));
    const [least, more] = [[holder.line, ...hidden('least')], hidden('more')];
    if (more.some(line => /\w/.test(now.slice('text', line))))
      survey.add(
        { file: now, line: holder.line },
        { least, more, heading: 'More of the changed functions:', weight: 4 },
      );
  }
}
