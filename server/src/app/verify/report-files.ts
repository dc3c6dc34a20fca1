import { join, posix } from 'node:path';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { readJunit } from '../../core/formats/junit/read';
import { lineCoverageFiles, readLineCoverage } from '../../core/formats/line-coverage/read';
import type { MeasuredFile, ReportedTest, TestReportKind } from '../../core/model/test-report';
import type { Disk } from '../ports/system';

/** A file or folder where a call leaves a report. */
export interface ReportPlace {
  readonly root: string;
  readonly path: string;
  /** What the user calls it. */
  readonly name: string;
}

export type ReadReport<T> = { readonly entries: readonly T[] } | { readonly fault: string };

interface Entries {
  readonly junit: ReportedTest;
  readonly coverage: MeasuredFile;
}

const formats: {
  readonly [K in TestReportKind]: {
    readonly noun: string;
    readonly among: (names: readonly string[]) => string[];
    readonly read: (text: string, path: string) => Entries[K][];
  };
} = {
  junit: { noun: 'JUnit', among: names => names.filter(name => /\.xml$/i.test(name)), read: readJunit },
  coverage: {
    noun: 'line coverage',
    among: lineCoverageFiles,
    // A package's runner writes paths from the package's folder, and its report one folder below that.
    read: (text, path) =>
      readLineCoverage(text).map(file => ({
        ...file,
        path: { ...file.path, base: posix.dirname(posix.dirname(path)) },
      })),
  },
};

/** When each report at a place was last written, by its path. */
export async function reportStamps(
  disk: Disk,
  kind: TestReportKind,
  { root, path }: ReportPlace,
): Promise<Map<string, number>> {
  const isFolder = (await disk.inspect(join(root, path)))?.kind === 'folder';
  const names = isFolder ? formats[kind].among((await disk.names(join(root, path))).toSorted()) : [''];
  const stamps = new Map<string, number>();
  for (const name of names) {
    const found = await disk.inspect(join(root, path, name));
    if (found?.kind === 'file') stamps.set(posix.join(path, name), found.changedMs);
  }
  return stamps;
}

/** Reads what was written since `earlier`, whole or not at all. The fault is not masked. */
export async function readReports<K extends TestReportKind>(
  disk: Disk,
  kind: K,
  place: ReportPlace,
  earlier: ReadonlyMap<string, number>,
): Promise<ReadReport<Entries[K]>> {
  const { noun, read } = formats[kind];
  const stamps = await reportStamps(disk, kind, place);
  const written = [...stamps].flatMap(([path, stamp]) => (earlier.get(path) === stamp ? [] : path));
  if (stamps.size === 0) return { fault: `The command wrote no ${noun} report to ${place.name}.` };
  if (written.length === 0)
    return { fault: `The ${noun} report at ${place.name} is stale: it was there before the command ran.` };

  const parts: Entries[K][][] = [];
  for (const path of written) {
    const name = place.name + path.slice(posix.join(place.path).length);
    const unreadable = (cause: string): ReadReport<never> => ({
      fault: `The ${noun} report at ${name} cannot be read. ${cause}`,
    });
    const content = (await disk.folder(place.root).read([path], limits.reportBytes)).get(path);
    if (content?.kind !== 'text') return unreadable(content?.reason ?? 'It was removed.');
    try {
      parts.push(read(content.text, path));
    } catch (error) {
      if (error instanceof Refusal) return unreadable(error.message);
      throw error;
    }
  }
  return { entries: parts.flat() };
}
