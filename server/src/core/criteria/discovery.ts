import type { Config } from '../../generated/config';
import type { CriteriaFormat } from '../formats/criteria-format';
import { configFormat, formatOf, formats } from '../formats/criteria-formats';
import { PathIndex } from '../globs/path-index';
import type { FileKind, SkillProfile } from '../model/criteria';

export type Discovered = ReadonlyMap<string, CriteriaFormat>;

/**
 * The criteria files among `candidates`. `tree` is every path in the repository, since what a host loads
 * can depend on its other files.
 */
export function discoverCriteria(candidates: PathIndex, tree: readonly string[], config: Config): Discovered {
  const found = new Map<string, CriteriaFormat>();
  const locations: Partial<Record<FileKind, readonly string[]>> = { ...config.locations };
  const excluded = candidates.matchingAny(config.exclude ?? []);
  for (const format of formats) {
    const moved = format === configFormat ? undefined : locations[format.kind];
    const implied = moved ? [] : (format.discover?.(tree).filter(path => candidates.has(path)) ?? []);
    for (const path of [...candidates.matchingAny(moved ?? format.locations), ...implied]) {
      if (!found.has(path) && (!excluded.has(path) || format === configFormat)) found.set(path, format);
    }
  }
  return found;
}

/** The files among `named` that look like criteria, wherever they are and whatever the config excludes. */
export function recogniseCriteria(named: PathIndex): Discovered {
  const found = new Map<string, CriteriaFormat>();
  for (const format of formats) {
    for (const path of named.matchingAny([...format.locations, ...(format.endings ?? [])])) {
      if (!found.has(path)) found.set(path, format);
    }
  }
  return found;
}

/** The format of a file that was named to `check` but has none of the usual names. */
export function guessFormat(
  path: string,
  text: string,
  profile: SkillProfile | undefined,
): CriteriaFormat | undefined {
  if (/\.jsonc?$/.test(path) && text.includes('"pack_id"')) {
    return formatOf(
      /"(patterns|change_classes|selection)"\s*:/.test(text) ? 'test_pack' : 'perspective_pack',
    );
  }
  return profile && /\.(mdx?|ya?ml)$/i.test(path) ? formatOf('skill') : undefined;
}

/** The manifests of which any one would make this file a skill of a Claude Code plugin. */
export function pluginManifests(path: string): string[] {
  const [, plugin] = /^((?:.+\/)?)skills\/.+\/SKILL\.md$/.exec(path) ?? [];
  if (plugin === undefined) return [];
  const marketplace = plugin.replace(/(?<=^|\/)plugins\/.+/, '');
  return [`${plugin}.claude-plugin/plugin.json`, `${marketplace}.claude-plugin/marketplace.json`];
}

/** The profile that the config gives each of these skills, if it gives one. */
export function configuredProfiles(paths: Iterable<string>, config: Config): Map<string, SkillProfile> {
  const index = new PathIndex(paths);
  const overrides = (config.skill_profiles ?? []).toReversed();
  return new Map(
    overrides.flatMap(({ paths, profile }) => [...index.matchingAny(paths)].map(path => [path, profile])),
  );
}
