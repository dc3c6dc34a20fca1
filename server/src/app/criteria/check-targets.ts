import { basename, dirname, join, resolve } from 'node:path';
import { remember } from '../../core/base/collections';
import { Refusal } from '../../core/base/refusal';
import {
  type Discovered,
  discoverCriteria,
  guessFormat,
  recogniseCriteria,
} from '../../core/criteria/discovery';
import type { CriteriaFormat } from '../../core/formats/criteria-format';
import { PathIndex } from '../../core/globs/path-index';
import type { CriteriaFile, SkillProfile } from '../../core/model/criteria';
import type { Repository } from '../ports/repository';
import type { CriteriaSource } from '../workspace/criteria-source';
import type { Host } from '../workspace/host';
import { looseRoot } from '../workspace/loose-root';
import { Workspace } from '../workspace/workspace';

export interface Named {
  /** Those that are known by their own paths. */
  readonly files: Map<string, CriteriaFormat>;
  /** As given, for the files that are found through a link or an import. The root is "". */
  readonly paths: string[];
}

export function isNamed({ files, paths }: Named, { path, target, kind }: CriteriaFile): boolean {
  if (files.has(path)) return true;
  const own = target !== undefined ? [path, target] : kind === 'import' || kind === 'link' ? [path] : [];
  return own.some(each => paths.some(given => given === '' || `${each}/`.startsWith(`${given}/`)));
}

/** The criteria files that some paths name, by the workspace that each belongs to. */
export async function resolveTargets(
  host: Host,
  directory: string,
  paths: readonly string[],
  profile: SkillProfile | undefined,
): Promise<Map<Workspace, Named>> {
  const repositories = new Map<string, Promise<Repository | undefined>>();
  const workspaces = new Map<string, Workspace>();
  const targets = new Map<Workspace, Named>();

  for (const given of paths) {
    const found = await host.disk.inspect(resolve(directory, given));
    if (!found) throw new Refusal('no_such_path', `${given} does not exist. Check the path.`);
    const isFile = found.kind === 'file';
    // A linked file is known by its own name, not by its target's.
    const folder = isFile
      ? ((await host.disk.inspect(dirname(resolve(directory, given))))?.realPath ?? '')
      : found.realPath;
    const absolute = isFile ? join(folder, basename(given)) : folder;

    const repository = await remember(repositories, folder, () => host.openRepository(folder));
    const kind = isFile
      ? 'file'
      : (await host.disk.names(folder)).includes('SKILL.md')
        ? 'skill-folder'
        : 'folder';
    const root = repository?.root ?? looseRoot(absolute, kind);
    const workspace = remember(workspaces, root, () => new Workspace(host, root, repository));

    const path = workspace.files.relative(absolute) ?? '';
    const named = isFile
      ? await namedFile(workspace.source, path, given, profile)
      : await namedFolder(workspace, path);
    const known = remember(targets, workspace, (): Named => ({ files: new Map(), paths: [] }));
    known.paths.push(path);
    for (const [file, format] of named) known.files.set(file, format);
  }
  return targets;
}

async function discoverIn(source: CriteriaSource, named: PathIndex): Promise<Discovered> {
  const [tree, configFile] = await Promise.all([source.tree(), source.config()]);
  const config = (configFile?.loads ? configFile.config : undefined) ?? {};
  return new Map([
    ...recogniseCriteria(named),
    ...discoverCriteria(named, [...tree.paths, ...named.paths], config),
  ]);
}

async function namedFolder(workspace: Workspace, path: string): Promise<Discovered> {
  const files = new PathIndex(await workspace.host.disk.folder(workspace.root, path).list());
  const configFile = await workspace.source.config();
  const excluded = files.matchingAny((configFile?.loads ? configFile.config?.exclude : undefined) ?? []);
  const found = await discoverIn(workspace.source, files);
  const wanted = [...found].filter(([file]) => !excluded.has(file));
  // Someone who names a folder that is excluded as a whole still wants it checked.
  return wanted.length > 0 ? new Map(wanted) : found;
}

async function namedFile(
  source: CriteriaSource,
  path: string,
  given: string,
  profile: SkillProfile | undefined,
): Promise<Discovered> {
  const found = await discoverIn(source, new PathIndex([path]));
  if (found.size > 0) return found;
  const content = (await source.saved([path])).get(path);
  if (content && content.kind !== 'text')
    throw new Refusal('unreadable_file', `Cannot read ${given}. ${content.reason}`);
  const format = guessFormat(path, content?.text ?? '', profile);
  if (format) return new Map([[path, format]]);
  const { files } = await source.load();
  if (files.some(file => file.path === path || file.target === path)) return new Map();
  const message = `${given} is not a pack, skill or rule file that Sluice knows. Name its folder, or pass --profile if it is a skill.`;
  throw new Refusal('not_criteria', message);
}
