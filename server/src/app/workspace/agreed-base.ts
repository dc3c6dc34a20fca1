import { configPath, readConfig } from '../../core/formats/config/config';
import { type FileVersion, type Repository, usualBranches } from '../ports/repository';

/** What the repository says of the base, leaving aside the config in the working tree. */
export interface AgreedBase {
  readonly ref: string;
  /** False while the first `base` is on its way to the branch that it names, and may yet be withdrawn. */
  readonly isSettled: boolean;
}

const teamBranches = ['refs/remotes/origin/', 'refs/heads/'].flatMap(folder =>
  usualBranches.map(name => folder + name),
);
// In a clone of someone's checkout, the remote's HEAD is whatever branch they were on.
const otherBranches = ['refs/remotes/origin/HEAD', 'HEAD'];

/**
 * An edit to `base` counts once it is merged into the base that it replaces, so no change can choose its own.
 * This starts from the earliest base in the config's history, and goes on to whatever that branch names now.
 */
export async function agreedBase(repository: Repository): Promise<AgreedBase | undefined> {
  const tips = [...teamBranches, ...otherBranches];
  const versions = await repository.fileAt(tips, configPath);
  const stating = versions.flatMap((version, index) => {
    const said = baseIn(version);
    return said ? [{ tip: tips[index] ?? '', ref: said.ref, version }] : [];
  });
  const [first] = stating;
  const name = first?.tip.replace(/^refs\/\w+\//, '') ?? '';
  const isTeams = first !== undefined && teamBranches.includes(first.tip);
  // Nearly always, the main branch names itself and nothing says otherwise.
  const isPlain = /^(origin\/)?(main|master)$/.test(name) && bare(first?.ref) === bare(name);
  if (isPlain && first?.ref !== undefined && stating.every(({ ref }) => ref === first.ref))
    return { ref: first.ref, isSettled: true };

  const past = await repository.pastVersions(first?.tip ?? 'HEAD', configPath);
  let proposed: AgreedBase | undefined;
  for (const ref of new Set(past.flatMap(version => baseIn(version)?.ref ?? []))) {
    const version = await configOn(repository, ref);
    if (baseIn(version) && proposed && !isTeams) return { ref: proposed.ref, isSettled: true };
    if (baseIn(version)) return { ref: await follow(repository, ref, version), isSettled: true };
    if (version.kind !== 'no-commit') {
      if (usualBranches.includes(bare(ref))) proposed ??= { ref, isSettled: false };
    } else if (!isTeams && (await fetchesFewBranches(repository))) return { ref, isSettled: true };
  }
  if (first && first.tip !== 'HEAD' && (first.ref !== undefined || first.version.kind === 'not-fetched'))
    return { ref: first.ref ?? name, isSettled: true };
  return proposed;
}

/** A branch that is missing from such a clone may not be gone. */
async function fetchesFewBranches(repository: Repository): Promise<boolean> {
  return (await repository.setting('remote.origin.fetch'))?.includes('*') === false;
}

async function follow(repository: Repository, start: string, config: FileVersion): Promise<string> {
  const seen = [start];
  // A new base whose config is still the old one points back, and is not followed.
  for (let next = baseIn(config)?.ref; next !== undefined && !seen.includes(next);) {
    seen.push(next);
    next = baseIn(await configOn(repository, next))?.ref;
  }
  return seen.at(-1) ?? start;
}

/** A clone may have the branch only as the remote's. */
async function configOn(repository: Repository, ref: string): Promise<FileVersion> {
  const version = await repository.fileOn(ref, configPath);
  return version.kind === 'no-commit' ? repository.fileOn(`origin/${ref}`, configPath) : version;
}

/** Nothing if the config sets no base. One that cannot be read may set any. */
function baseIn(version: FileVersion): { readonly ref: string | undefined } | undefined {
  if (version.kind !== 'text') return version.kind === 'not-fetched' ? { ref: undefined } : undefined;
  const { config } = readConfig({ path: configPath, text: version.text });
  return config && config.base === undefined ? undefined : { ref: config?.base };
}

const bare = (ref = ''): string => ref.replace(/^origin\//, '');
