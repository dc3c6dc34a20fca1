import type { ReviewReport, VerificationReport } from '../../app/review/review';
import { count, listed } from '../../core/base/wording';
import { describeFault } from '../../core/evidence/freshness';
import { describeCounts } from '../../core/evidence/test-results';
import type { FindingReport } from '../../core/findings/finding-report';
import type { Reason } from '../../core/gate/reasons';
import { describeEdits, planApprovalStep } from '../../core/gate/required-checks';
import { describeRefuted } from '../../core/gate/unproven';
import { reviewerStep } from '../../core/review/reviews';
import type { StepReport } from '../../core/review/steps';
import {
  bullet,
  coverageLines,
  gapsOf,
  headline,
  joined,
  messagesOf,
  mostListed,
  nextStepLines,
  nextStepOf,
  runLine,
} from './answer';
import { findingLines } from './findings';
import { approvalLines } from './gate';
import { outputLines, tokenLines } from './review';
import { type Style, plain } from './style';
import { abridged, section } from './table';

/** A check that did not pass. */
interface Fault {
  readonly id: string;
  readonly sentence: string;
  readonly output: readonly string[];
}

/** The decision, why, and one next step. The gate, the steps and the checks often know the same fact, which is said once. */
export function reviewAnswer(report: ReviewReport, style: Style): string[] {
  const { reasons, steps } = report;
  const shortfall = shortfallOf(report, style);
  const { lead, next } = shortfall ?? { lead: headline(report, style), next: nextStepOf(reasons, style) };
  const findings = sortFindings(report);
  const why = messagesOf(reasons.filter(reason => !findings.deciding.some(each => isAbout(reason, each))));
  const shownRefuted = findings.others.slice(0, mostListed).flatMap(describeRefuted);
  const gaps = gapsOf(report, !shortfall).filter(gap => !shownRefuted.includes(gap));

  const faults = report.verifications.flatMap(each => faultOf(each, style));
  const told = [...why, ...gaps];
  const untold = [
    ...faults
      .filter(fault => !told.some(sentence => tells(sentence, fault)))
      .map(({ id, sentence }) => `${id} did not pass. ${sentence}`),
    ...steps.flatMap(step => stepTrouble(step, told)),
    ...heldBack(report),
  ];
  const withOutput = (sentence: string): string[] => [
    bullet(sentence),
    ...(faults.find(fault => tells(sentence, fault))?.output ?? []),
  ];

  const takesModel = steps.some(({ step }) => step === reviewerStep);
  const isModelMissing = takesModel && !report.reviewed && report.tokens.sent === 0 && reasons.length === 0;
  const hint = isModelMissing ? '--model adds a review, and --verbose shows more.' : '--verbose shows more.';
  return joined(
    [
      lead,
      ...approvalLines(report),
      ...(findings.approved > 0 ? [`    It covers ${count(findings.approved, 'finding')}.`] : []),
      ...someFindings(findings.deciding, style),
      ...abridged(why, mostListed, '--verbose lists all').flatMap((line, index) =>
        index < mostListed ? withOutput(line) : line,
      ),
      ...untold.flatMap(withOutput),
      ...section(style.bold('Findings that do not block'), someFindings(findings.others, style)),
      ...section(style.bold('Not proved'), gaps.flatMap(withOutput)),
    ],
    [...doneLines(report, style), ...runLine(report, hint, style), ...next],
  );
}

/** How the checks went, which the exit code of `verify` follows, and then what that means for the merge. */
export function verifyAnswer(report: ReviewReport, style: Style): string[] {
  const ran = report.steps.filter(({ step, status }) => step === 'verify' && status !== 'skipped');
  return [...ran.map(step => style.bold(plain(summaryOf(step)))), ...reviewAnswer(report, style)];
}

const summaryOf = ({ summary, detail }: StepReport): string => summary ?? detail;

/** What replaces the gate's answer when the review itself fell short of it, as its exit code then says. */
function shortfallOf(report: ReviewReport, style: Style): { lead: string; next: string[] } | undefined {
  const { decision, run_id, steps, stale } = report;
  const warn = (sentence: string): string => style.bold(style.yellow(sentence));
  if (stale)
    return {
      lead: warn('Not ready to merge: the change was edited during the review.'),
      next: nextStepLines('Review it again. This is about the earlier bytes.', style),
    };
  if (steps.some(({ status }) => status === 'waiting') && decision !== 'blocked')
    return {
      lead: warn('Not ready to merge: a person must approve the plan first.'),
      next: nextStepLines(planApprovalStep(run_id ?? undefined), style),
    };
  if (decision === 'allowed' && steps.some(({ status }) => status === 'unchecked'))
    return { lead: warn('You can merge, though something could not be checked.'), next: [] };
  return undefined;
}

function isAbout({ code, key }: Reason, { blocking, fingerprint }: FindingReport): boolean {
  return code === 'blocking_finding' ? blocking : key?.endsWith(`:${fingerprint}`) === true;
}

function sortFindings({ findings, reasons }: ReviewReport): {
  deciding: FindingReport[];
  others: FindingReport[];
  approved: number;
} {
  const forPerson = findings.filter(({ effect }) =>
    ['needs_approval', 'dismissed', 'outdated'].includes(effect),
  );
  const open = forPerson.filter(finding => reasons.some(reason => isAbout(reason, finding)));
  return {
    deciding: [...findings.filter(({ blocking }) => blocking), ...open],
    others: findings.filter(({ effect }) => effect === 'advisory' || effect === 'elsewhere'),
    approved: forPerson.length - open.length,
  };
}

function someFindings(findings: readonly FindingReport[], style: Style): string[] {
  const rest = findings.length - mostListed;
  return [
    ...findingLines(findings.slice(0, mostListed), style),
    ...(rest > 0 ? [`  and ${rest} more (sluice findings list)`] : []),
  ];
}

function faultOf({ id, result, edited_meanwhile }: VerificationReport, style: Style): Fault[] {
  if (!result)
    return edited_meanwhile.length > 0 ? [{ id, sentence: describeEdits(edited_meanwhile), output: [] }] : [];
  return result.status === 'PASS'
    ? []
    : [{ id, sentence: describeFault(result), output: outputLines(result, style) }];
}

const tells = (sentence: string, fault: Fault): boolean =>
  ` ${sentence}`.includes(` ${fault.id} `) && sentence.includes(fault.sentence);

/** What `validate` and `verify` could not do, the gate and the checks have said in other words. */
function stepTrouble(report: StepReport, told: readonly string[]): string[] {
  const { step, status, detail } = report;
  const isNews = (text: string): boolean => !told.some(sentence => sentence.includes(text));
  if (status === 'waiting') return [summaryOf(report)].filter(isNews);
  return status === 'unchecked' && step !== 'verify' && step !== 'validate' ? [detail].filter(isNews) : [];
}

function heldBack({ steps, verifications }: ReviewReport): string[] {
  const names: Record<string, string | false> = {
    [reviewerStep]: 'the review',
    eval: 'the evals',
    verify: verifications.some(({ result }) => !result) && 'the tests',
    secrets: false,
    check: false,
  };
  const held = steps
    .filter(({ held_by }) => held_by !== undefined)
    .flatMap(({ step }) => names[step] ?? step.replace('gate:', ''))
    .filter(name => name !== false);
  return held.length > 0 ? [`Held back until that is settled: ${listed(held)}.`] : [];
}

/** What did look at the change. */
function doneLines(report: ReviewReport, style: Style): string[] {
  const { steps, verifications, findings, risk_level } = report;
  const passed = [
    ...steps.flatMap(({ step, status }) =>
      status === 'passed' && step.startsWith('gate:') ? step.slice('gate:'.length) : [],
    ),
    ...verifications.flatMap(({ id, result }) =>
      result?.truth_status === 'PASS' ? id + (result.tests ? ` (${describeCounts(result.tests)})` : '') : [],
    ),
  ];
  const asked = steps.filter(
    ({ step, status, reused }) =>
      (step === reviewerStep || step === 'eval') && !reused && (status === 'passed' || status === 'failed'),
  );
  const older = findings.filter(({ effect }) => effect === 'pre_existing').length;
  return [
    ...[
      ...(passed.length > 0 ? [`Passed: ${listed(passed)}.`] : []),
      ...(verifications.length === 0 && risk_level !== 'Plain'
        ? ['No test ran, since no command is set for this change.']
        : []),
      ...coverageLines(report),
      ...(older > 0
        ? [`Not listed: ${count(older, 'finding')} in code that this change does not touch.`]
        : []),
      ...asked.map(summaryOf),
    ].map(plain),
    ...tokenLines(report).map(style.dim),
  ];
}
