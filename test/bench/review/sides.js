// The two sides of the comparison: Sluice's brief, and the bare diff of the same files.
import { git } from '../inputs.js';
import { sluice } from '../measure.js';
import { askForList } from './models.js';

const barePrompt = `Review this code change. Report each problem that you find, once, at the line numbers in the left margin.
Rank each one: P0 is severe, P1 must be fixed before merging, P2 is worth fixing, and P3 is taste.
Reply with JSON only: {"findings": [{"file": "path", "line": 1, "end_line": 1, "priority": "P2", "message": "..."}]}

`;

/** Git's diff, with the new side's line numbers in the margin. */
function numbered(diff) {
  let next;
  return diff.replace(/^.*\n/gm, line => {
    if (line.startsWith('diff --git ')) next = undefined;
    const start = /^@@ \S+ \+(\d+)/.exec(line)?.[1];
    if (start) next = Number(start);
    else if (next !== undefined) return `${String(/^[ +]/.test(line) ? next++ : '').padStart(4)} ${line}`;
    return line;
  });
}

export const scopeOf = ({ base, head }) => ['--base', base, '--head', head];

function briefOf(change) {
  // Neither side is split, so each is one question.
  const args = ['brief', ...scopeOf(change), '--max-tokens', '1000000', '--format', 'json'];
  return JSON.parse(sluice(change.clone, args).stdout);
}

/** Each side's prompt and, once it has been answered, its findings. */
export function review(change) {
  const [part] = briefOf(change).parts;
  // Lockfiles and the like would only make the bare diff longer.
  const diff = numbered(
    String(git(change.clone, 'diff', '--no-color', '--no-ext-diff', `${change.base}...${change.head}`).stdout)
      .split(/^(?=diff --git )/m)
      .filter(file => part.files.some(path => file.slice(0, file.indexOf('\n')).endsWith(` b/${path}`)))
      .join('')
      .replace(/^index \w+\.\.\w+.*\n/gm, ''),
  );
  const findingsOf = prompt => askForList('reviewer', prompt, 'findings');
  return {
    ...change,
    part,
    diff,
    findings: { sluice: findingsOf(part.prompt), bare: findingsOf(barePrompt + diff) },
  };
}

/** Both sides' findings, each with its side, once both have answered. */
export function findingsOfBoth({ findings }) {
  const sides = Object.entries(findings);
  if (sides.some(([, found]) => !found)) return undefined;
  return sides.flatMap(([side, found]) => found.map(finding => ({ ...finding, side })));
}
