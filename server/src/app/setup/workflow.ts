import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { configPath, readConfig } from '../../core/formats/config/config';
import { reviewerSettings } from '../../core/review/reviewer-settings';
import { ciKeyVariable, formatPrivateKey, publicKeyOf } from '../../core/runs/signed-runs';
import { actionsWorkflow, workflowFolders } from '../../core/setup/ci/actions';
import { withCiSettings } from '../../core/setup/ci/config';
import { gitlabTemplate, gitlabTemplatePath } from '../../core/setup/ci/gitlab';
import { type ForgeName, forges } from '../../core/setup/ci/jobs';
import { invalidPackage } from '../../core/setup/ci/package-source';
import { limits } from '../../core/base/limits';
import type { Workspace } from '../workspace/workspace';
import { resolvePackage } from './package-source';

export interface WorkflowRequest {
  /** `true` is the forge whose workflow is there, else GitHub. */
  readonly workflow?: ForgeName | boolean | undefined;
  readonly sluicePackage?: string | undefined;
  readonly model?: string | undefined;
  readonly baseUrl?: string | undefined;
}

/** The file that runs Sluice in CI, and what a person must do before it works. Nothing is written. */
export async function workflowStarter(
  workspace: Workspace,
  { workflow, sluicePackage, model, baseUrl }: WorkflowRequest,
): Promise<{ path: string; text: string; nextSteps: string[] }> {
  const forge = typeof workflow === 'string' ? workflow : 'github';
  // One that is there is kept, and so needs no source.
  for (const each of typeof workflow === 'string' ? [forge] : forges) {
    const kept = await pathFor(workspace, each);
    if (await workspace.files.inspect(kept)) return { path: kept, text: '', nextSteps: [] };
  }
  const path = await pathFor(workspace, forge);
  // Its name is not claimed on npm, so a default would install nothing, or a stranger's package.
  if (sluicePackage === undefined)
    throw invalidPackage('Sluice is not on npm, so the workflow needs a source.');
  // The key comes later, as a secret.
  reviewerSettings({ model, baseUrl }, { SLUICE_API_KEY: 'later' });
  const settings = { model: model ?? '', baseUrl: baseUrl ?? '' };
  if (Object.values(settings).some(value => value.includes('$')))
    throw new Refusal(
      'reviewer_settings',
      'CI would expand a "$" in the model or its address. Leave it out.',
    );

  const { spec, action, isChecked } = await resolvePackage(workspace.host, sluicePackage);
  const all = { ...settings, sluicePackage: spec };
  const isGitLab = forge === 'gitlab';
  return {
    path,
    text: isGitLab
      ? gitlabTemplate(all)
      : actionsWorkflow(forge, all, forge === 'github' ? action : undefined),
    nextSteps: [
      ...(isChecked
        ? []
        : [`${spec} cannot be reached from here, so it was not checked. Make sure that CI can install it.`]),
      model === undefined
        ? `For a review, set MODEL in ${path}, and give CI the model's key as the secret SLUICE_API_KEY.`
        : "Give CI the model's key as the secret SLUICE_API_KEY.",
      isGitLab
        ? `Include ${path} in .gitlab-ci.yml, and give CI a project access token as SLUICE_TRACKER_TOKEN. Limit every secret to the environment "sluice".`
        : `Make "Sluice gate" a required check, and give ${path} and .sluice/ a code owner.`,
    ],
  };
}

async function pathFor({ files }: Workspace, forge: ForgeName): Promise<string> {
  if (forge === 'gitlab') return gitlabTemplatePath;
  // Making a folder that comes earlier would turn off the workflows in a later one.
  const folders = workflowFolders[forge];
  const found = await Promise.all(folders.map(folder => files.inspect(folder)));
  return `${folders[found.findIndex(Boolean)] ?? folders[0]}/sluice.yml`;
}

/** Makes the key that CI signs its runs with, unless the config lists one, and gives the next step. */
export async function addCiKey({ files, host, repository }: Workspace): Promise<string | undefined> {
  const text = await files.readText(configPath, limits.criteriaFileBytes);
  const { config } = readConfig({ path: configPath, text });
  if (!config)
    throw new Refusal(
      'invalid_config',
      `${configPath} does not load. Fix what "sluice check" shows, and run this again.`,
    );
  if (config.ci?.public_keys?.length) return undefined;

  const { privateKey } = generateKeyPairSync('ed25519');
  const path = join(repository.commonDirectory, 'sluice', 'ci-key');
  await host.disk.remove(path);
  await host.disk.create(path, `${formatPrivateKey(privateKey)}\n`, { isSecret: true });
  await files.replace(
    configPath,
    withCiSettings(text, publicKeyOf(privateKey), config.publish?.comments ?? true),
  );
  return `Give CI the line in ${path} as the secret ${ciKeyVariable}, then delete that file.`;
}
