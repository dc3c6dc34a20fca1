import { excerptsText } from '../../code/excerpts';
import { quotePath } from '../../formats/diff/unified-diff';
import type { ChangedFile } from '../../model/change';
import type { Finding } from '../../model/finding';
import type { Excerpt, Surroundings } from '../../model/lookup';
import { estimateTokens } from '../brief/size';
import { fenceGuard } from '../brief/template';
import { instructions } from './instructions';

/** All of it is masked, and none of it depends on the run or the time. */
export interface CheckInput {
  /** The reports of one fingerprint that say different things. */
  readonly claims: readonly Finding[];
  readonly path: string;
  /** Absent when the whole file is meant. */
  readonly lines: { readonly line: number; readonly end_line: number } | undefined;
  readonly surroundings: Surroundings;
  /** Of the flagged file. Empty when the change leaves it alone. */
  readonly diff: string;
  readonly files: readonly ChangedFile[];
  /** The team's own rules and precedents that the finding cites. */
  readonly citedRules: string;
  readonly constitution: string;
  readonly requirement: string;
  readonly language: string | undefined;
}

const tags = ['finding', 'requirement', 'diff', 'files', 'code', 'rules'] as const;
const guard = fenceGuard(tags.map(tag => `</${tag}>`).join(''));
const maxSectionLength = 8000;
const maxFiles = 40;
/** The rest of the reviewer's limit is kept for look-ups. */
const firstShare = 0.75;

export function section(heading: string, tag: (typeof tags)[number], text: string): string {
  return text === '' ? '' : `\n## ${heading}\n\n<${tag}>\n${guard(text.trimEnd())}\n</${tag}>\n`;
}

function shortened(text: string): string {
  return text.length <= maxSectionLength
    ? text
    : `${text.slice(0, maxSectionLength)}\n(The rest is left out.)`;
}

/** The first question, or nothing if the finding, its rules and its function do not fit. What else does not fit can be looked up. */
export function checkQuestion(input: CheckInput, maxTokens: number): string | undefined {
  const { after, before, definitions, callers } = input.surroundings;
  const code = (heading: string, excerpts: readonly Excerpt[]): string =>
    section(heading, 'code', excerptsText(excerpts));
  const needed = [
    instructions,
    input.language === undefined ? '' : `Write the reason in ${input.language}.\n`,
    section("The team's rules that the finding cites", 'rules', shortened(input.citedRules)),
    section('What the change is meant to do', 'requirement', shortened(input.requirement)),
    section('The finding', 'finding', findingText(input)),
    code('The flagged code, after the change', after),
  ].join('');
  if (estimateTokens(needed) > maxTokens) return undefined;

  const wanted = [
    code('The same code, before the change', before),
    code(
      'What it uses and the change alters, as it was before',
      definitions.filter(({ side }) => side === 'old'),
    ),
    section('What the change does to this file', 'diff', nearestHunks(input.diff, input.lines?.line ?? 1)),
    code(
      'Definitions that it names',
      definitions.filter(({ side }) => side === 'new'),
    ),
    code('Its callers, found by name. There may be others', callers),
    section("The team's rules for every file", 'rules', shortened(input.constitution)),
    section('The files of the change', 'files', filesText(input.files)),
  ];
  return wanted.reduce(
    (question, part) =>
      estimateTokens(question + part) <= maxTokens * firstShare ? question + part : question,
    needed,
  );
}

function findingText({ claims, path, lines }: CheckInput): string {
  const place = lines ? `line ${[...new Set([lines.line, lines.end_line])].join(' to ')}` : 'as a whole';
  const worded = claims.map(({ message, violated_invariant, affected_path, evidence }) =>
    Object.entries({
      Claim: message,
      Invariant: violated_invariant,
      'Reached by': affected_path,
      Evidence: evidence,
    })
      .flatMap(([label, text]) => (text ? `${label}: ${text.trim()}` : []))
      .join('\n'),
  );
  const several = claims.length > 1 ? ['It was reported more than once. Confirm it if any claim holds.'] : [];
  return [`In ${quotePath(path)}, ${place}.`, ...several, ...worded].join('\n\n');
}

function filesText(files: readonly ChangedFile[]): string {
  const named = files.slice(0, maxFiles).map(({ path, status }) => `${quotePath(path)} (${status})`);
  return [...named, ...(files.length > maxFiles ? [`and ${files.length - maxFiles} more`] : [])].join('\n');
}

/** The header, and as many hunks as fit, those nearest to a line first. */
function nearestHunks(diff: string, line: number): string {
  const [header = '', ...hunks] = diff.split(/(?<=\n)(?=@@ )/);
  const distance = (hunk: string): number => {
    const [, start = '1', length = '1'] = /\+(\d+)(?:,(\d+))?/.exec(hunk) ?? [];
    return Math.max(Number(start) - line, line - Number(start) - Number(length), 0);
  };
  let room = maxSectionLength;
  const kept = new Set<string>();
  for (const hunk of hunks.toSorted((left, right) => distance(left) - distance(right))) {
    if (hunk.length > room) continue;
    room -= hunk.length;
    kept.add(hunk);
  }
  return (
    header + hunks.map(hunk => (kept.has(hunk) ? hunk : hunk.replace(/\n[^]*/, ' (left out)\n'))).join('')
  );
}
