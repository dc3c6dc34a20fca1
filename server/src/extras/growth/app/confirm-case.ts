import type { Workspace } from '../../../app/workspace/workspace';
import { limits } from '../../../core/base/limits';
import { Refusal } from '../../../core/base/refusal';
import type { CaseContract } from '../../../core/model/case';
import { confirmedText } from '../core/confirm';
import { isPlaceholder } from '../core/draft';
import { criteriaNotice } from './draft-files';

export interface ConfirmReport {
  readonly case_id: string;
  readonly file: string;
  readonly notice: string;
}

/** Lets a draft run. `ask` shows the case to a person, and says whether they agree. */
export async function confirmCase(
  workspace: Workspace,
  id: string,
  ask: (contract: CaseContract) => Promise<boolean>,
): Promise<ConfirmReport> {
  const { cases, files } = await workspace.criteria();
  const contract = cases.find(each => each.id === id);
  const source = files.find(({ path }) => path === contract?.file);
  if (!contract || !source) {
    throw new Refusal(
      'case_not_found',
      `No case that loads has the id "${id}". "sluice cases list" shows the ids, and "sluice check" the faults.`,
    );
  }
  const { file, draft, commands } = contract;
  if (!draft) throw new Refusal('not_a_draft', `${id} is not a draft. To run it: sluice cases run ${id}`);
  if (commands.some(({ run }) => isPlaceholder(run)))
    throw new Refusal(
      'draft_incomplete',
      `${id} has only a placeholder for a command. Write the real one in ${file}.`,
    );
  const confirmed = confirmedText(source);

  if (!(await ask(contract))) throw new Refusal('not_confirmed', `${id} is still a draft.`);
  if ((await workspace.files.readText(file, limits.criteriaFileBytes)) !== source.text)
    throw new Refusal(
      'case_changed',
      `${file} was edited while you read it, and is still a draft. Confirm it again.`,
    );
  await workspace.files.replace(file, confirmed);
  return { case_id: id, file, notice: criteriaNotice };
}
