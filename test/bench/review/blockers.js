// Puts each P0 and P1 through Sluice's check, and compares the outcome with a separate reading of the repository.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../inputs.js';
import { local, printTarget, share, sluice } from '../measure.js';
import { askForList, shuffled, unanswered } from './models.js';
import { findingsOfBoth, scopeOf } from './sides.js';

/** `serious`, `minor` or `wrong` for each blocker. The judge sees neither the check nor a blocker's side. */
function labels({ clone, base, head }, blockers) {
  const listed = blockers.map(
    ({ file, line, message }, index) => `${index + 1}. ${JSON.stringify({ file, line, message })}`,
  );
  const prompt = `The git repository at ${clone} holds a change, which "git diff ${base}...${head}" shows. Read files with "git show ${head}:PATH" and search with "git grep TEXT ${head}". Change nothing, and do not look at later commits.

A reviewer says that each of these must stop the merge. Check each against the code, including callers, definitions and the code before the change, and label it:
- serious: it is true, the change brings it in, real use can reach it, and a careful maintainer would hold the merge for it.
- minor: it is true, but small, unlikely, intended, or as it was before the change.
- wrong: it is not true.

${listed.join('\n')}

Reply with JSON only, in that order: {"labels": [{"reason": "one sentence", "label": "serious"}]}
`;
  return askForList('judge', prompt, 'labels')?.map(({ label }) => label);
}

/** The verdict of each blocker's check, in a clone that has no earlier run. */
function verdicts(folder, change, blockers) {
  git(change.clone, 'clone', '--quiet', '--shared', '--no-checkout', '.', folder);
  const report = join(folder, '.git', 'review.json');
  const findings = blockers.map(blocker => ({ perspective_id: 'general', ...blocker, side: undefined }));
  const rest = { unproven_scope: [], overclaim_findings: [], worker_claimed_evidence_level: null };
  writeFileSync(report, JSON.stringify({ reviewer: { name: 'reviewer' }, findings, ...rest }));
  const command = [process.execPath, local('review/replay.js'), report].map(word => `'${word}'`).join(' ');
  const args = ['review', ...scopeOf(change), '--reviewer-command', command, '--format', 'json'];
  const env = { SLUICE_MAX_INPUT_TOKENS: '1000000' };
  const reviewed = JSON.parse(sluice(folder, args, { allow: [0, 1, 2, 3], env }).stdout).findings;
  return blockers.map(({ message }) => {
    const found = reviewed.find(finding => finding.message === message);
    if (!found) throw new Error(`The review of ${change.name} lost a blocker: ${message}`);
    return found.check?.verdict;
  });
}

export function blockers(scratch, pullRequests) {
  const all = pullRequests.flatMap((change, index) => {
    const severe = (findingsOfBoth(change) ?? []).filter(({ priority }) => /^P[01]$/.test(priority));
    if (severe.length === 0) return [];
    const mixed = shuffled(severe, ({ message }) => message);
    const labelled = labels(change, mixed);
    // Each side is a review of its own, or two reports of one fault would share a check.
    return ['sluice', 'bare'].flatMap(side => {
      const own = mixed.filter(blocker => blocker.side === side);
      const checked = own.length > 0 ? verdicts(join(scratch, `${side}-${index}`), change, own) : [];
      return own.map((blocker, at) => ({
        ...blocker,
        name: change.name,
        label: labelled?.[mixed.indexOf(blocker)],
        verdict: checked[at],
      }));
    });
  });
  if (unanswered().length > 0) return;

  const isKept = ({ verdict = 'undecided' }) => ['confirmed', 'undecided'].includes(verdict);
  for (const [whose, chosen] of [
    ["the brief's", all.filter(({ side }) => side === 'sluice')],
    ["both sides'", all],
  ]) {
    const real = chosen.filter(({ label }) => label === 'serious');
    const others = chosen.filter(({ label }) => label !== 'serious');
    const [kept, removed] = [real.filter(isKept).length, others.filter(each => !isKept(each)).length];
    const figure = `Of ${whose} wrong or minor blockers, removed`;
    printTarget(figure, share(removed, others.length), 'half', removed >= others.length / 2);
    printTarget(
      `Of ${whose} serious blockers, kept`,
      share(kept, real.length),
      '90%',
      kept >= 0.9 * real.length,
    );
  }
  for (const { name, side, label, verdict, file, line } of all)
    console.error(`${name} ${file}:${line} (${side}): ${label}, and the check says ${verdict ?? 'nothing'}`);
}
