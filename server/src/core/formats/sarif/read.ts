import { type SarifResult, type SarifRun, validate } from '../../../generated/sarif-log';
import { Refusal } from '../../base/refusal';
import type { ReportContent, ReportedFinding } from '../../model/report';
import { type ReportReader, conform, nothingReviewed } from '../report-format';
import { SarifLocations } from './locations';
import { SarifRules } from './rules';

const priorities = { error: 'P1', warning: 'P2', note: 'P3', none: 'P3' } as const;

export const sarif: ReportReader = {
  format: 'sarif',
  recognises: ({ json }) => 'runs' in json || json.version === '2.1.0',
  read({ json }) {
    const runs = (conform(validate, json).runs ?? []).map((run, index) => readRun(run, `runs[${index}]`));
    if (runs.length === 0) throw nothingReviewed('The log has no runs');
    return {
      sources: [...new Map(runs.flatMap(run => run.sources).map(source => [source.name, source])).values()],
      findings: runs.flatMap(run => run.findings),
      commit: runs.find(run => run.commit)?.commit,
      unprovenScope: runs.flatMap(run => run.unprovenScope ?? []),
    };
  },
};

function readRun(run: SarifRun, at: string): ReportContent {
  const rules = new SarifRules(run, at);
  const source = { name: rules.toolName, kind: 'tool' } as const;
  const errors = errorsOf(run);
  const failed = run.invocations?.findIndex(didNotFinish) ?? -1;
  if (failed >= 0) {
    const cause = errors[0] === undefined ? '' : ` It says: ${JSON.stringify(errors[0])}`;
    throw new Refusal(
      'tool_failed',
      `${source.name} did not finish (${at}.invocations[${failed}]). Fix the cause and run it again.${cause}`,
    );
  }
  // In SARIF an empty list means that nothing was found, and no list that nothing was tried.
  if (!run.results) throw nothingReviewed(`${at}.results is missing`);

  const locations = new SarifLocations(run, source.name);
  const findings = run.results.flatMap((result, index): ReportedFinding[] => {
    if (result.kind === 'pass' || result.kind === 'notApplicable' || result.baselineState === 'absent')
      return [];
    const place = `${at}.results[${index}]`;
    const { level, ...described } = rules.describe(result, place);
    const located = locations.locate(result, place);
    return [
      { source, priority: priorities[level], ...described, ...located, suppression: suppressionOf(result) },
    ];
  });
  return {
    sources: [source],
    findings,
    commit: run.versionControlProvenance?.[0]?.revisionId,
    unprovenScope: errors.map(error => `${source.name} could not check everything: ${error}`),
  };
}

function didNotFinish(invocation: NonNullable<SarifRun['invocations']>[number]): boolean {
  const { executionSuccessful, exitSignalName, exitSignalNumber, processStartFailureMessage } = invocation;
  return (
    executionSuccessful === false ||
    [exitSignalName, exitSignalNumber, processStartFailureMessage].some(Boolean)
  );
}

/** The tool's own errors, as opposed to those it found. */
function errorsOf({ invocations = [] }: SarifRun): string[] {
  return invocations
    .flatMap(({ toolConfigurationNotifications = [], toolExecutionNotifications = [] }) => [
      ...toolConfigurationNotifications,
      ...toolExecutionNotifications,
    ])
    .filter(({ level }) => level === 'error')
    .map(({ message }) => message?.text ?? 'It reports an error of its own.');
}

/** A suppression that is rejected or still under review sets nothing aside. */
function suppressionOf({ suppressions }: SarifResult): string | undefined {
  const accepted = suppressions?.find(({ status = 'accepted' }) => status === 'accepted');
  if (!accepted) return undefined;
  if (accepted.justification?.trim()) return accepted.justification;
  return `Suppressed ${accepted.kind === 'inSource' ? 'in the source' : 'outside the source'}, with no reason given.`;
}
