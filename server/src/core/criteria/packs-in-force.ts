import compareVersions from 'semver/functions/compare-loose';
import { groupBy } from '../base/collections';
import { problem } from '../documents/problems';
import type { PackIdentity, PerspectivePack } from '../model/criteria';
import type { FileProblem } from '../model/problem';
import type { Rule } from '../model/rule';

interface Chosen<T> {
  readonly chosen: T[];
  readonly conflicts: FileProblem[];
}

/** One pack for each `pack_id`: the highest version, or the first by path. */
export function newestPacks<T extends PackIdentity>(packs: readonly T[]): Chosen<T> {
  const result: Chosen<T> = { chosen: [], conflicts: [] };
  for (const rivals of groupBy(packs, pack => pack.id).values()) {
    const [newest, ...older] = rivals.toSorted((left, right) =>
      compareVersions(right.version, left.version),
    ) as [T, ...T[]];
    result.chosen.push(newest);
    for (const { file, span, id, version } of older) {
      const message = `${newest.file} is also "${id}", at version ${newest.version}`;
      result.conflicts.push({
        file,
        ...(version === newest.version
          ? problem('duplicate-id', span, `${message}. Give one of them another id or a higher version.`)
          : problem(
              'pack-superseded',
              span,
              `${message}, so this pack is not used. Delete it, or give it its own id.`,
            )),
      });
    }
  }
  return result;
}

/** Adds packs up. `inherited` keeps its order, with the entries of extending packs in place of its own. */
export function mergePerspectives(
  packs: readonly PerspectivePack[],
  inherited: readonly Rule[],
): Chosen<Rule> {
  const merged = new Map(inherited.map(rule => [rule.id, rule]));
  const conflicts: FileProblem[] = [];
  for (const pack of packs) {
    for (const rule of pack.perspectives) {
      const earlier = merged.get(rule.id);
      if (!earlier || (pack.extendsBuiltin && inherited.includes(earlier))) {
        merged.set(rule.id, rule);
        continue;
      }
      const message = `${earlier.file} already defines "${rule.id}". Give this perspective its own id.`;
      conflicts.push({ file: rule.file, ...problem('duplicate-id', rule.span, message) });
    }
  }
  return { chosen: [...merged.values()], conflicts };
}
