import { Refusal } from '../../base/refusal';
import { type ReportReader, reportLines } from '../report-format';
import { doubtAbout } from './doubts';

/** Only Markdown decoration may come first, so that a verdict mentioned within a sentence does not count. */
const verdictPattern = /^[ \t>#*_`-]*RESULT:[\s*_`]*(PASS|FAIL)(?![A-Za-z0-9]|_+[A-Za-z0-9])[\s*_`]*/;

/** A model that echoes its instructions has not given a verdict. */
const echoPattern = /PASS[\s*_`]*(\||\/|or\b)[\s*_`]*(RESULT:\s*)?FAIL/;

function verdictOn(line: string): string | undefined {
  const word = verdictPattern.exec(line)?.[1];
  return word === 'PASS' && echoPattern.test(line) ? undefined : word;
}

export const verdict: ReportReader = {
  format: 'verdict',
  recognises: ({ text }) => reportLines(text).some(line => verdictOn(line) !== undefined),
  read({ text }, options) {
    const source = { name: 'reviewer', ...options.source, kind: 'reviewer' } as const;
    const lines = reportLines(text);
    const failed = lines.some(line => verdictOn(line) === 'FAIL');
    const doubt = failed ? undefined : doubtAbout(lines);
    if (doubt !== undefined)
      throw new Refusal(
        'ambiguous_report',
        `The reply says "RESULT: PASS", but it ${doubt}. Give one verdict alone on the first line, or the JSON alone.`,
      );
    const body = lines
      .filter(line => verdictPattern.exec(line)?.[0] !== line)
      .join('\n')
      .trim();
    if (!failed) return { sources: [source], findings: [], remarks: body };
    const message = body || 'The reviewer failed the change and gave no reason.';
    return { sources: [source], findings: [{ source, priority: 'P1', message, failedVerdict: true }] };
  },
};
