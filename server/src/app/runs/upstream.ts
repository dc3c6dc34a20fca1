import type { Repository } from '../ports/repository';

/** The remote that a branch tracks, and its name there. */
export async function upstreamOf(
  repository: Repository,
  branch: string,
): Promise<{ remote: string | undefined; branch: string | undefined }> {
  const [remote, merge] = await Promise.all(
    ['remote', 'merge'].map(key => repository.setting(`branch.${branch}.${key}`)),
  );
  return { remote, branch: merge?.replace(/^refs\/heads\//, '') };
}
