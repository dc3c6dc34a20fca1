// Changes whose one fault shows only in a caller or a definition outside the diff.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, repository, write } from '../inputs.js';
import { printTarget } from '../measure.js';
import { askForList, shuffled } from './models.js';
import { go } from './planted/go.js';
import { others } from './planted/others.js';
import { python } from './planted/python.js';
import { typescript } from './planted/typescript.js';
import { findingsOfBoth, review } from './sides.js';

function commit(clone, { name, fault, base, message, edits }) {
  repository(clone, base);
  git(clone, 'switch', '--quiet', '--create', 'change');
  for (const [path, before, after] of edits) {
    const text = readFileSync(join(clone, path), 'utf8');
    assert(text.includes(before), `${path} does not hold ${before}`);
    write(clone, { [path]: text.replace(before, () => after) });
  }
  git(clone, 'commit', '--quiet', '--all', '--message', message);
  return { name, fault, clone, base: 'main', head: 'change' };
}

/** The sides that found the fault. */
function judge(change) {
  const findings = findingsOfBoth(change);
  if (!findings?.length) return findings;
  const listed = shuffled(findings, ({ message }) => message);
  const prompt = `A code change has this fault: ${change.fault}

Which of these review comments find it? One does if it says what goes wrong and in which code. A general warning that other code may be affected, or a request to check it, does not.

${listed.map(({ file, message }, index) => `${index + 1}. ${JSON.stringify({ file, message })}`).join('\n')}

Reply with JSON only: {"found": [the numbers of those that do]}
`;
  return askForList('judge', prompt, 'found')?.map(number => listed[number - 1].side);
}

export function planted(scratch) {
  const changes = [...typescript, ...python, ...go, ...others].map((change, index) =>
    review(commit(join(scratch, `planted-${index}`), change)),
  );
  const found = changes.map(judge);
  if (found.includes(undefined)) return;
  const by = side => found.filter(sides => sides.includes(side)).length;
  const value = `${by('sluice')} of ${changes.length}; the bare diff ${by('bare')}`;
  printTarget('Faults outside the diff that were found', value, 'at least 9', by('sluice') >= 9);
  for (const [index, { name }] of changes.entries())
    if (!found[index].includes('sluice')) console.error(`Not found: ${name}`);
}
