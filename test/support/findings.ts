import { expect } from 'vitest';
import { Lines } from '../../server/src/core/base/lines';
import { applyEdits } from '../../server/src/core/base/span';
import { changedLines } from '../../server/src/core/findings/changed-lines';
import { resolvePaths } from '../../server/src/core/findings/paths';
import { placerFor } from '../../server/src/core/findings/placement';
import { recordReport } from '../../server/src/core/findings/record';
import { readReport } from '../../server/src/core/formats/reports';

const textOf = report => (typeof report === 'string' ? report : JSON.stringify(report, undefined, 2));

export function read(report, options) {
  const result = readReport(textOf(report), options);
  expect(result.message).toBeUndefined();
  return result.report;
}

/** The refusal, as "code: message". */
export function refusal(report, options) {
  const { kind, code, message } = readReport(textOf(report), options);
  expect(kind).toBe('refused');
  return `${code}: ${message}`;
}

export const sarifLog = (results, run = {}) => ({
  version: '2.1.0',
  runs: [{ tool: { driver: { name: 'lint' } }, results, ...run }],
});

export const sarifResult = (region, rest = {}, uri = 'a.ts') => ({
  ruleId: 'r1',
  level: 'error',
  message: { text: 'Wrong.' },
  locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
  ...rest,
});

export const review = (...findings) => ({
  reviewer: { name: 'second-reader' },
  findings: findings.map(finding => ({
    perspective_id: 'auth',
    priority: 'P1',
    file: 'a.ts',
    line: 1,
    message: 'Wrong.',
    ...finding,
  })),
  unproven_scope: [],
  overclaim_findings: [],
  worker_claimed_evidence_level: null,
});

/** Takes a report all the way to storage. A file that is not in `base` is new. */
export function record(written, files, { base = {}, options, ...context } = {}) {
  const report = read(written, options);
  const texts = new Map(Object.entries(files));
  const changed = [...texts].filter(([file, text]) => base[file] !== text);
  const recording = recordReport(report, {
    paths: resolvePaths(report, { root: '/home/me/app', files: [...texts.keys()] }),
    texts,
    changes: new Map(changed.map(([file, text]) => [file, changedLines(base[file] ?? '', text)])),
    firedRuleIds: new Set(['auth']),
    tools: new Map(),
    mask: text => text,
    ...context,
  });
  const stored = JSON.parse(JSON.stringify(recording.report));
  const placer = (finding, text) => placerFor(recording.outlines.get(finding.anchor.outline), text);
  return {
    stored,
    outlines: recording.outlines,
    findings: stored.findings,

    /** The text with a finding marked on it as `«flagged»`, or "outdated". */
    show(text, finding = stored.findings[0]) {
      const placement = placer(finding, text).place(finding.anchor);
      if (placement.kind === 'outdated') return 'outdated';
      const { start, end } = new Lines(text).spanOf(placement.region);
      return `${text.slice(0, start)}«${text.slice(start, end)}»${text.slice(end)}`;
    },

    /** The text with the lines where a finding last stood marked on it. */
    showLastKnown(text, finding = stored.findings[0]) {
      const { line, end_line } = placer(finding, text).lastKnown(finding.anchor);
      const lines = text.split('\n');
      lines[line - 1] = `«${lines[line - 1]}`;
      lines[end_line - 1] += '»';
      return lines.join('\n');
    },

    /** The text after a finding's suggestion, if that still applies. */
    fix(text, finding = stored.findings[0]) {
      const edits = placer(finding, text).editsOf(finding.suggestion);
      return edits && applyEdits(text, edits);
    },
  };
}
