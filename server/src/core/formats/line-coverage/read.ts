import { Refusal } from '../../base/refusal';
import type { MeasuredFile } from '../../model/test-report';
import { readCobertura } from './cobertura';
import { readGoProfile } from './go-profile';
import { readLcov } from './lcov';

/** Reads LCOV, Cobertura or Go's profile, whole or not at all. A file may come more than once. */
export function readLineCoverage(text: string): MeasuredFile[] {
  const start = text.trimStart();
  if (start.startsWith('<')) return readCobertura(text);
  if (start.startsWith('mode:')) return readGoProfile(text);
  // Runners write an empty LCOV file when the tests loaded no source.
  if (/^(TN:|SF:|#|$)/.test(start)) return readLcov(text);
  throw new Refusal('invalid_report', "It is not LCOV, Cobertura XML or Go's profile.");
}

/** The reports among a folder's files. A runner may write the same figures there in several formats. */
export function lineCoverageFiles(names: readonly string[]): string[] {
  const kinds = [/\.(info|lcov)$/i, /(cobertura.*|^coverage)\.xml$/i, /\.(out|cov)$/i];
  return kinds.map(kind => names.filter(name => kind.test(name))).find(found => found.length > 0) ?? [];
}
