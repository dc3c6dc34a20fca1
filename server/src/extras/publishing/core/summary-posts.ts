import { groupBy } from '../../../core/base/collections';
import { paragraphs } from '../../../core/base/markdown';
import { count, listed } from '../../../core/base/wording';
import type { FindingReport } from '../../../core/findings/finding-report';
import { inPlainWords } from '../../../core/gate/plain-words';
import type { Decision, ReasonCode } from '../../../core/gate/reasons';
import { type CommentLink, findingItem, leftOut, openFindings } from './finding-posts';
import { type FiredRuleSummary, type Material, describeBytes } from './material';
import { anonymised } from './privacy';
import { type Writer, folded, sizeLimits } from './writer';

export const decisionWords: Readonly<Record<Decision, string>> = {
  allowed: 'allowed',
  blocked: 'blocked',
  unchecked: 'could not be checked',
  needs_approval: 'waiting for approval',
};

/** For the reasons whose own sentences name people or runs, or quote output. */
const retold: Partial<Record<ReasonCode, (amount: number) => string>> = {
  blocking_finding: amount => `${count(amount, 'finding blocks', 'findings block')} this change.`,
  rejected: () => 'A person rejected this change.',
  dismissed_blocker: amount => `${count(amount, 'blocker was', 'blockers were')} dismissed.`,
  outdated_blocker: amount => `The lines of ${count(amount, 'blocker')} changed, with no review since.`,
  unsupported_finding: amount =>
    `${count(amount, 'serious finding needs', 'serious findings need')} a person.`,
  void_approval: () =>
    'An approval was found that does not count for this change as it now is, and neither do its dismissals.',
  damaged_run: () => 'The record of a run is damaged.',
  unread_report: () => 'A report could not be read, and may hold a blocker.',
};
const isOfCheck = (code: ReasonCode): boolean => /^(verify|eval)_failed$|_(not_run|waived)$/.test(code);
const checkWords = { failed: 'failed', not_run: 'has not run', could_not_run: 'could not run' };

function why({ verdict, checks, isApproved, isReviewed }: Material): string[] {
  if (verdict.decision === 'allowed') {
    if (isApproved) return ['A person approved this change.'];
    return [`Nothing blocks this change${isReviewed ? '' : ', though no model has reviewed all of it'}.`];
  }
  const unmet = checks.flatMap(({ name, status }) =>
    status === 'passed' ? [] : `${name} ${checkWords[status]}.`,
  );
  const told = [...groupBy(verdict.reasons, ({ code }) => code)].flatMap(([code, reasons]) =>
    isOfCheck(code)
      ? unmet
      : (retold[code]?.(reasons.length) ?? reasons.map(({ message }) => inPlainWords(message))),
  );
  return [...new Set(told)];
}

/** The gate's own next steps are for the clone that holds the run, which a pull request's reader does not have. */
function nextStep({ verdict, hasSigners }: Material): string | undefined {
  const [gravest] = verdict.reasons;
  const pull =
    "checks out this branch and runs `sluice run pull` (in the editor, **Sluice: Pull CI's Review**)";
  const noSigners =
    'No approval can reach CI until `sluice init --signer` has enrolled a signer in the base.';
  if (!gravest) return undefined;
  if (gravest.code === 'blocking_finding')
    return `Fix what blocks, and push. If a finding is wrong, an approver ${pull}, dismisses it, approves and pushes the signed file.${hasSigners ? '' : ` ${noSigners}`}`;
  if (gravest.decision === 'blocked') return "Fix it, and push. The job's log has the details.";
  if (gravest.code === 'job_failed') return gravest.next_step;
  if (gravest.decision === 'needs_approval')
    return hasSigners
      ? `An approver ${pull}, reads the change, approves it and pushes the signed file.`
      : `Have a person read this change. ${noSigners}`;
  return verdict.reasons.some(({ code }) => code.startsWith('review_'))
    ? "The review job's log has the cause. Put that right, and run it again. If this comes from a fork, which gets no secrets, a maintainer reads the commits and pushes them to a branch of this repository."
    : "See the job's log for what could not be checked, put that right and run it again.";
}

/** What the pull request's inline comments hold. */
export interface Inline {
  readonly linkTo: (finding: FindingReport) => CommentLink;
  readonly fixed: number;
}

function findingsPart(material: Material, writer: Writer, inline: Inline | undefined): string {
  const open = openFindings(material).map(finding => ({ finding, where: inline?.linkTo(finding) }));
  // Advice that has a comment is not said twice.
  const shown = open.filter(
    ({ finding, where }) => finding.effect !== 'advisory' || typeof where !== 'object',
  );
  const items = shown.map(({ finding, where }) => findingItem(finding, material, writer, where));
  const advice = open.length - shown.length;
  const tally = [
    advice > 0 && `${count(advice, 'inline comment is', 'inline comments are')} advice.`,
    inline?.fixed && `${count(inline.fixed, 'earlier finding is', 'earlier findings are')} fixed.`,
  ];
  return paragraphs(writer.section('Findings', items, { unfolded: 10 }), tally.filter(Boolean).join(' '));
}

function firedItem({ name, path, line, cause, files }: FiredRuleSummary, writer: Writer): string {
  const place = writer.code(line === undefined ? path : `${path}:${line}`);
  const others = files > 1 ? ` and ${count(files - 1, 'more file')}` : '';
  return `${writer.text(name)}: ${writer.text(cause ?? 'by its path')} (${place}${others})`;
}

function unrunItems({ lineCoverage }: Material, writer: Writer): string[] {
  const { files = [], unmeasured = [] } = lineCoverage ?? {};
  return [
    ...files.flatMap(({ path, missed }) => {
      const runs = missed.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
      return runs.length > 0 ? `${writer.code(path)}: ${listed(runs)}` : [];
    }),
    ...unmeasured.map(({ path }) => `${writer.code(path)}: no coverage report holds it`),
  ];
}

export function summaryText(material: Material, writer: Writer, inline?: Inline): string {
  const { verdict, risk, evidence, unproven, fired, machine } = material;
  const sentence = (text: string): string => writer.text(anonymised(text, machine));
  const short = (title: string, items: readonly string[], unfolded: number): string | undefined =>
    writer.section(title, items, { unfolded, bytes: sizeLimits.shortListBytes });
  const reasons = why(material).map(sentence);
  const next = nextStep(material);
  const details = paragraphs(short('Checks', evidence.map(sentence), Infinity), leftOut(material));
  return paragraphs(
    writer.heading(`Sluice: ${decisionWords[verdict.decision]}`),
    reasons.length > 1 ? short('Why', reasons, 5) : reasons[0],
    next && `**Next:** ${next}`,
    findingsPart(material, writer, inline),
    short(
      'Rules that fired',
      fired.map(each => firedItem(each, writer)),
      3,
    ),
    short('Changed lines that no test ran', unrunItems(material, writer), 5),
    short('Not proved', unproven.map(sentence), 2),
    details && folded('What was checked', details),
    `Risk ${risk}, on ${describeBytes(material, writer)}.`,
  );
}
