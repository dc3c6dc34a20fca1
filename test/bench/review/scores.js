// AACR-Bench's method: a finding matches a comment in the same file, within one line of it, that a judge
// finds to be about the same thing. Each comment is matched once.
import fc from 'fast-check';
import { percentile, printTarget } from '../measure.js';
import { askForList, shuffled } from './models.js';
import { findingsOfBoth } from './sides.js';

function isNear({ file, line, end_line }, { path, from_line, to_line }) {
  if (file !== path) return false;
  return !line || (line <= to_line + 1 && (end_line ?? line) >= from_line - 1);
}

/** The pairs of a finding and a comment that say the same. The judge sees both sides' pairs, mixed. */
function samePairs(findings, comments) {
  const pairs = shuffled(
    findings.flatMap(finding =>
      comments.filter(comment => isNear(finding, comment)).map(comment => ({ finding, comment })),
    ),
    ({ finding, comment }) => finding.message + comment.note,
  );
  if (pairs.length === 0) return [];
  const listed = pairs.map(
    ({ finding, comment }, index) =>
      `${index + 1}.\nA: ${JSON.stringify(comment.note)}\nB: ${JSON.stringify(finding.message)}`,
  );
  const prompt = `Each pair is two review comments on the same lines of code. In which pairs do both raise the same problem or ask for the same change? Wording, tone and detail may differ. Judge each pair by itself.

${listed.join('\n\n')}

Reply with JSON only: {"same": [the numbers of those pairs]}
`;
  return askForList('judge', prompt, 'same')?.map(number => pairs[number - 1]);
}

function counts(change) {
  const findings = findingsOfBoth(change);
  const pairs = findings && samePairs(findings, change.comments);
  if (!pairs) return undefined;
  const of = side => {
    const own = findings.filter(finding => finding.side === side);
    const matched = new Set();
    for (const finding of own) {
      const match = change.comments.find(
        comment =>
          !matched.has(comment) && pairs.some(pair => pair.finding === finding && pair.comment === comment),
      );
      if (match) matched.add(match);
    }
    return { matches: matched.size, findings: own.length, comments: change.comments.length };
  };
  return { sluice: of('sluice'), bare: of('bare') };
}

function total(changes, side) {
  const sum = key => changes.reduce((all, change) => all + change[side][key], 0);
  const [matches, findings, comments] = ['matches', 'findings', 'comments'].map(sum);
  return { matches, findings, comments, f1: (2 * matches) / (findings + comments) };
}

const gain = changes => total(changes, 'sluice').f1 - total(changes, 'bare').f1;

/** A 95% bootstrap interval. Pull requests are drawn whole, since a change's findings are not independent. */
function interval(changes, figure) {
  const draw = fc.array(fc.constantFrom(...changes), {
    minLength: changes.length,
    maxLength: changes.length,
  });
  const figures = fc.sample(fc.noBias(draw), { seed: 1, numRuns: 10_000 }).map(figure);
  return [0.025, 0.975].map(share => percentile(figures, share).toFixed(2)).join(' to ');
}

export function scores(pullRequests) {
  const changes = pullRequests.map(counts);
  if (changes.includes(undefined)) return;
  for (const [side, name] of [
    ['sluice', 'the brief'],
    ['bare', 'the bare diff'],
  ]) {
    const { matches, findings, comments, f1 } = total(changes, side);
    const range = interval(changes, drawn => total(drawn, side).f1);
    const basis = `${matches} matches, ${findings} findings, ${comments} comments`;
    console.log(`| F1 of ${name} | ${f1.toFixed(3)} (${range}): ${basis} | |`);
  }
  const value = `${gain(changes).toFixed(3)} (${interval(changes, gain)})`;
  printTarget('Their difference', value, 'at least 0', gain(changes) >= 0);
}
