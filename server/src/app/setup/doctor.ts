import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { shortId } from '../../core/runs/history';
import {
  type Diagnosis,
  type HealthCheck,
  type HealthReport,
  failed,
  fromRefusal,
  healthOf,
  notSetUp,
  ok,
  warning,
} from '../../core/setup/health';
import { launcherSettings } from '../../core/setup/hook-script';
import { check } from '../criteria/check';
import { auditRuns } from '../runs/keep-runs';
import type { Host } from '../workspace/host';
import { type Clone, type ReadonlyWorkspace, Workspace } from '../workspace/workspace';
import { damagedPlace, findPreCommit, holdsBlock } from './hook-places';
import { diagnoseKey, diagnoseKeygen, diagnoseSigners } from './signing-health';

type Examination = (workspace: Workspace) => Promise<Diagnosis>;

const examinations: readonly (readonly [HealthCheck['name'], Examination])[] = [
  ['repository', diagnoseRepository],
  ['base', diagnoseBase],
  ['criteria', diagnoseCriteria],
  ['hook', diagnoseHook],
  ['signers', diagnoseSigners],
  ['ssh-keygen', diagnoseKeygen],
  ['key', diagnoseKey],
  ['store', diagnoseStore],
];

/** Runs git and ssh-keygen, and nothing that the repository supplies. */
export async function doctor(host: Host, directory: string): Promise<HealthReport> {
  const git: HealthCheck = { name: 'git', ...(await diagnoseGit(host)) };
  if (git.status === 'failed') return healthOf([git]);
  let workspace: Workspace;
  try {
    workspace = await Workspace.open(host, directory);
  } catch (error) {
    return healthOf([git, { name: 'repository', ...refused(error) }]);
  }
  const checks = examinations.map(async ([name, examine]) => ({
    name,
    ...(await examine(workspace).catch(refused)),
  }));
  return healthOf([git, ...(await Promise.all(checks))]);
}

function refused(error: unknown): Diagnosis {
  if (!(error instanceof Refusal)) throw error;
  // `check` still works outside a repository.
  return fromRefusal(error.code === 'not_a_repository' ? 'warning' : 'failed', error.message);
}

async function diagnoseGit(host: Host): Promise<Diagnosis> {
  const processes = await host.processes();
  const { stdout } = await processes.run({
    argv: ['git', '--version'],
    cwd: host.packsDirectory,
    timeoutMs: 30_000,
    maxOutputBytes: 1000,
    signal: new AbortController().signal,
  });
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(stdout) ?? [];
  const fix = 'Install git 2.31 or later, and put it on the PATH.';
  if (version === undefined) return failed('Git was not found, or would not start.', fix);
  const isRecent = Number(major) > 2 || (Number(major) === 2 && Number(minor) >= 31);
  return isRecent ? ok(`Version ${version}`) : failed(`Version ${version} is too old.`, fix);
}

async function diagnoseRepository({ host, repository }: Clone): Promise<Diagnosis> {
  return (await host.disk.inspect(join(repository.commonDirectory, 'shallow')))
    ? warning('The clone is shallow, so a merge base may be missing.', 'Run "git fetch --unshallow".')
    : ok(repository.root);
}

async function diagnoseBase(workspace: ReadonlyWorkspace): Promise<Diagnosis> {
  const scope = await workspace.defaultScope();
  if (scope.kind !== 'base')
    return notSetUp(
      'Commands look only at uncommitted changes.',
      'Run "sluice init", or set "base" in .sluice/config.json.',
    );
  await workspace.view.base(scope);
  return ok(`Changes are compared with ${scope.ref}.`);
}

async function diagnoseCriteria({ host, root }: Workspace): Promise<Diagnosis> {
  const { files, problems } = await check(host, { directory: root, paths: [] });
  const errors = problems.filter(({ severity }) => severity === 'error');
  if (errors[0])
    return failed(
      `${count(errors.length, 'error')}, starting in ${errors[0].file}.`,
      'Run "sluice check", and fix what it lists.',
    );
  if (files === 0) return notSetUp('Only the built-in packs apply.', 'Run "sluice init" to add your own.');
  return ok(`${count(files, 'file')} with no errors.`);
}

async function diagnoseHook(clone: Clone): Promise<Diagnosis> {
  const found = await findPreCommit(clone);
  const { hooks, manager, hook, legacy, old, home, listedIn, dormant } = found;
  const file = listedIn ?? home.file;
  const install = 'Run "sluice hook install".';
  const damaged = damagedPlace(found);
  if (damaged)
    return warning(
      `The "sluice" markers in ${damaged.file} are not one pair.`,
      `Delete Sluice's lines from it. ${install}`,
    );
  if (home !== hook && holdsBlock(hook))
    return warning(`The gate is in ${hook.file}, which ${manager ?? ''} will rewrite without it.`, install);
  if (listedIn === undefined && !holdsBlock(home)) {
    const left = [legacy, old].find(holdsBlock);
    return left
      ? warning(`The gate was moved to ${left.file}, where nothing runs it.`, install)
      : notSetUp("Sluice's block is not in the pre-commit hook.", install);
  }
  if (dormant !== undefined) return warning(`Git does not run ${file}.`, dormant);
  if (listedIn !== undefined)
    return holdsBlock(home)
      ? warning(`The gate runs twice, from ${listedIn} and from Sluice's block in ${home.file}.`, install)
      : ok(`The gate runs from ${file}.`);

  const { runner, script } = launcherSettings;
  const launcher = await Promise.all([runner, script].map(key => clone.repository.setting(key)));
  // Git brings its own sh, which on Windows is not on the PATH.
  const canLaunch = launcher.every(part => part === 'sh' || (part !== undefined && hooks.finds(part)));
  return canLaunch || hooks.finds('sluice')
    ? ok(`The gate runs from ${file}.`)
    : failed('The hook cannot find Sluice, so it stops every commit.', install);
}

async function diagnoseStore({ runs }: Workspace): Promise<Diagnosis> {
  // Taking the lock is a real write, and records nothing.
  await runs.store.transaction(() => Promise.resolve());
  const { runs: audited } = await auditRuns(runs, undefined);
  const damaged = audited.filter(({ intact }) => !intact);
  const megabytes = (Math.ceil(((await runs.store.size()) / 2 ** 20) * 10) / 10).toFixed(1);
  if (!damaged[0])
    return ok(`Writable, with ${count(audited.length, 'run')} in ${megabytes} MB and no damage.`);
  return failed(
    `${count(damaged.length, 'run is', 'runs are')} damaged.`,
    `See why with "sluice run audit". Then a person runs: sluice run set-aside ${shortId(damaged[0].run_id)}`,
  );
}
