import { type SarifResult, type SarifRun, validate } from '../../../generated/sarif-log';
import type { ReportContent, ReportedFinding } from '../../model/report';
import { type ReportReader, conform, nothingReviewed } from '../report-format';
import { SarifLocations } from './locations';
import { SarifRules } from './rules';

const priorities = { error: 'P1', warning: 'P2', note: 'P3', none: 'P3' } as const;

export const sarif: ReportReader = {
  format: 'sarif',
  recognises: ({ json }) => 'runs' in json || json.version === '2.1.0',
  read({ json }) {
    const written = conform(validate, json).runs ?? [];
    const runs = written.map((run, index) => readRun(run, `runs[${index}]`));
    if (runs.length === 0) throw nothingReviewed('The log has no runs');
    const findings = runs.flatMap(run => run.findings);
    // In SARIF an empty list means that nothing was found, and no list that nothing was tried.
    const idle = written.findIndex(run => !run.results);
    const [idleTool] = runs[idle]?.sources ?? [];
    const failure = runs.find(run => run.failure)?.failure;
    if (idleTool && !failure && findings.length === 0)
      throw nothingReviewed(`runs[${idle}].results is missing`);
    return {
      sources: [...new Map(runs.flatMap(run => run.sources).map(source => [source.name, source])).values()],
      findings,
      failure: failure ?? (idleTool && { tool: idleTool.name, cause: `runs[${idle}].results is missing.` }),
      commit: runs.find(run => run.commit)?.commit,
      unprovenScope: runs.flatMap(run => run.unprovenScope ?? []),
    };
  },
};

function readRun(run: SarifRun, at: string): ReportContent {
  const rules = new SarifRules(run, at);
  const source = { name: rules.toolName, kind: 'tool' } as const;
  const errors = errorsOf(run);
  const cause = errors[0] === undefined ? '' : `It says: ${JSON.stringify(errors[0])}`;
  const locations = new SarifLocations(run, source.name);
  const findings = (run.results ?? []).flatMap((result, index): ReportedFinding[] => {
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
    failure: run.invocations?.some(didNotFinish) ? { tool: source.name, cause } : undefined,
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
