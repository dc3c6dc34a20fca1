import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { isObject } from '../../../core/base/stored-json';
import { draftId, draftOf } from '../core/draft';
import { type DraftReport, casesFolder, criteriaNotice, reportDraft, writeDraft } from './draft-files';

export interface ProposalReport extends DraftReport {
  /** False when the same proposal was made before. */
  readonly created: boolean;
  readonly notice: string;
  readonly next_step: string;
}

/** Writes an agent's case as a draft, under a name of Sluice's making. */
export async function proposeCase(
  workspace: Workspace,
  fields: Record<string, unknown>,
): Promise<ProposalReport> {
  const id = await draftId('AGENT', typeof fields.case_id === 'string' ? fields.case_id : '', fields);
  const source = { ...(isObject(fields.source) && fields.source), type: 'agent' };
  const draft = await draftOf(await casesFolder(workspace), id, { ...fields, source });
  if ('reason' in draft) throw new Refusal('invalid_case', `The case was not written. ${draft.message}`);
  return {
    ...reportDraft(draft),
    created: await writeDraft(workspace.files, draft),
    notice: criteriaNotice,
    next_step: `Ask the user to read it, and to run: sluice cases confirm ${id}`,
  };
}
