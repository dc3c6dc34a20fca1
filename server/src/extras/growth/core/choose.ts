import { itemsOf, stringOf } from '../../../core/documents/tree';
import type { CriteriaFile } from '../../../core/model/criteria';
import { type Found, type LeftOut, commandKey, isLeftOut } from './candidate';
import { type DraftCase, draftFor, labelOf } from './draft';

export interface Choice {
  readonly drafts: readonly DraftCase[];
  readonly leftOut: readonly LeftOut[];
  /** How many more there would be with no count. */
  readonly deferred: number;
}

export interface Choosing {
  readonly folder: string;
  /** The keys of the commands that must not be repeated. */
  readonly known: Iterable<string>;
  /** Ids that cases have, or that name a file in the folder. */
  readonly taken: readonly string[];
  readonly count: number;
}

/** A case that does not load has its commands too. */
export function commandsIn(caseFiles: readonly CriteriaFile[]): string[] {
  return caseFiles
    .flatMap(({ syntax }) => itemsOf(syntax?.root, 'commands'))
    .flatMap(command => stringOf(command, 'run')?.value ?? []);
}

/** Drafts in the order found. What is left out uses up none of the count. */
export async function choose(
  found: readonly Found[],
  { folder, count, ...choosing }: Choosing,
): Promise<Choice> {
  const known = new Set(choosing.known);
  // On Windows and macOS, names that differ only in case are one file.
  const taken = new Set(choosing.taken.map(id => id.toLowerCase()));
  const drafts: DraftCase[] = [];
  const leftOut = new Map<string, LeftOut>();
  const leave = async ({ subject, reason, message }: LeftOut): Promise<void> => {
    leftOut.set(subject, { subject: await labelOf(subject), reason, message: await labelOf(message) });
  };

  for (const each of found) {
    if (isLeftOut(each)) {
      await leave(each);
      continue;
    }
    const subject = each.origin.type === 'issue' ? `issue ${each.origin.issue_id}` : each.commands.join('; ');
    const commands = each.commands.filter(command => !known.has(commandKey(command)));
    if (commands.length === 0) {
      await leave({ subject, reason: 'repeated', message: 'A case has this command, or had it as a draft.' });
      continue;
    }
    const draft = await draftFor(folder, { ...each, commands });
    if ('reason' in draft) await leave({ subject, ...draft });
    else if (taken.has(draft.contract.id.toLowerCase()))
      await leave({
        subject,
        reason: 'exists',
        message: `${draft.contract.id} is there already, and is kept.`,
      });
    else {
      drafts.push(draft);
      for (const command of commands) known.add(commandKey(command));
    }
  }
  return {
    drafts: drafts.slice(0, count),
    leftOut: [...leftOut.values()],
    deferred: Math.max(drafts.length - count, 0),
  };
}
