// A repository that one build leaves behind, and what any build reads in it.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../../support/repository';
import { source } from '../../support/reviewing';
import { approve, folderFor, merge, propose, triage, workshop } from './workshop';

/** Leaves a finished run with its receipt, a signed approval that is not spent, and a blocker in uncommitted work. */
export async function work(build, options) {
  const repo = workshop(build, options);
  const runs = [];
  for (const branch of ['merged', 'approved']) {
    const { blocker } = await propose(repo, branch);
    await triage(repo, blocker, 'waived');
    runs.push((await repo.json('review')).run_id);
    await approve(repo, runs.at(-1));
    repo.commit();
    if (branch === 'merged') await repo.json('finish', '--commit', merge(repo, branch));
  }
  const { nit } = await propose(repo, 'blocked');
  await triage(repo, nit, 'false_positive');
  return { repo, runs: [...runs, (await repo.json('verify')).run_id] };
}

/** Every object is packed, reachable or not, since a run may name a blob that was never committed. */
export function save(repo, folder) {
  cpSync(repo.path('.git/sluice'), join(folder, 'store'), { recursive: true });
  const input = `${repo.git('cat-file', '--batch-all-objects', '--batch-check=%(objectname)')}\n`;
  writeFileSync(
    join(folder, 'objects.pack'),
    execFileSync('git', ['pack-objects', '--quiet', '--stdout'], { cwd: repo.root, input }),
  );
  return {
    refs: repo.git('for-each-ref', '--format=%(refname) %(objectname)').split('\n'),
    branch: repo.git('branch', '--show-current'),
    uncommitted: { [source]: repo.read(source) },
  };
}

export function restore(build, folder, { refs, branch, uncommitted }) {
  const repo = folderFor(build, repository().root);
  execFileSync('git', ['unpack-objects', '-q'], {
    cwd: repo.root,
    input: readFileSync(join(folder, 'objects.pack')),
  });
  for (const ref of refs) repo.git('update-ref', ...ref.split(' '));
  repo.git('checkout', '--quiet', '--force', branch);
  cpSync(join(folder, 'store'), repo.path('.git/sluice'), { recursive: true });
  return repo.write(uncommitted);
}

/** It ends on the approved branch. */
export async function read(repo, runs) {
  const shown = [];
  for (const run of runs) shown.push(await repo.json('run', 'show', run));
  const standing = async () => ({
    findings: await repo.json('findings', 'list'),
    gate: await repo.json('gate'),
  });
  const answers = {
    runs: shown,
    audit: await repo.json('run', 'audit'),
    receipt: await repo.json('receipt', '-', { input: JSON.stringify(shown[0].receipt) }),
    blocked: await standing(),
  };
  repo.git('switch', '--quiet', '--discard-changes', 'approved');
  return { ...answers, approved: await standing() };
}
