import { Refusal } from '../../base/refusal';

export const packageName = 'sluice-review';

export interface GitSource {
  /** As git takes it. */
  readonly url: string;
  readonly ref: string;
  /** `owner/name`, for a repository on GitHub, which a workflow can use as an action. */
  readonly action: string | undefined;
}

export const invalidPackage = (why: string): Refusal =>
  new Refusal(
    'invalid_package',
    `${why} Pass --sluice-package with a source that CI can reach: a git URL, as in git+https://HOST/sluice.git#COMMIT, a tarball's URL, or a name and version in your registry.`,
  );

/** Refuses what cannot stand in a workflow. Gives nothing for a source that is not a git repository. */
export function gitSourceOf(spec: string): GitSource | undefined {
  // GitHub would evaluate an expression even inside quotes, and a password would be committed.
  if (!/^[\w@][\w@/:.+#%=~-]*$/.test(spec) || /\/\/[^/]*:[^/]*@|https?:\/\/[^/]*@/.test(spec))
    throw invalidPackage(
      'The source is a local path, or holds credentials or characters that a workflow cannot.',
    );
  const [address = '', ref = 'HEAD'] = spec.split('#');
  const short = /^(?:github:)?([\w-]+\/[\w.-]+)$/.exec(address)?.[1];
  if (short === undefined && !/^git[+:]|\.git$/.test(address)) return undefined;
  const url = short === undefined ? address.replace(/^git\+/, '') : `https://github.com/${short}`;
  return { url, ref, action: /^\w+:\/\/(?:git@)?github\.com\/([\w-]+\/[\w.-]+?)(?:\.git)?$/.exec(url)?.[1] };
}

export const pinned = ({ url }: GitSource, commit: string): string => `git+${url}#${commit}`;
