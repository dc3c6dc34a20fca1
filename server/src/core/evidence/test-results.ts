import { count } from '../base/wording';
import type { Blocked, CaseResult } from '../model/evidence';
import type { ReportedFinding, ReportedPath } from '../model/report';
import type { ReportedTest, TestCounts } from '../model/test-report';
import { type RunnerPlace, runnerPaths } from './runner-paths';
import { isTestFile } from './test-files';

export function countTests(tests: readonly ReportedTest[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of tests) counts[status]++;
  return counts;
}

export function describeCounts({ passed, failed, skipped }: TestCounts): string {
  const others = [failed > 0 && `${failed} failed`, skipped > 0 && `${skipped} skipped`];
  return [`${count(passed, 'test')} passed`, ...others].filter(Boolean).join(', ');
}

/** Reports can only make a result worse than its exit code does. `unread` says why any could not be read. */
export function withReports(
  result: CaseResult,
  tests: TestCounts | undefined,
  unread: readonly string[],
): CaseResult {
  const told = { ...result, ...(tests && { tests }), ...(unread.length > 0 && { unread_reports: unread }) };
  const block = (blocked: Blocked): CaseResult => ({ ...told, status: 'BLOCK', exit_code: 2, blocked });
  if (result.status === 'FAIL') return told;
  if (tests && tests.failed > 0) return { ...told, status: 'FAIL', exit_code: 1, blocked: null };
  if (result.status === 'BLOCK') return told;
  if (unread.length > 0)
    return block({
      reason: 'report_unreadable',
      message: unread.join(' '),
      next_step: 'Correct the command or its reporter, then verify again.',
    });
  if (tests?.passed !== 0) return told;
  return block({
    reason: 'no_tests_ran',
    message: `No test ran${tests.skipped > 0 ? `, and ${tests.skipped} skipped` : ''}.`,
    next_step: 'Add a test for this change, or check which tests the command selects.',
  });
}

/** Tells a test from its namesakes in other files, where the runner says enough. */
export function testId({ group, name }: ReportedTest): string {
  return ['', 'test', name].includes(group) ? name : `${group} > ${name}`;
}

const pathOf = (text: string): ReportedPath => ({ text, isUri: false });

/** Each failure is placed where the test's own code made the call that failed. */
export function placeFailures(
  failed: readonly ReportedTest[],
  place: RunnerPlace,
): Pick<ReportedFinding, 'path' | 'range'>[] {
  const named = failed.flatMap(({ failure }) => [
    ...(failure?.files ?? []),
    ...(failure?.frames.map(({ path }) => path) ?? []),
  ]);
  const resolve = runnerPaths(named.map(pathOf), place);
  return failed.map(({ failure }) => {
    const own = failure?.files.map(text => resolve(pathOf(text))).find(file => file !== undefined);
    const frames = (failure?.frames ?? []).flatMap(({ path, line }) => {
      const file = resolve(pathOf(path));
      return file === undefined ? [] : { file, line };
    });
    const frame =
      frames.find(({ file }) => file === own) ??
      // A helper that wraps tests is further out than they are, and lies in their folder.
      frames.find(({ file }) => isTestFile(file.replace(/^.*\//, ''))) ??
      frames.find(({ file }) => isTestFile(file)) ??
      frames.at(-1);
    if (frame) return { path: pathOf(frame.file), range: { unit: 'utf-16', line: frame.line } };
    return own === undefined ? {} : { path: pathOf(own) };
  });
}
