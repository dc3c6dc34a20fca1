import { hasObjection, undecorated } from './objections';
import { hasReasoningMark, reasoningIn } from './reasoning';

/** The verdict and nothing else, as a line, a heading or a list item. A quoted or indented line does not fit. */
const plainPass = /^(?: {0,3}|#{1,6} +|[-*] +)[*_`]{0,3}RESULT:[ \t*_`]*PASS[\s*_`.!。✅]*$/;

const neutralLeadIn = /^[#\s]*(?:here(?: is|'s) )?(?:my |the )?(?:final )?(?:review|verdict|conclusion):$/i;
const negation = /\b(?:cannot|not|never|would|if)\b|n['’]t\b/i;
const condition = /^[\s(]*(?:if|but|once|[Oo]nly if|[Uu]nless|[Pp]rovided|[Aa]ssuming|[Ee]xcept)\b/;

/** Why a reply with a passing verdict cannot be taken as a pass, if it cannot. */
export function doubtAbout(lines: readonly string[]): string | undefined {
  const others = lines.filter(line => !plainPass.test(line)).join('\n');
  if (hasObjection(others)) return 'also has a failing verdict or findings';
  if (/\bRESULT ?:/.test(undecorated(others)))
    return 'has a verdict that is quoted or has other words on its line';

  const filled = lines.filter(line => line.trim() !== '');
  const first = filled.findIndex(line => plainPass.test(line));
  if (hasReasoningMark(filled.slice(first).join('\n')) || endsInsideTag(filled.slice(0, first).join('\n')))
    return 'has its verdict inside or before reasoning or other tags';

  let fence: string | undefined;
  for (const [index, line] of filled.entries()) {
    fence = fenceAfter(line, fence);
    if (!plainPass.test(line)) continue;
    if (fence !== undefined) return 'has its verdict in a code block';
    if (leadsIn(filled[index - 1] ?? '') || condition.test(filled[index + 1] ?? ''))
      return 'has its verdict as part of a sentence';
  }
  return fence === undefined ? undefined : 'ends inside a code block, as if it was cut';
}

function leadsIn(line: string): boolean {
  const words = undecorated(line).trim();
  if (words.endsWith(':')) return !neutralLeadIn.test(words);
  return /[\p{L},]$/u.test(words) && !/^[#-]/.test(words) && negation.test(words);
}

/** The code fence that is open after a line. */
export function fenceAfter(line: string, open: string | undefined): string | undefined {
  const [, marks, rest = ''] = /^\s*(?:(?:[-*]|\d+\.) )?(`{3,}|~{3,})([^]*)/.exec(line) ?? [];
  if (marks === undefined) return open;
  if (open === undefined) return rest.includes('`') ? undefined : marks;
  return marks.startsWith(open) && rest.trim() === '' ? undefined : open;
}

/** Any tag that starts a line counts, since models have many names for their reasoning. */
export function endsInsideTag(text: string): boolean {
  const open = new Set<string>();
  for (const [, opened, closed] of text.matchAll(/^ {0,3}<([\w:|!-]+)|<\/([\w:-]+)>/gm)) {
    if (opened !== undefined) open.add(opened);
    else open.delete(closed ?? '');
  }
  return open.size > 0 || reasoningIn(text).at(-1)?.kind === 'unclosed';
}
