// Sluice's review against handing the same model the bare diff. docs/performance.md has the method.
import { usablePullRequests } from '../clones.js';
import { printTarget } from '../measure.js';
import { blockers } from './blockers.js';
import { forgetQuestions, unanswered } from './models.js';
import { planted } from './planted.js';
import { scores } from './scores.js';
import { review } from './sides.js';

function size(pullRequests) {
  const sum = sizeOf => pullRequests.reduce((all, change) => all + sizeOf(change), 0);
  const briefs = sum(({ part }) => part.prompt.length - part.size.team_rules);
  const diffs = sum(({ diff }) => diff.length);
  const value = `${(briefs / diffs).toFixed(2)} (${briefs} and ${diffs} characters)`;
  printTarget('Size of the briefs over the bare diffs', value, 'at most 1.35', briefs <= 1.35 * diffs);
}

export function reviewQuality(scratch) {
  forgetQuestions();
  const pullRequests = usablePullRequests().map(review);
  console.log('| Figure | Measured | Target |\n| --- | --- | --- |');
  size(pullRequests);
  scores(pullRequests);
  planted(scratch);
  blockers(scratch, pullRequests);
  const waiting = unanswered();
  if (waiting.length === 0) return;
  console.log(
    `\nWrite a reply beside each of these, named .reply.txt, and run this again:\n${waiting.join('\n')}`,
  );
  process.exitCode = 3;
}
