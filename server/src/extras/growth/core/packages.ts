import { posix } from 'node:path';
import { byCodeUnit } from '../../../core/base/collections';
import type { PathIndex } from '../../../core/globs/path-index';
import type { Candidate, Found, LeftOut } from './candidate';
import { go } from './manifests/go';
import { make } from './manifests/make';
import type { ManifestFormat, EntryPoint, Manifest } from './manifests/manifest';
import { node } from './manifests/node';
import { python } from './manifests/python';
import { rust } from './manifests/rust';
import { globOf, unsafeName } from './words';

const ecosystems: readonly ManifestFormat[] = [node, python, rust, go, make];
const borrowed = /(?:^|\/)(?:node_modules|vendor|third[_-]party|fixtures?|__fixtures__|testdata)\//;

/** A folder with a manifest. */
export interface Package {
  readonly file: string;
  readonly ecosystem: ManifestFormat;
  /** Absent when the file cannot be read, or is someone else's. */
  readonly manifest: Manifest | undefined;
}

function manifestsIn(tree: PathIndex): Omit<Package, 'manifest'>[] {
  return ecosystems.flatMap(ecosystem =>
    [...tree.matchingAny(ecosystem.manifests.map(name => `**/${name}`))].map(file => ({ file, ecosystem })),
  );
}

/** The files whose text `packagesIn` needs. */
export function filesToRead(tree: PathIndex): string[] {
  const found = manifestsIn(tree);
  const others = tree.matchingAny([...new Set(found.flatMap(({ ecosystem }) => ecosystem.reads ?? []))]);
  return [...found.map(({ file }) => file), ...others].filter(file => !borrowed.test(file));
}

const prefixOf = (file: string): string => file.slice(0, file.lastIndexOf('/') + 1);

/** The root's come first. A file belongs to the nearest package of each ecosystem. */
export function packagesIn(tree: PathIndex, texts: ReadonlyMap<string, string>): Package[] {
  const found = manifestsIn(tree).sort(
    (left, right) =>
      byCodeUnit(prefixOf(left.file), prefixOf(right.file)) || byCodeUnit(left.file, right.file),
  );
  return found.map(({ file, ecosystem }) => {
    const text = texts.get(file)?.replace(/^\uFEFF/, '');
    if (text === undefined) return { file, ecosystem, manifest: undefined };
    const prefix = prefixOf(file);
    const inner = found
      .filter(other => other.ecosystem === ecosystem)
      .map(other => prefixOf(other.file))
      .filter(other => other !== prefix && other.startsWith(prefix));
    const files = tree.paths
      .filter(path => path.startsWith(prefix) && !inner.some(other => path.startsWith(other)))
      .map(path => path.slice(prefix.length))
      .sort();
    const read = (path: string): string | undefined => texts.get(prefix + path);
    return { file, ecosystem, manifest: { folder: prefix.slice(0, -1), text, files, tree, read } };
  });
}

export function isSource({ endings }: ManifestFormat, path: string): boolean {
  return endings.includes(posix.extname(path).slice(1));
}

/** The package's own spelling of a path, if the file is one of its own. */
export function pathWithin({ file, manifest }: Package, path: string): string | undefined {
  const within = path.slice(prefixOf(file).length);
  return path.startsWith(prefixOf(file)) && manifest?.files.includes(within) ? within : undefined;
}

export function fromPackage({ file, ecosystem, manifest }: Package): Found[] {
  const leftOut = (reason: LeftOut['reason'], message: string): LeftOut[] => [
    { subject: file, reason, message },
  ];
  if (borrowed.test(file)) return leftOut('not_an_entry_point', 'It lies among fixtures or vendored code.');
  if (!manifest) return leftOut('unreadable', 'It cannot be read as UTF-8 text of at most 5 MB.');
  const endings = new Set(
    manifest.files.filter(path => isSource(ecosystem, path)).map(path => posix.extname(path)),
  );
  const triggers = [
    globOf(file),
    ...[...endings].sort().map(ending => `${globOf(prefixOf(file))}**/*${ending}`),
  ];
  try {
    return ecosystem.entryPoints(manifest).map(entry => fromEntryPoint(file, entry, triggers));
  } catch (error) {
    if (error instanceof SyntaxError)
      return leftOut('unreadable', `${error.message} Fix it, and generate again.`);
    throw error;
  }
}

function fromEntryPoint(file: string, entry: EntryPoint, triggers: readonly string[]): Found {
  const { kind, name, command, objection, needs } = entry;
  const subject = `${kind} "${name}" in ${file}`;
  if (objection || command === undefined) return { subject, ...(objection ?? unsafeName) };
  return {
    name,
    title: `The ${subject} ${kind === 'program' ? 'shows its help' : 'succeeds'}`,
    commands: [command],
    triggers,
    origin: { type: 'entry_point', file },
    needs,
    ...claimOf(entry),
  };
}

/** Only what is named as a test, or starts the product, may claim that code ran. */
function claimOf({ kind, name }: EntryPoint): Pick<Candidate, 'caseType' | 'level'> {
  if (kind === 'program' || /(?<![a-z])(?:tests?|specs?|e2e)(?![a-z])/i.test(name)) return {};
  return /^(?:build|compile|all)\b/i.test(name) ? { caseType: 'build' } : { level: 'static-lint' };
}
