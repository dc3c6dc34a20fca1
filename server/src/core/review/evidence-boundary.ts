import { listed } from '../base/wording';
import { matchingCases } from '../criteria/cases';
import { type Axes, type Tested, axesOf } from '../evidence/axes';
import { type Checked, describeFault } from '../evidence/freshness';
import { supports } from '../evidence/levels';
import { describeLineCoverage } from '../evidence/line-coverage';
import { checkTestDesign } from '../evidence/test-design';
import { describeCounts } from '../evidence/test-results';
import { PathIndex } from '../globs/path-index';
import type { ReportRecorded } from '../model/event';
import type { Overclaim } from '../model/evidence';
import type { LineCoverage } from '../model/test-report';
import type { Selection } from '../selection/select';
import { type Progress, isSameModel } from './progress';

/** Where the evidence ends, and which claims go past it. */
export interface Boundary {
  readonly provenPatterns: ReadonlySet<string>;
  readonly overclaims: readonly Overclaim[];
  readonly unproven: readonly string[];
}

export function evidenceBoundary(progress: Progress, reports: readonly ReportRecorded[]): Boundary {
  const { verified, runs, selection, writerModel } = progress;
  const proofs = verified.flatMap(({ evidence }) =>
    evidence?.result.truth_status === 'PASS' ? [evidence.result] : [],
  );
  const levels = [...new Set(proofs.map(({ evidence_level }) => evidence_level))];
  const had =
    levels.length > 0
      ? `the passing evidence on these bytes is only ${levels.join(', ')}`
      : 'there is no passing evidence on these bytes';

  const overclaims = reports.flatMap(
    ({ report: { overclaim_findings, claimed_evidence_level: claimed } }) => [
      ...overclaim_findings.map(text => ({
        code: 'overclaim' as const,
        message: `A reviewer found an overclaim: ${text}`,
        claim: text,
      })),
      ...(claimed && !supports(levels, claimed)
        ? [
            {
              code: 'evidence_escalation' as const,
              message: `The work claims ${claimed} evidence, but ${had}.`,
              claim: claimed,
            },
          ]
        : []),
    ],
  );

  const design = runs.flatMap(run => run.all('test_design_submitted')).at(-1)?.design;
  const selfReviews = reports
    .flatMap(({ report }) => report.sources)
    .filter(({ kind, model }) => kind === 'reviewer' && isSameModel(model, writerModel));
  return {
    // A case speaks for a pattern only at the pattern's own level.
    provenPatterns: new Set(
      selection.tests
        .flatMap(({ selected }) => selected.map(({ pattern }) => pattern))
        .filter(({ id, evidenceLevel }) =>
          proofs.some(proof => proof.pattern_id === id && supports([proof.evidence_level], evidenceLevel)),
        )
        .map(({ id }) => id),
    ),
    overclaims: [...new Map(overclaims.map(overclaim => [overclaim.message, overclaim])).values()],
    unproven: [
      ...verified.flatMap(caveatsOf),
      ...casesLeftOut(selection),
      ...runs.flatMap(run => run.all('step_finished').flatMap(({ unproven_scope = [] }) => unproven_scope)),
      ...(design ? checkTestDesign(design, selection.tests).unproven_scope : []),
      ...selfReviews.map(
        ({ name }) => `${name} is the model that wrote the change, so it may share the writer's blind spots.`,
      ),
    ],
  };
}

/** Cases that match the change, and yet are not among its checks. */
function casesLeftOut({ criteria, tests, risk }: Selection): string[] {
  const written = criteria.files.flatMap(({ loads, cases }) => (loads ? (cases ?? []) : []));
  const inForce = new Set(criteria.cases);
  const leftOut = written.filter(contract => contract.draft || !inForce.has(contract));
  if (leftOut.length === 0) return [];
  const patternIds = tests.flatMap(({ selected }) => selected.map(({ pattern }) => pattern.id));
  return matchingCases(leftOut, new PathIndex(risk.paths.map(({ path }) => path)), patternIds).map(
    ({ id, file, draft }) =>
      `The case in ${file} matches this change but did not run: ${draft ? 'it is a draft' : `another has the id ${id}`}.`,
  );
}

function caveatsOf({
  verification: { contract, kind, isRequired },
  evidence,
  failedEarlier,
  failedWithout,
}: Checked): string[] {
  const { id } = contract;
  // The selection already lists patterns with no evidence, and the gate those that it waits for.
  if (!evidence) return kind === 'pattern' || isRequired ? [] : [`${id} has not run on these bytes.`];
  const { result } = evidence;
  if (result.status === 'BLOCK') return isRequired ? [] : [`${id} could not run. ${describeFault(result)}`];
  if (result.status === 'FAIL')
    return contract.blocking ? [] : [`${id} failed, but does not block. ${describeFault(result)}`];
  return [
    ...(result.truth_status === 'HOLD'
      ? [`${id} is only a probe, so its pass proves nothing about behaviour.`]
      : []),
    ...(failedWithout
      ? [
          `${id} failed in a temporary worktree without ${listed(failedWithout)}, then passed with more in place.`,
        ]
      : []),
    ...(failedEarlier
      ? [`${id} failed on these bytes, then passed when ${evidence.rerun_by ?? 'a person'} ran it again.`]
      : []),
  ];
}

/** All that has looked at these bytes, each as a sentence. */
export function describeEvidence(
  { runs, verified }: Progress,
  lineCoverage: LineCoverage | undefined,
  nameOfPassed = (id: string): string => id,
): string[] {
  const sources = runs
    .flatMap(run => run.all('report_recorded'))
    .flatMap(({ origin, report }) => (origin.kind === 'verify' ? [] : report.sources));
  return [
    ...new Set(
      sources.map(
        ({ name, kind, model }) =>
          `${name}${model && model !== name ? ` (${model})` : ''} ${kind === 'tool' ? 'scanned' : 'reviewed'} it.`,
      ),
    ),
    ...verified.flatMap(({ evidence }) => {
      if (!evidence) return [];
      const { case_id, title, status, truth_status, evidence_level, tests } = evidence.result;
      const name = truth_status === 'PASS' ? nameOfPassed(case_id) : case_id;
      return [
        `${name}: ${truth_status === 'PASS' ? `PASS, ${evidence_level}` : status === 'PASS' ? truth_status : status}${tests ? `, ${describeCounts(tests)}` : ''} (${title})`,
      ];
    }),
    ...(lineCoverage ? describeLineCoverage(lineCoverage) : []),
  ];
}

export function axesOfProgress({ verified }: Progress): Axes {
  const results = verified.map(
    ({ evidence }): Tested => evidence?.result ?? { status: 'NOT_RUN', partial_probe: false },
  );
  return axesOf(results, { publishable: verified.every(({ editedMeanwhile }) => !editedMeanwhile) });
}
