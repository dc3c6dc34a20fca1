import { packedSluice } from './act';
import { Project, cliffFile, project, signer } from './approvals';
import { confirmed } from './blocker-checks';
import { modelServer, reviewerReply } from './model-server';
import { skill, source } from './reviewing';

const buggy = 'export const total = 0.1 + 0.2;\n';
export const fixed = 'export const total = 30;\n';
export const fault = 'Cents are lost in a float.';

/** A model that finds the planted bug wherever a brief adds it, and confirms it when asked. */
function answer(prompt) {
  if (prompt.startsWith('# Sluice blocker check')) return JSON.stringify(confirmed);
  const finding = {
    ...{ perspective_id: 'general', priority: 'P1', file: source, line: 1, message: fault },
    ...{ violated_invariant: 'Money is a whole number of cents.', affected_path: 'Every order.' },
  };
  return reviewerReply(/\+.*0\.1 \+ 0\.2/.test(prompt) ? [finding] : []);
}

/** A team that has merged what `init --workflow` wrote, with a branch that has a bug and touches a Cliff file. */
export async function adopting(forge, files = {}) {
  const approver = signer();
  const model = await modelServer('openai-compatible', async (_, wire) => {
    await wire.begin(answer(model.requests.at(-1).prompt));
    await wire.finish();
  });
  const repo = project({
    '.sluice/config.json': { base: 'origin/main' },
    '.sluice/allowed_signers': approver.line,
    ...skill('node test.cjs'),
    'test.cjs': '',
    ...files,
  });
  const { created } = await repo.json(
    ...['init', '--workflow', forge, '--sluice-package', packedSluice()],
    ...['--model', model.env.SLUICE_MODEL, '--base-url', model.env.SLUICE_BASE_URL],
  );
  repo.commit();
  repo.switch('-c', 'feature').commit({ [source]: buggy, [cliffFile]: 'export const isOpen = false;\n' });
  return {
    repo,
    workflow: repo.read(created.find(path => path.endsWith('/sluice.yml'))),
    secrets: {
      SLUICE_API_KEY: model.env.SLUICE_API_KEY,
      SLUICE_CI_KEY: repo.read('.git/sluice/ci-key').trim(),
    },
    /** What the model has been asked since the last call. */
    prompts: () => model.requests.splice(0).map(({ prompt }) => prompt),
    /** A person clones the branch, pulls CI's runs, signs, and hands the commit to `repo`. */
    async approveElsewhere(...cloneArguments) {
      const laptop = new Project();
      laptop.git('clone', '--quiet', '--branch=feature', ...cloneArguments, '.');
      laptop.git('config', 'user.name', 'Approver');
      laptop.git('config', 'user.email', approver.name);
      const { run_id } = await laptop.json('run', 'pull');
      await laptop.approve({ run: run_id, key: approver.key });
      laptop.commit();
      repo.git('pull', '--quiet', '--ff-only', laptop.root, 'feature');
    },
  };
}
