import { limits } from '../../core/base/limits';
import { plainText } from '../../core/code/facts';
import type { ChangedFile } from '../../core/model/change';
import type { RelatedTests, ScannedFile } from '../../core/model/related-tests';
import { type Ecosystem, scanVersion } from '../../core/related/ecosystem';
import { type ScannedTree, ecosystemsFor, relatedTests } from '../../core/related/related-tests';
import { touchedPaths } from '../../core/selection/change';
import type { ScanCache } from '../ports/scan-cache';
import { type Snapshot, searchable } from '../ports/snapshot';

/** Between batches the server answers other requests. */
const batchSize = 4000;
/** Fewer new blobs than this are scanned again sooner than the cache is written. */
const scansWorthSaving = 20;
const unread: ScannedFile = { imports: [null] };

/** The tests in `after` that reach the changed files. It runs nothing. */
export async function findRelatedTests(
  after: Snapshot,
  files: readonly ChangedFile[],
  cache: ScanCache,
): Promise<RelatedTests> {
  const changed = touchedPaths(files);
  const present = files.filter(({ status }) => status !== 'deleted').map(({ path }) => path);
  const gone = new Set(changed);
  for (const path of present) gone.delete(path);
  const listed = changed.length > 0 ? await after.list() : [];
  const paths = new Set([...listed.filter(path => !path.includes('node_modules/')), ...changed]);
  const trees: ScannedTree[] = [];
  for (const ecosystem of ecosystemsFor(changed)) {
    const sources = [...paths].filter(path => ecosystem.sources.test(path));
    if (sources.length === 0) continue;
    const [scans, settings] = await Promise.all([
      scan(after, ecosystem, sources, cache),
      readSettings(after, [...paths], ecosystem),
    ]);
    trees.push({ ecosystem, paths, gone, sources, settings, ...scans });
  }
  return relatedTests(trees, files, changed);
}

async function readSettings(
  after: Snapshot,
  paths: readonly string[],
  { settings }: Ecosystem,
): Promise<Map<string, string>> {
  const contents = await after.read(
    settings ? paths.filter(path => settings.test(path)) : [],
    limits.sourceFileBytes,
  );
  return new Map([...contents].map(([path, content]) => [path, plainText(searchable(content) ?? '')]));
}

async function scan(
  after: Snapshot,
  ecosystem: Ecosystem,
  sources: readonly string[],
  cache: ScanCache,
): Promise<Pick<ScannedTree, 'scanned' | 'links'>> {
  const language = `${ecosystem.name}-${scanVersion}`;
  const [blobs, known] = [await after.blobIds?.(sources), cache.load(language)];
  const scanned = new Map<string, ScannedFile>();
  const links = new Map<string, string>();
  const missing: string[] = [];
  for (const path of sources) {
    const cached = known[blobs?.get(path) ?? ''];
    if (cached?.imports) scanned.set(path, cached);
    else missing.push(path);
  }
  for (let start = 0; start < missing.length; start += batchSize) {
    for (const [path, content] of await after.read(
      missing.slice(start, start + batchSize),
      limits.sourceFileBytes,
    )) {
      const text = searchable(content);
      if (content.kind === 'text' && content.target !== undefined) links.set(path, content.target);
      else scanned.set(path, text === undefined ? unread : ecosystem.scan(plainText(text)));
    }
  }
  if (missing.length >= scansWorthSaving) {
    const kept: Record<string, ScannedFile> = {};
    for (const [path, each] of scanned) {
      const blob = blobs?.get(path);
      if (blob !== undefined && each !== unread) kept[blob] = each;
    }
    cache.save(language, kept);
  }
  return { scanned, links };
}
