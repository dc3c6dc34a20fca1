import { groupBy } from '../base/collections';
import type { History } from '../runs/history';
import { type EventOf, type StartedRun, inOrder } from '../runs/run';
import { type Occurrence, codeReader } from './occurrences';
import type { CarryingFacts } from './resolution';

interface TestRun {
  readonly run: StartedRun;
  readonly report: EventOf<'report_recorded'>;
  readonly failing: ReadonlySet<string>;
}

/** What each check has reported of its tests, by the check's key, oldest first. */
export function testRunsIn({ related }: History): Map<string, TestRun[]> {
  const all = related.flatMap(run =>
    run
      .all('report_recorded')
      .filter(({ origin }) => origin.kind === 'verify')
      .map(report => ({
        run,
        report,
        failing: new Set(report.report.findings.map(({ fingerprint }) => fingerprint)),
      })),
  );
  return groupBy(
    all.sort((left, right) => inOrder(left.report, right.report)),
    ({ report }) => report.origin.name,
  );
}

/** Whether a failed test's finding has ended. A test depends on any file, so its own lines say nothing of that. */
export function failedTestEnding(facts: CarryingFacts): (occurrence: Occurrence) => boolean {
  const { history, now, coverage, lineage, testChecks } = facts;
  const testRuns = testRunsIn(history);
  const codeOf = codeReader(history.related);

  const leadsHere = ({ run, report: { covers = [], git } }: TestRun): boolean =>
    covers.some(
      ({ path, new_blob }) =>
        coverage.get(path)?.new_blob === new_blob || lineage({ run, git, path }) === 'certain',
    );

  return ({ finding, run, report }) => {
    if (!run || !report) return false;
    // Nothing could run the test again for a change that no longer calls for it.
    if (!testChecks.has(report.origin.name)) return true;
    const all = testRuns.get(report.origin.name) ?? [];
    // Only a person's rerun, or a place with more in it, repeats a failure on the same bytes.
    const present = all.findLast(other => other.run.started.change_digest === now.change_digest);
    if (present) return !present.failing.has(finding.fingerprint);

    const flagged = codeOf(run.started);
    return all.some(later => {
      const { started } = later.run;
      if (later.report.order <= report.order || later.failing.has(finding.fingerprint)) return false;
      if (started.change_digest === run.started.change_digest) return true;
      // Under another base the change is another one, and may not select this test.
      const isAnswered =
        started.base_commit === run.started.base_commit ||
        later.report.passed_tests?.includes(finding.rule_id ?? '');
      const isFixKept = [...flagged.keys(), ...codeOf(started).keys()].some(path =>
        [started, now].every(since => codeOf(since).get(path) !== flagged.get(path)),
      );
      return isAnswered === true && isFixKept && leadsHere(later);
    });
  };
}
