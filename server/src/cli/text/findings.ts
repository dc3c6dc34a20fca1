import type { FindingsReport } from '../../app/findings/list-findings';
import { count } from '../../core/base/wording';
import {
  type FindingReport,
  describePlace,
  describeQuote,
  refutationOf,
} from '../../core/findings/finding-report';
import { type Style, plain } from './style';
import { section, table } from './table';

const effects: Readonly<Record<FindingReport['effect'], string>> = {
  blocks: 'blocks',
  needs_approval: 'needs approval',
  dismissed: 'dismissed',
  outdated: 'needs approval',
  advisory: '',
  pre_existing: 'pre-existing',
  elsewhere: 'not in this change',
};

export function findingLines(findings: readonly FindingReport[], style: Style, verbose = false): string[] {
  const headings = table(
    findings.map(finding => [
      style.dim(finding.id),
      (finding.blocking ? style.red : finding.priority === 'P3' ? style.dim : style.yellow)(finding.priority),
      plain(describePlace(finding)),
      plain([finding.source, finding.rule_id ?? ''].join(' ').trim()),
      (finding.blocking ? style.red : style.dim)(tagsOf(finding).join(', ')),
    ]),
  );
  return findings.flatMap((finding, index) => [
    headings[index] ?? '',
    ...(verbose ? finding.message.trim().split(/\r?\n/) : [opening(finding.message.trim())]).map(
      line => `    ${plain(line)}`,
    ),
    ...detailsOf(finding, verbose).map(line => `    ${style.dim(plain(line))}`),
  ]);
}

const opening = (message: string): string => (message.length > 400 ? `${message.slice(0, 400)}…` : message);

function tagsOf(finding: FindingReport): string[] {
  return [
    effects[finding.effect],
    refutationOf(finding) === undefined ? '' : 'refuted',
    finding.placement === 'placed' ? '' : finding.placement,
    finding.triage === 'open' ? '' : finding.triage.replace('_', ' '),
    finding.suppression === null ? '' : 'suppressed',
    finding.cites_unfired_rule ? 'cites a rule that did not fire' : '',
    finding.names_other_commit ? 'about another commit' : '',
  ].filter(tag => tag !== '');
}

function detailsOf(finding: FindingReport, verbose: boolean): string[] {
  // The tag says enough of a blocker that stands where this very change was faulted.
  const isPlainBlocker = finding.blocking && finding.placement === 'placed' && !finding.carried;
  const weighs =
    !isPlainBlocker && ['blocks', 'needs_approval', 'outdated', 'dismissed'].includes(finding.effect);
  const reasoning = {
    Invariant: finding.violated_invariant,
    Affects: finding.affected_path,
    Evidence: finding.evidence,
    Advice: finding.advice,
    'Could be checked by': finding.checker_candidate,
    Triage: finding.triage_reason,
  };
  return [
    ...(finding.placement === 'unplaced' && finding.placement_reason !== null
      ? [finding.placement_reason]
      : []),
    ...(weighs || verbose || finding.check ? [finding.effect_reason] : []),
    ...checkLines(finding, verbose),
    ...(verbose
      ? Object.entries(reasoning).flatMap(([label, text]) => (text ? [`${label}: ${text}`] : []))
      : []),
  ];
}

/** A refutation is all that stands between a blocker and the merge, so its code is always shown. */
function checkLines({ check, effect }: FindingReport, verbose: boolean): string[] {
  if (!check || (check.verdict === 'undecided' && !verbose)) return [];
  const quotes = verbose || effect === 'advisory' ? check.quotes : [];
  return [
    `Check by ${check.by}: ${check.verdict}. ${check.reason}`.trim(),
    ...quotes.flatMap(quote => [describeQuote(quote), ...quote.text.split('\n').map(line => `| ${line}`)]),
  ];
}

export function findingsText(report: FindingsReport, style: Style, verbose = false): string[] {
  const { findings, run_id, stale, sources, unread } = report;
  const blocking = findings.filter(finding => finding.blocking).length;
  const run =
    run_id === null ? '' : ` Run ${run_id}${stale ? style.yellow(' (stale: the change has moved on)') : ''}.`;
  const none =
    sources.length > 0
      ? `No findings from ${plain(sources.join(', '))}.`
      : 'No findings, and nobody has reported yet. Try "sluice review" or "sluice findings import".';
  const tally = `${count(findings.length, 'finding')}, ${blocking > 0 ? style.red(`${blocking} blocking`) : 'none blocking'}.`;
  return [
    ...findingLines(findings, style, verbose),
    ...(findings.length > 0 ? ['', tally + run] : [none + run]),
    ...section(
      style.red('Could not be read'),
      unread.map(line => `  ${plain(line)}`),
    ),
  ];
}
