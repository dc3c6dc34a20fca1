import type { LineLimit } from '../../core/base/command-lines';
import { limits } from '../../core/base/limits';
import { plainText } from '../../core/code/facts';
import { verificationsFor } from '../../core/evidence/verifications';
import type { RelatedCommand, RelatedTests } from '../../core/model/related-tests';
import { filesToRead, takesTests, testsFor, withTests } from '../../core/related/test-arguments';
import type { ScanCache } from '../ports/scan-cache';
import { searchable } from '../ports/snapshot';
import { findRelatedTests } from '../workspace/related-tests';
import type { ReviewedChange } from '../workspace/review-target';

function relatedTo({ cache, change, after }: ReviewedChange, scans: ScanCache): Promise<RelatedTests> {
  return cache.get('related tests', change, () => findRelatedTests(after, change.files, scans));
}

/** The related tests, and the commands that would run them. */
export async function relatedCommands(
  target: ReviewedChange,
  scans: ScanCache,
): Promise<RelatedTests & { readonly commands: readonly RelatedCommand[] }> {
  const tests = await relatedTo(target, scans);
  const files = tests.related.map(({ file }) => file);
  const commands = verificationsFor(target.selection, target.changed, undefined).flatMap(
    ({ key, contract, split }) =>
      split?.kind === 'argv' && takesTests(split.argv)
        ? { key, pattern_id: contract.patternId ?? null, files: testsFor(split.argv, files) }
        : [],
  );
  return { ...tests, commands };
}

/** A command as the calls that it takes. There are none when it has `{tests}` and nothing is related. */
export async function expandTests(
  target: ReviewedChange,
  scans: ScanCache,
  argv: readonly string[],
  limit: LineLimit,
): Promise<(readonly string[])[]> {
  if (!takesTests(argv)) return [argv];
  const files = (await relatedTo(target, scans)).related.map(({ file }) => file);
  const contents = await target.after.read(filesToRead(argv, files), limits.sourceFileBytes);
  const texts = new Map([...contents].map(([path, content]) => [path, plainText(searchable(content) ?? '')]));
  return withTests(argv, files, texts, limit);
}
