import type { Expectation } from '../../../core/model/criteria';
import type { Report, ReportedFinding } from '../../../core/model/report';

export interface Grade {
  readonly passed: boolean;
  readonly detail: string;
}

/** Reviewers differ on which line of a statement to cite. */
const lineTolerance = 2;

/** A review fails a diff when it would stop the change or send it to a person. */
const isGrave = ({ priority }: ReportedFinding): boolean => priority === 'P0' || priority === 'P1';

/** Grades the reports on every part of one case. No model has a say. */
export function grade({ verdict, perspective, place }: Expectation, reports: readonly Report[]): Grade {
  const findings = reports.flatMap(report => report.findings);
  const cites = ({ ruleId }: ReportedFinding): boolean =>
    ruleId?.toLowerCase() === perspective?.toLowerCase();
  const failed = (detail: string): Grade => ({ passed: false, detail });
  if (verdict === 'pass') {
    const unwanted = findings.find(
      finding => isGrave(finding) || (perspective !== undefined && cites(finding)),
    );
    return unwanted
      ? failed(
          `It should pass, but got a ${unwanted.priority}: ${unwanted.message.trim().split('\n', 1).join('')}`,
        )
      : { passed: true, detail: 'The reviewer passed it.' };
  }

  const grave = findings.filter(isGrave);
  if (grave.length === 0) return failed('It should fail, but got no P0 or P1 finding.');
  if (grave.some(({ failedVerdict }) => failedVerdict)) {
    const ungraded = (perspective ?? place) ? ' A bare verdict has no perspective or line to grade.' : '';
    return { passed: true, detail: `The reviewer failed it.${ungraded}` };
  }
  const citing = grave.filter(finding => perspective === undefined || cites(finding));
  if (citing.length === 0) return failed(`It failed, but not under ${perspective ?? ''}.`);
  if (place && !citing.some(finding => isAt(finding, place)))
    return failed(`It failed, but not at ${place.file}:${place.line}.`);
  return { passed: true, detail: 'The reviewer failed it.' };
}

function isAt({ path, range }: ReportedFinding, { file, line }: NonNullable<Expectation['place']>): boolean {
  if (!range || !('line' in range) || ![file, `b/${file}`, `./${file}`].includes(path?.text ?? ''))
    return false;
  return range.line - lineTolerance <= line && line <= (range.endLine ?? range.line) + lineTolerance;
}
