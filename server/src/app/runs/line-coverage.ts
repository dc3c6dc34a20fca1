import { countChangedLines, mergeLineCoverage } from '../../core/evidence/line-coverage';
import { isMeasurable } from '../../core/evidence/test-files';
import type { LineCoverage } from '../../core/model/test-report';
import type { Progress } from '../../core/review/progress';
import { exclusionsOf } from '../../core/selection/exclusions';
import type { ReviewedChange } from '../workspace/review-target';
import { addedLines } from './changed-texts';

/** What the fresh evidence says of the changed lines. There is none while nothing has measured them, and nothing had to. */
export async function lineCoverageOf(
  target: ReviewedChange,
  { verified, selection }: Progress,
): Promise<LineCoverage | undefined> {
  const { min_percent, exclude = [] } = selection.criteria.config.line_coverage ?? {};
  const measuring = verified.filter(({ verification }) => verification.reports.coverage !== undefined);
  const reports = measuring.flatMap(({ evidence }) =>
    evidence?.line_coverage ? [evidence.line_coverage] : [],
  );
  const isAwaited = measuring.some(
    ({ verification, evidence }) => verification.isRequired && evidence?.result.status !== 'PASS',
  );
  if (reports.length === 0 && (!min_percent || isAwaited)) return undefined;

  const { files } = target.change;
  const excluded = exclusionsOf(files, exclude);
  const measured = reports.flat().filter(({ path }) => !excluded.has(path));
  const known = new Set(measured.map(({ path }) => path));
  const absent = files.flatMap(({ path }) =>
    isMeasurable(path) && !known.has(path) && !excluded.has(path) ? path : [],
  );
  const sources = await addedLines(target, new Set(absent));
  const unmeasured = absent.flatMap(path => {
    const source = sources.get(path);
    const lines = source ? countChangedLines(source) : 0;
    return lines > 0 ? { path, lines } : [];
  });
  return mergeLineCoverage(measured, unmeasured);
}
