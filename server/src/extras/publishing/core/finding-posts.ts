import { bullets, codeBlock, paragraphs } from '../../../core/base/markdown';
import { type FindingReport, describePlace, refutationOf } from '../../../core/findings/finding-report';
import {
  type FindingMarker,
  type ThreadState,
  keyOf,
  linesOf,
  sourceTagOf,
  tagOf,
  withMarker,
} from './finding-marker';
import type { InlinePlace } from './inline-place';
import { type Material, describeBytes } from './material';
import { relativised } from './privacy';
import type { InlineComment } from './publication';
import { type Writer, folded } from './writer';

/** Why a finding asks nothing of the pull request's author, if it does not. */
export function setAside(finding: FindingReport): 'dismissed' | 'refuted' | 'removed' | undefined {
  const { dismissed, effect, suppression } = finding;
  if (effect === 'elsewhere' || effect === 'pre_existing') return 'removed';
  // Such as a made-up key that the base excuses.
  if (dismissed || effect === 'dismissed' || (effect === 'advisory' && suppression)) return 'dismissed';
  return refutationOf(finding) === undefined ? undefined : 'refuted';
}

/** Blockers first, then what waits for a person. */
export const urgencyOf = ({ blocking, effect }: FindingReport): number =>
  blocking ? 0 : effect === 'advisory' ? 2 : 1;

export function openFindings({ findings }: Pick<Material, 'findings'>): FindingReport[] {
  return findings.filter(finding => !setAside(finding)).sort((a, b) => urgencyOf(a) - urgencyOf(b));
}

export function leftOut({ findings }: Material): string | false {
  const amounts = {
    dismissed: findings.filter(finding => setAside(finding) === 'dismissed'),
    'refuted by a check': findings.filter(finding => setAside(finding) === 'refuted'),
    'in code that this change leaves alone': findings.filter(({ effect }) => effect === 'pre_existing'),
  };
  const parts = Object.entries(amounts).flatMap(([what, { length }]) => (length ? `${length} ${what}` : []));
  return parts.length > 0 && `Not listed: ${parts.join(', ')}.`;
}

function weight(finding: FindingReport): string {
  return `**${finding.priority}${[', blocks', ', needs a person', ''][urgencyOf(finding)] ?? ''}**`;
}

function origin({ source, rule_id }: FindingReport, writer: Writer): string {
  return `From ${writer.text(source)}${rule_id === null ? '' : `, ${writer.code(rule_id)}`}.`;
}

function reasoning(finding: FindingReport, { machine }: Material, writer: Writer): string[] {
  const labelled = {
    Invariant: finding.violated_invariant,
    Affects: finding.affected_path,
    Evidence: finding.evidence,
    Advice: finding.advice,
  };
  return Object.entries(labelled).flatMap(([label, text]) =>
    text ? `**${label}:** ${writer.text(relativised(text, machine))}` : [],
  );
}

/** The address of a finding's inline comment, or why it has none. */
export type CommentLink =
  { readonly url: string | null } | 'outside the diff' | 'past the cap' | 'refused by the forge';

/** One line. It gives the reasoning only where no comment does. */
export function findingItem(
  finding: FindingReport,
  material: Material,
  writer: Writer,
  link?: CommentLink,
): string {
  const url = typeof link === 'object' ? link.url : undefined;
  const place = finding.file !== null && writer.code(describePlace({ ...finding, column: null }));
  const note = finding.placement === 'outdated' ? 'its lines have changed since' : link;
  return [
    `${weight(finding)}${place ? ` at ${place}` : ''}${typeof note === 'string' ? ` (${note})` : ''}:`,
    writer.text(relativised(finding.message, material.machine)),
    ...(url === undefined ? [...reasoning(finding, material, writer), origin(finding, writer)] : []),
    url && /^https?:\/\/[\w.:/#%~-]+$/.test(url) && `[Thread](${url})`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The info string of a suggestion on some lines, where the forge has suggestions. */
type SuggestionInfo = (lines: { line: number; startLine: number }) => string | undefined;

export interface Commenting {
  readonly material: Material;
  readonly writer: Writer;
  readonly suggestionInfo?: SuggestionInfo | undefined;
}

/** `lines` are those that the comment is on. An earlier push's comment may be on others than `place`. */
export function openComment(
  finding: FindingReport,
  place: InlinePlace | undefined,
  lines: Pick<FindingMarker, 'line' | 'length' | 'text'>,
  commenting: Commenting,
): string {
  const { material, writer } = commenting;
  const body = paragraphs(
    `${weight(finding)} ${writer.text(relativised(finding.message, material.machine))}`,
    bullets(reasoning(finding, material, writer)),
    origin(finding, writer),
    place && linesOf(place).text === lines.text && suggestion(finding, place, commenting),
  );
  const tags = { source: sourceTagOf(finding), rule: tagOf(finding.rule_id) };
  return withMarker(body, { ...lines, ...tags, key: keyOf(finding.fingerprint), state: 'open' });
}

export function newComment(
  finding: FindingReport,
  place: InlinePlace,
  commenting: Commenting,
): InlineComment {
  const { path, first, last, source } = place;
  return {
    ...{ path, line: last, body: openComment(finding, place, linesOf(place), commenting) },
    ...(first < last && { start_line: first }),
    ...(source.oldPath !== undefined && { old_path: source.oldPath }),
  };
}

const suggestionStart = /\n\nSuggested, for [^]*$/;

function suggestion(
  { fingerprint }: FindingReport,
  { first, last }: InlinePlace,
  { material, suggestionInfo }: Commenting,
): string | undefined {
  const text = material.replacements.get(fingerprint);
  if (text === undefined) return undefined;
  const info = suggestionInfo?.({ line: last, startLine: first });
  const lines = first === last ? 'this line' : `the ${last - first + 1} lines that end here`;
  if (text === '' && info === undefined) return `Suggested, for ${lines}: delete.`;
  // A blank line in the block would be put in the file.
  return `Suggested, for ${lines}:\n\n${codeBlock(text, info).replace(/\n\n(?=`+$)/, text === '' ? '\n' : '$&')}`;
}

export type Ending = Exclude<ThreadState, 'open'>;

function verdictOn(
  state: Ending,
  finding: FindingReport | undefined,
  { material, writer }: Commenting,
): string {
  const at = describeBytes(material, writer);
  const because = (reason: string | null | undefined): string =>
    reason ? `: ${writer.text(relativised(reason, material.machine))}` : '.';
  switch (state) {
    case 'fixed':
      return `**Fixed** as of ${at}.`;
    case 'dismissed':
      return finding?.suppression && !finding.dismissed
        ? `**Suppressed**${because(finding.suppression)}`
        : `**Dismissed** by a person${because(finding?.triage_reason)}`;
    case 'refuted':
      return `**Refuted** by a second check${because(finding?.check?.reason)}`;
    case 'outdated':
      return `**Outdated.** These lines have changed, and its source has not looked at ${at}.`;
    case 'replaced':
      return `**Outdated.** These lines have changed, and ${at} has a new finding like this one.`;
    case 'removed':
      return `**Outdated.** As of ${at}, these lines are no part of the change.`;
    case 'unreported':
      return `**No longer reported** as of ${at}, though these lines have not changed.`;
  }
}

const foldedFinding = /^.*\n\n<details><summary>.*<\/summary>\n\n([^]*)\n\n<\/details>$/;

/** What became of a finding, over what its comment `said`. The suggestion goes, so that nobody applies it. */
export function endedComment(
  said: string,
  marker: FindingMarker & { readonly state: Ending },
  finding: FindingReport | undefined,
  commenting: Commenting,
): string {
  const original = (foldedFinding.exec(said)?.[1] ?? said).replace(suggestionStart, '');
  return withMarker(
    paragraphs(verdictOn(marker.state, finding, commenting), folded('The finding', original)),
    marker,
  );
}
