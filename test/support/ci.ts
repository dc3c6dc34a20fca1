import { generateKeyPairSync } from 'node:crypto';
import { importChecks } from '../../server/src/app/findings/import-checks';
import { pullRuns, pushRuns } from '../../server/src/app/runs/share-runs';
import { startRun } from '../../server/src/app/runs/start-run';
import { openTarget } from '../../server/src/app/workspace/review-target';
import { formatPrivateKey, publicKeyOf } from '../../server/src/core/runs/signed-runs';
import { Project, team } from './approvals';
import { TestFolder } from './repository';
import { reviewWith } from './reviewers';

export const scope = { kind: 'base', ref: 'refs/remotes/origin/main' };
const signal = new AbortController().signal;

export function ciKey() {
  const { privateKey } = generateKeyPairSync('ed25519');
  return { secret: formatPrivateKey(privateKey), publicKey: publicKeyOf(privateKey) };
}

/** A fresh clone of a pull request's branch. */
class Clone extends Project {
  async pull(request = {}, env = {}) {
    return pullRuns(await this.workspace(env), { signal, ...request });
  }

  async push(secret, pullRequest = 7) {
    return pushRuns(await this.workspace({ SLUICE_CI_KEY: secret }), { signal, pullRequest });
  }

  async importChecks(bundle) {
    return importChecks(await openTarget(await this.exact(), { scope }), bundle);
  }

  async export() {
    const { runs } = await this.exact();
    return runs.store.export((await runs.all()).at(-1).id);
  }
}

/** A team whose remote has a pull request from `feature`, with the steps of the workflow's jobs. */
export function hostedTeam({ config = {}, files = {} } = {}) {
  const { secret, publicKey } = ciKey();
  const { repo, key } = team({
    config: { base: 'origin/main', ci: { public_keys: [publicKey] }, ...config },
    files,
  });
  const remote = new TestFolder();
  remote.git('init', '--quiet', '--bare');
  repo.git('remote', 'add', 'origin', remote.root);

  const clone = () => {
    const fresh = new Clone();
    fresh.git('clone', '--quiet', '--branch=feature', remote.root, '.');
    fresh.git('config', 'user.name', 'Approver');
    fresh.git('config', 'user.email', 'approver@example.test');
    return fresh;
  };
  return {
    repo,
    remote,
    key,
    secret,
    clone,
    push(changes = {}) {
      repo.commit(changes);
      repo.git('push', '--quiet', '--force', 'origin', 'main', 'feature');
    },
    async checksJob() {
      const job = clone();
      await job.json('review');
      return job.export();
    },
    /** Gives what the model was asked. */
    async reviewJob(replies, checks?) {
      const job = clone();
      await job.pull({ pullRequest: 7 });
      await startRun(await openTarget(await job.exact(), { scope }), {}, { reuse: false });
      if (checks) await job.importChecks(checks);
      const { prompts } = await reviewWith(job, replies, { scope, skipCommands: true });
      await job.push(secret);
      return prompts;
    },
    async gateJob(checks?) {
      const job = clone();
      await job.pull({ pullRequest: 7 });
      if (checks) await job.importChecks(checks);
      return job.gate(scope, { requireReview: true });
    },
  };
}
