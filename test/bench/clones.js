import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpus } from './inputs.js';
import { run } from './measure.js';

function cloneOf(url) {
  const clones = process.env.SLUICE_CLONES;
  if (!clones) throw new Error('Set SLUICE_CLONES to a folder with a clone of each repository.');
  const [owner, name] = new URL(url).pathname.slice(1).split('/');
  return [`${owner}/${name}`, `${owner}+${name}`, name]
    .map(folder => join(clones, folder))
    .find(folder => existsSync(join(folder, '.git')));
}

const has = (clone, commit) =>
  run(clone, ['git', 'cat-file', '-e', `${commit}^{commit}`], { allow: [0, 1, 128] }).status === 0;

/** AACR-Bench's listed pull requests whose commits a clone in SLUICE_CLONES has. */
export function usablePullRequests() {
  const listed = JSON.parse(readFileSync(corpus('aacr-bench', 'pull-requests.json'), 'utf8'));
  const usable = listed
    .map(({ githubPrUrl: url, source_commit: base, target_commit: head, comments }) => ({
      name: new URL(url).pathname.slice(1).replace('/pull/', '#'),
      clone: cloneOf(url),
      base,
      head,
      comments,
    }))
    .filter(({ clone, base, head }) => clone && has(clone, base) && has(clone, head));
  if (usable.length === 0)
    throw new Error('No clone in SLUICE_CLONES has the commits of a listed pull request.');
  console.log(`The clones have the commits of ${usable.length} of ${listed.length} pull requests.\n`);
  return usable;
}
