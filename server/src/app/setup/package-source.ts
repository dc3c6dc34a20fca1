import { limits } from '../../core/base/limits';
import { parseObject } from '../../core/base/stored-json';
import {
  type GitSource,
  gitSourceOf,
  invalidPackage,
  packageName,
  pinned,
} from '../../core/setup/ci/package-source';
import type { System } from '../ports/system';

export interface PackageSource {
  readonly spec: string;
  /** What a workflow on GitHub can name under `uses`. */
  readonly action: string | undefined;
  /** False when it cannot be reached from here, as may be so of one that CI can reach. */
  readonly isChecked: boolean;
}

const timeoutMs = 60_000;

/** Fetches a source without running any of it, refuses one that is not Sluice, and pins a git ref to its commit. */
export async function resolvePackage(system: System, spec: string): Promise<PackageSource> {
  const git = gitSourceOf(spec);
  const folder = await system.disk.temporaryFolder('sluice-package-');
  try {
    if (!git) return { spec, action: undefined, isChecked: await isInRegistry(system, spec, folder) };
    const commit = await commitOf(system, git, folder);
    return {
      spec: commit === undefined ? spec : pinned(git, commit),
      action: git.action && `${git.action}@${commit ?? git.ref}`,
      isChecked: commit !== undefined,
    };
  } finally {
    await system.disk.remove(folder);
  }
}

async function commitOf(
  system: System,
  { url, ref }: GitSource,
  folder: string,
): Promise<string | undefined> {
  const found = await system.readRemoteFile({ url, ref, path: 'package.json' }, folder);
  if (found.kind === 'unreachable') return undefined;
  if (found.kind !== 'commit') throw invalidPackage(`${url} has no branch, tag or whole commit id "${ref}".`);
  if (parseObject(found.text ?? '')?.name === packageName) return found.commit;
  throw invalidPackage(`${url} does not hold Sluice at ${ref}.`);
}

async function isInRegistry(system: System, spec: string, cwd: string): Promise<boolean> {
  const { stdout } = await (
    await system.processes()
  ).run({
    argv: ['npm', 'pack', '--dry-run', '--json', '--ignore-scripts', '--fetch-retries=0', '--', spec],
    ...{ cwd, timeoutMs, maxOutputBytes: limits.replyBytes, signal: new AbortController().signal },
  });
  if (stdout.includes('"dist/sluice.js"')) return true;
  if (/"code": "(E404|ETARGET|ENOENT)"/.test(stdout)) throw invalidPackage(`npm cannot find ${spec}.`);
  if (stdout.includes('"files":')) throw invalidPackage(`${spec} is not a built package of Sluice.`);
  return false;
}
