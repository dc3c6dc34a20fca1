import type { Diagnostic } from 'vscode-languageserver/node';
import { remember } from '../../core/base/collections';
import { annotationOf } from '../../core/findings/finding-report';
import type { DiagnosticsByUri } from '../diagnostic-board';
import type { FindingReport } from '../messages/findings';
import { rangeOfRegion } from '../positions';
import type { Project } from '../project';
import { severities } from './diagnostics';

// The protocol has no diagnostic without a range. An empty one at the start marks no text.
const wholeFile = { line: 1, column: 1, end_line: 1, end_column: 1 };

export function diagnosticOfFinding(finding: FindingReport): Diagnostic | undefined {
  if (finding.placement !== 'placed' || finding.dismissed) return undefined;
  const { region, level, source, ruleId, message } = annotationOf(finding);
  return {
    range: rangeOfRegion(region ?? wholeFile),
    severity: severities[level],
    source,
    code: ruleId,
    relatedInformation: finding.precedents?.map(({ id, title, location }) => ({
      location,
      message: `Precedent ${id}: ${title}`,
    })),
    codeDescription: finding.help_url === null ? undefined : { href: finding.help_url },
    message: region ? message : `In this file as a whole: ${message}`,
  };
}

export function diagnosticsOfFindings(
  project: Project,
  findings: readonly FindingReport[],
): DiagnosticsByUri {
  const byUri = new Map<string, Diagnostic[]>();
  for (const finding of findings) {
    const diagnostic = diagnosticOfFinding(finding);
    if (diagnostic && finding.file !== null)
      remember(byUri, project.uriOf(finding.file), () => []).push(diagnostic);
  }
  return byUri;
}
