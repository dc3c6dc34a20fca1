import { dirname, posix } from 'node:path';
import type { Disk } from '../../../app/ports/system';
import type { Files } from '../../../app/workspace/files';
import type { Workspace } from '../../../app/workspace/workspace';
import { Refusal } from '../../../core/base/refusal';
import { discoverCriteria } from '../../../core/criteria/discovery';
import { PathIndex } from '../../../core/globs/path-index';
import type { DraftCase } from '../core/draft';

export interface DraftReport {
  readonly case_id: string;
  readonly title: string;
  readonly file: string;
  readonly commands: readonly string[];
}

export const criteriaNotice =
  'Cases are criteria, so adding or confirming one is a Cliff change, which a person must approve.';

export function reportDraft({ contract: { id, title, file, commands } }: DraftCase): DraftReport {
  return { case_id: id, title, file, commands: commands.map(({ run }) => run) };
}

/** A folder inside the repository in which a new `.yaml` file is found as a case. */
export async function casesFolder(workspace: Workspace): Promise<string> {
  const { config } = await workspace.criteria();
  const moved = (config.locations?.cases ?? []).map(glob => posix.dirname(glob).replace(/\/\*\*$/, ''));
  const folder = ['.sluice/cases', ...moved].find(each => {
    const path = `${each}/DRAFT.yaml`;
    const isFound = discoverCriteria(new PathIndex([path]), [], config).get(path)?.kind === 'cases';
    return isFound && !/[*?{[(]|(?:^|\/)\.git(?:\/|$)/i.test(each);
  });
  if (folder === undefined) {
    throw new Refusal(
      'no_cases_folder',
      'The config leaves no folder for new cases. Add one such as ".sluice/cases/*.yaml" to "locations.cases", and do not exclude it.',
    );
  }
  const absolute = workspace.files.absolute(folder);
  const linked = await nearestExisting(workspace.host.disk, absolute);
  if (workspace.files.relative(absolute) !== undefined && workspace.files.relative(linked) !== undefined)
    return folder;
  throw new Refusal(
    'outside_repository',
    `${folder} leads out of the repository. Make it a real folder inside.`,
  );
}

async function nearestExisting(disk: Disk, path: string): Promise<string> {
  return (await disk.inspect(path))?.realPath ?? nearestExisting(disk, dirname(path));
}

/** Says whether it wrote the file. One that is there is never replaced. */
export function writeDraft(files: Files, { contract, text }: DraftCase): Promise<boolean> {
  return files.create(contract.file, text);
}
