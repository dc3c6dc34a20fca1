import { posix } from 'node:path';
import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { count, listed } from '../../core/base/wording';
import { changedLineCoverage, measuredByPath } from '../../core/evidence/line-coverage';
import { redactText } from '../../core/evidence/redaction';
import { caseResult } from '../../core/evidence/result';
import type { RunnerPlace } from '../../core/evidence/runner-paths';
import { countTests, placeFailures, testId, withReports } from '../../core/evidence/test-results';
import type { Verification } from '../../core/evidence/verifications';
import { testRunsIn } from '../../core/findings/failed-tests';
import type { CaseResult } from '../../core/model/evidence';
import type { ReportedFinding } from '../../core/model/report';
import type { FileLineCoverage, MeasuredFile, ReportedTest } from '../../core/model/test-report';
import { type PreparedReport, prepareReport } from '../findings/prepare-report';
import { wholeCoverage } from '../findings/report-coverage';
import { addedLines } from '../runs/changed-texts';
import { readHistory } from '../runs/ledger';
import type { ReviewTarget, ReviewedChange } from '../workspace/review-target';
import type { ReadReport } from './report-files';
import type { CallResult } from './run-calls';

/** More than this have one cause, and would only slow every later look at the run. */
const mostFindings = 500;
const messageCharacters = 1000;
const detailCharacters = 4000;

export interface Executed {
  readonly result: CaseResult;
  readonly testReport?: PreparedReport | undefined;
  readonly lineCoverage?: readonly FileLineCoverage[] | undefined;
}

interface Ran {
  readonly ranIn: string;
  readonly credentials: readonly string[];
}

/** One result for all the calls of a check. */
export async function mergeCalls(
  target: ReviewTarget,
  verification: Verification,
  calls: readonly CallResult[],
  ran: Ran,
): Promise<Executed> {
  const junit = calls.map(call => call.junit);
  const coverage = calls.map(call => call.coverage);
  const measured = isWhole(coverage)
    ? await coverageOfChange(target, entriesOf(coverage), ran.ranIn)
    : undefined;
  const faults = [...junit, ...coverage, measured].flatMap(report =>
    report && 'fault' in report ? report.fault : [],
  );
  const tests = entriesOf(junit);
  const hasFailures = tests.some(({ failure }) => failure);
  const result = withReports(
    caseResult(
      verification.contract,
      calls.map(call => call.result),
    ),
    isWhole(junit) || hasFailures ? countTests(tests) : undefined,
    await Promise.all(
      [...new Set(faults)].map(fault => redactText(fault, ran.credentials, messageCharacters)),
    ),
  );
  // A run that broke off, or ran nothing, must not pass for the word that earlier failures are gone.
  const isTold = hasFailures || (isWhole(junit) && result.status === 'PASS');
  return {
    // A test runner's exit code sums up its own assertions, so unlike a case's it is a verdict.
    result: { ...result, partial_probe: false, truth_status: result.status },
    testReport: isTold ? await reportOfTests(target, verification, tests, ran) : undefined,
    lineCoverage: measured && 'entries' in measured ? measured.entries : undefined,
  };
}

/** It proves nothing. Its report ends the failures of tests that the change no longer reaches, as no run could. */
export async function nothingRelated(target: ReviewTarget, verification: Verification): Promise<Executed> {
  const result = caseResult(verification.contract, {
    reason: 'no_related_tests',
    message: 'No test of this command is related to the change, so it was not run.',
    next_step: 'Add a test that imports the changed code. "sluice preview" lists what no test reaches.',
  });
  const hasRun = testRunsIn(await readHistory(target)).has(verification.key);
  const testReport = hasRun
    ? await reportOfTests(target, verification, [], { ranIn: '', credentials: [] })
    : undefined;
  return { result, testReport };
}

const isWhole = (reports: readonly (ReadReport<unknown> | undefined)[]): boolean =>
  reports.every(report => report && 'entries' in report);

const entriesOf = <T>(reports: readonly (ReadReport<T> | undefined)[]): T[] =>
  reports.flatMap(report => (report && 'entries' in report ? report.entries : []));

async function placeOf({ after }: ReviewedChange, root: string): Promise<RunnerPlace> {
  const files = await after.list();
  const modules = files.filter(path => posix.basename(path) === 'go.mod');
  const contents = await after.read(modules, limits.criteriaFileBytes);
  const goModules = new Map(
    [...contents].flatMap(([path, content]) =>
      content.kind === 'text' ? [[path, content.text] as const] : [],
    ),
  );
  return { root, files, goModules };
}

/** The part of a line coverage report that is about the change. */
async function coverageOfChange(
  target: ReviewedChange,
  measured: readonly MeasuredFile[],
  ranIn: string,
): Promise<ReadReport<FileLineCoverage>> {
  const byPath = measuredByPath(measured, await placeOf(target, ranIn));
  const changed = await addedLines(target, new Set([...byPath.keys()].filter(path => path !== undefined)));
  try {
    return {
      entries: [...changed]
        .filter(([, { hunks }]) => hunks.length > 0)
        .map(([path, source]) => changedLineCoverage(path, source, byPath.get(path) ?? [])),
    };
  } catch (error) {
    if (error instanceof Refusal) return { fault: `The line coverage report does not fit. ${error.message}` };
    throw error;
  }
}

/** A check's failed tests as findings. With none, it is the word that ends earlier ones. */
async function reportOfTests(
  target: ReviewTarget,
  { key, contract }: Verification,
  tests: readonly ReportedTest[],
  { ranIn, credentials }: Ran,
): Promise<PreparedReport> {
  const source = { name: contract.id, kind: 'tool' } as const;
  // A change to criteria alone can always be approved, even over a base whose tests fail.
  const blocks =
    contract.blocking && target.changed.paths.some(path => !target.selection.criteriaPaths.has(path));
  const failed = tests.filter(({ failure }) => failure);
  const shown = failed.slice(0, mostFindings);
  const places = shown.length > 0 ? placeFailures(shown, await placeOf(target, ranIn)) : [];
  const findings: ReportedFinding[] = [];
  for (const [index, test] of shown.entries()) {
    const { message = '', details = '' } = test.failure ?? {};
    findings.push({
      source,
      ruleId: await redactText(testId(test), credentials, messageCharacters),
      priority: blocks ? 'P1' : 'P2',
      message: await redactText(
        `${test.name} failed${message ? `: ${message}` : '.'}`,
        credentials,
        messageCharacters,
      ),
      reasoning: { evidence: await redactText(details, credentials, detailCharacters) },
      ...places[index],
    });
  }

  const earlier = testRunsIn(await readHistory(target)).get(key) ?? [];
  const failedBefore = new Set(
    earlier.flatMap(({ report }) => report.report.findings.map(each => each.rule_id)),
  );
  const now = (status: ReportedTest['status']): string[] => [
    ...new Set(
      tests.flatMap(test => (test.status === status && failedBefore.has(testId(test)) ? testId(test) : [])),
    ),
  ];
  const [passed, skipped] = [now('passed'), now('skipped')];
  const unprovenScope = [
    ...(skipped.length > 0 ? [`Failed earlier, and now skipped: ${listed(skipped)}.`] : []),
    ...(failed.length > shown.length ? [`${count(failed.length - shown.length, 'more test')} failed.`] : []),
  ];
  const { event, outlines } = await prepareReport(
    target,
    { format: 'junit', sources: [source], findings, unprovenScope },
    JSON.stringify(findings),
    { origin: { kind: 'verify', name: key }, covers: wholeCoverage(target).covers },
  );
  // A change breaks tests whose lines it does not touch.
  const counted = event.report.findings.map(finding => ({ ...finding, pre_existing: false }));
  return {
    outlines,
    event: {
      ...event,
      report: { ...event.report, findings: counted },
      ...(passed.length > 0 && { passed_tests: passed }),
    },
  };
}
