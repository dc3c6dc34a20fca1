import { Refusal } from '../../base/refusal';
import { type XmlElement, readXml } from '../../documents/xml';
import type { FindingSource } from '../../model/finding';
import type { ReportedFinding } from '../../model/report';
import { measureOf, pointAt, sharedFormatSource, toolBehind } from '../known-tools';
import { type ReportReader, brokenContract, priorityOfLevel } from '../report-format';

export const checkstyle: ReportReader = {
  format: 'checkstyle',
  recognises: ({ text }) => /^\s*(<[?!][^>]*>\s*){0,20}<checkstyle[\s/>]/.test(text),
  read({ text }, options) {
    const source = sharedFormatSource(options, 'checkstyle');
    const findings: ReportedFinding[] = [];
    let cause: string | undefined;
    try {
      // Some versions print their count on the same stream as the report.
      const xml = text.replace(/^Checkstyle ends with \d+ errors?\./m, '');
      readXml(xml, ['checkstyle'], element => {
        if (element.name === 'exception')
          cause ??= `It says: ${element.text
            .trim()
            .split(/[\r\n]/, 1)
            .join('')}`;
        else if (element.name === 'error' && element.attributes.severity !== 'ignore')
          findings.push(findingOf(element, source));
      });
    } catch (error) {
      // Checkstyle writes as it goes, so a crash leaves the tags open.
      if (!(error instanceof Refusal) || findings.length === 0 || text.includes('</checkstyle>')) throw error;
      cause = 'Its report ends too early.';
    }
    return {
      sources: [source],
      findings,
      failure: cause === undefined ? undefined : { tool: source.name, cause },
    };
  },
};

function findingOf(element: XmlElement, source: FindingSource): ReportedFinding {
  const { message, severity, source: ruleId } = element.attributes;
  if (message === undefined) throw brokenContract(`Line ${element.line}: an <error> has no message`);
  const path = element.parent?.attributes.name;
  const tool = toolBehind(source.name, ruleId, path);
  const version = element.parent?.parent?.attributes.version ?? '';
  // Before version 9, Checkstyle's parser counted UTF-16 units.
  const isOlder = tool?.name === 'Checkstyle' && /^[5-8]\./.test(version);
  const measure = isOlder ? ({ unit: 'utf-16', tabStops: true } as const) : measureOf(tool);
  return {
    source,
    ruleId,
    priority: priorityOfLevel(severity),
    message,
    path: path ? { text: path, isUri: false } : undefined,
    range: pointAt(measure, numberOf(element, 'line'), numberOf(element, 'column')),
  };
}

function numberOf({ attributes, line }: XmlElement, name: string): number {
  const written = attributes[name]?.trim() ?? '';
  // ESLint's formatter writes this for a finding with no place.
  if (written === '' || written === 'undefined') return 0;
  if (!/^-?\d{1,9}$/.test(written)) throw brokenContract(`Line ${line}: "${name}" must be a whole number`);
  return Number(written);
}
