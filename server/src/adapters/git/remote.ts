import type { Remote, RemoteFile } from '../../app/ports/remote';
import { Git, withoutRepositoryVariables } from './git';

const author = { NAME: 'Sluice', EMAIL: 'sluice@invalid' };
const identity = Object.fromEntries(
  Object.entries(author).flatMap(([key, value]) => [
    [`GIT_AUTHOR_${key}`, value],
    [`GIT_COMMITTER_${key}`, value],
  ]),
);

/** `name` is a remote's name or address. */
export function openRemote(git: Git, name: string, signal: AbortSignal): Remote {
  const online = { online: signal };
  const created = async (args: string[], input: string): Promise<string> =>
    (await git.line(args, { input, env: identity })) ?? '';
  return {
    async refs(folder) {
      const listed = await git.line(['ls-remote', '--refs', '--', name, `${folder}*`], online);
      const pairs = (listed?.split('\n') ?? []).map(line => line.split('\t').reverse() as [string, string]);
      // Git matches a pattern against the end of a name, so a branch could pass for one of these.
      return new Map(pairs.filter(([ref]) => ref.startsWith(folder)));
    },
    async fetch(commit) {
      const alone = [
        '--no-tags',
        '--no-filter',
        '--no-recurse-submodules',
        '--no-write-fetch-head',
        '--no-auto-gc',
      ];
      await git.run(['fetch', '--quiet', ...alone, '--', name, commit], online);
    },
    async replace(ref, expected = '', files) {
      let entries = '';
      for (const [path, text] of Object.entries(files))
        entries += `100644 blob ${await created(['hash-object', '-w', '--stdin'], text)}\t${path}\n`;
      const tree = await created(['mktree'], entries);
      const commit = await created(['commit-tree', '--no-gpg-sign', tree], 'Store the runs of a review\n');
      const alone = ['--no-follow-tags', '--recurse-submodules=no', `--force-with-lease=${ref}:${expected}`];
      await git.run(['push', '--quiet', ...alone, '--', name, `${commit}:${ref}`], online);
    },
  };
}

/** It works in the empty folder `scratch`, so that the user's repository gains none of these objects. */
export async function readRemoteFile(
  { url, ref, path }: { readonly url: string; readonly ref: string; readonly path: string },
  scratch: string,
  env: NodeJS.ProcessEnv,
): Promise<RemoteFile> {
  const git = new Git(scratch, withoutRepositoryVariables(env));
  const online = AbortSignal.timeout(60_000);
  const succeeds = (...args: string[]): Promise<boolean> =>
    git.run(args, { online }).then(Boolean, () => false);
  await git.run(['init', '--quiet']);
  if (!(await succeeds('ls-remote', '--', url, 'HEAD'))) return { kind: 'unreachable' };
  if (!(await succeeds('fetch', '--depth=1', '--no-tags', '--', url, ref)))
    return { kind: online.aborted ? 'unreachable' : 'no-commit' };
  const commit = (await git.line(['rev-parse', 'FETCH_HEAD^{commit}'])) ?? '';
  return {
    kind: 'commit',
    commit,
    text: await git.line(['cat-file', 'blob', `${commit}:${path}`], { allow: [128] }),
  };
}
