import { approvalsFolder } from '../../core/formats/approval/approval-file';
import type { Change } from '../../core/model/change';
import { changeDigest, changedFiles } from '../../core/selection/change';
import { withoutApprovals } from './approvals';
import { rawEntries } from './diff';
import type { Git } from './git';
import { commitSnapshot } from './object-snapshot';
import { findRenames } from './renames';

export async function changeBetween(git: Git, from: string, to: string): Promise<Change> {
  const options = ['-r', '-z', '--raw', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
  const all = rawEntries(await git.fields(['diff-tree', ...options, from, to, '--']));
  const { entries, approvals } = await withoutApprovals(all, commitSnapshot(git, to));
  return {
    scope: { kind: 'base', ref: from },
    base: { commit: from, criteriaCommit: from },
    entries,
    approvals,
    files: changedFiles(entries, await findRenames(git, entries)),
    digest: changeDigest(entries),
    provisional: false,
    hidden: [],
  };
}

export async function readAuthors(git: Git, base: string, head: string): Promise<string[]> {
  const format = '--format=<%ae>%n%(trailers:key=Co-authored-by,valueonly)';
  const range = [head, `^${base}`, '--', `:(exclude)${approvalsFolder}`];
  const text = await git.line([
    '--no-literal-pathspecs',
    'rev-list',
    '--full-history',
    '--simplify-merges',
    format,
    ...range,
  ]);
  return [
    ...new Set(
      Array.from(text?.matchAll(/<([^<>\n]+)>/g) ?? [], ([, address = '']) => address.toLowerCase()),
    ),
  ];
}

export async function readMessages(git: Git, base: string, head: string, count: number): Promise<string[]> {
  const options = ['--no-merges', '--topo-order', '--reverse', `--max-count=${count}`, '--encoding=UTF-8'];
  const text = await git.line(['rev-list', ...options, '--format=%B%x00', head, `^${base}`, '--']);
  return (text?.split('\0').slice(0, -1) ?? []).map(entry => entry.replace(/^\n?commit \w+\n/, ''));
}
