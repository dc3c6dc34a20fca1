import type { Config } from '../../generated/config';
import { lazy } from '../base/collections';
import { limits } from '../base/limits';
import { type Links, resolveLinks } from '../base/links';
import { startOfFile } from '../base/span';
import { problem } from '../documents/problems';
import { formats } from '../formats/criteria-formats';
import { escapeGlob, fixedPart, scopeOf } from '../formats/hosts/scope';
import { PathIndex } from '../globs/path-index';
import type { Criteria, CriteriaFile } from '../model/criteria';
import { type Discovered, discoverCriteria } from './discovery';

export interface LinkedRules {
  readonly folders: Criteria['linkedFolders'];
  /** By the paths at which their hosts find them. */
  readonly files: Discovered;
  /** The links that lead to nothing, each as a file with that problem. */
  readonly broken: readonly CriteriaFile[];
}

/** Such as ".claude/rules/" and ".claude/CLAUDE.md", with whether each can be in any folder. */
const places = lazy(() =>
  formats
    .flatMap(({ host }) => host?.locations ?? [])
    .map(location => ({ fixed: fixedPart(location), isNested: location.startsWith('*') }))
    .filter(({ fixed }) => fixed.includes('/')),
);

/** Whether a host looks for rules in or below this folder. */
function isRuleFolder(path: string): boolean {
  return places().some(({ fixed, isNested }) => {
    const start = `/${path}/`.indexOf(`/${fixed.slice(0, fixed.indexOf('/'))}/`);
    const rest = `${path.slice(start)}/`;
    return (isNested ? start >= 0 : start === 0) && (fixed.startsWith(rest) || rest.startsWith(fixed));
  });
}

/** Git lists a link to a folder as one entry, and a host finds the rules behind it. */
export function linkedRules(tree: PathIndex, links: Links, found: Discovered, config: Config): LinkedRules {
  const folders = new Map<string, string>();
  const broken = new Map<string, string>();
  const aliases: string[] = [];
  const pending = [...links.keys()].filter(path => found.has(path) || isRuleFolder(path));
  // The list grows as it is read, by the links in linked folders.
  for (const link of pending) {
    const { path: target, via, fault } = resolveLinks(link, links);
    const blame = (why: string): void => void broken.set(via.at(-1) ?? link, why);
    if (fault && found.has(link)) continue;
    if (fault)
      blame(
        fault === 'outside' ? 'This link leads out of the repository' : 'These links go round in a circle',
      );
    else if (aliases.length > limits.linkedFiles)
      blame(`Links lead to over ${limits.linkedFiles} files before this one`);
    else if (!tree.has(target)) {
      const inside = target === '.' ? tree.paths : tree.matching({ pattern: `${escapeGlob(target)}/**` });
      if (inside.length === 0) blame(`This link leads to ${target}, where git lists no file`);
      // A folder that holds one of the links on the way to it would be entered for ever.
      if (target === '.' || via.some(each => each.startsWith(`${target}/`))) continue;
      folders.set(link, target);
      for (const path of inside) {
        const alias = link + path.slice(target.length);
        aliases.push(alias);
        if (links.has(path) && isRuleFolder(alias)) pending.push(alias);
      }
    } else if (isWholeFolder(link)) blame(`This link leads to ${target}, which is a file or a submodule`);
  }
  const homes = places().flatMap(({ fixed, isNested }) =>
    fixed.endsWith('/') ? `${isNested ? '**/' : ''}${fixed.slice(0, -1)}` : [],
  );
  for (const path of tree.matchingAny(homes))
    if (!links.has(path) && !found.has(path))
      broken.set(path, 'This is a submodule, or a link that was checked out as a file');

  const excluded = new PathIndex(broken.keys()).matchingAny(config.exclude ?? []);
  return {
    folders,
    files: rulesAmong(aliases, config),
    broken: [...broken].flatMap(([path, why]) => (excluded.has(path) ? [] : brokenLink(path, why))),
  };
}

const isWholeFolder = (link: string): boolean =>
  link !== '.clinerules' &&
  places().some(({ fixed }) => fixed.endsWith('/') && `/${link}/`.endsWith(`/${fixed}`));

/** A skill or an AGENTS.md in a linked folder is found where it really is, and is not counted again. */
function rulesAmong(aliases: readonly string[], config: Config): Discovered {
  const found = aliases.length > 0 ? [...discoverCriteria(new PathIndex(aliases), [], config)] : [];
  return new Map(
    found.filter(
      ([path, { host }]) =>
        host && !isRuleFolder(scopeOf(host, path)) && isRuleFolder(path.slice(0, path.lastIndexOf('/'))),
    ),
  );
}

function brokenLink(path: string, why: string): CriteriaFile {
  const message = `${why}, so no review has the rules behind it. Put them in the repository, and link to that place.`;
  return {
    path,
    kind: 'link',
    text: '',
    loads: true,
    problems: [problem('link-broken', startOfFile, message)],
  };
}

/** The changed paths that are links to rules, or rules behind a link, whether or not they exist yet. */
export function linkedPathsIn(
  changed: PathIndex,
  { files, links, linkedFolders, config }: Criteria,
): string[] {
  const followed = [
    ...files.filter(({ kind }) => kind !== 'import').map(({ path }) => path),
    ...linkedFolders.keys(),
  ]
    .map(path => resolveLinks(path, links))
    .flatMap(({ path, via }) => (via.length > 0 ? [path, ...via] : []));
  const aliases = new Map(
    [...linkedFolders].flatMap(([link, target]) =>
      changed.paths.flatMap(path =>
        path.startsWith(`${target}/`) ? [[link + path.slice(target.length), path] as const] : [],
      ),
    ),
  );
  const rules = rulesAmong([...aliases.keys()], config);
  return [
    ...followed.filter(path => changed.has(path)),
    ...changed.folders.filter(isRuleFolder),
    ...[...aliases].flatMap(([alias, path]) =>
      rules.has(alias) || (changed.folders.includes(path) && isRuleFolder(alias)) ? path : [],
    ),
  ];
}
