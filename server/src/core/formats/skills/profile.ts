import type { GlobList } from '../../globs/host-globs';
import type { Source } from '../../model/criteria';
import type { Problem } from '../../model/problem';
import type { Activation, Rule, VerifyCommand } from '../../model/rule';
import type { JsonSchema, ObjectNode } from '../../model/syntax';

/** What one host makes of a skill's fields. */
export interface HostSkill {
  readonly problems: readonly Problem[];
  readonly triggers?: GlobList;
  readonly excludes?: GlobList;
  /** Globs that are written in the file and that the host does not use. */
  readonly ignored?: readonly GlobList[];
  readonly activation: Activation;
  readonly verify?: readonly VerifyCommand[];
  readonly river?: Rule['river'];
}

export interface Profile {
  /** The host's keys and Sluice's own. */
  readonly schema: JsonSchema;
  readonly read: (source: Source, fields: ObjectNode) => HostSkill;
}

export const noGlobs: Activation = {
  kind: 'never',
  reason: 'It has no globs, so no path fires it. An agent picks it by its description.',
};

/** The name of the folder that holds a file, unless that is the root. */
export function folderOf(path: string): string | undefined {
  const folder = path.split('/').at(-2);
  return folder === '.' || folder === '..' ? undefined : folder;
}
