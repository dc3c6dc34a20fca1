import { limits } from '../../core/base/limits';
import { Refusal } from '../../core/base/refusal';
import { enrolmentLine, parseSigners } from '../../core/formats/approval/signers';
import { signingKey } from '../gate/sign-approval';
import { currentPerson } from '../runs/person';
import type { Workspace } from '../workspace/workspace';

export interface Enrolment {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string;
}

/** The list of signers with the user's public key in it. Nothing is written. */
export async function enrolment(workspace: Workspace, given: string | undefined): Promise<Enrolment> {
  const { host, repository } = workspace;
  if ((given ?? (await repository.setting('user.signingkey'))) === undefined)
    throw new Refusal(
      'no_signing_key',
      'Git has no user.signingkey. Name an SSH key, as in: sluice init --signer ~/.ssh/id_ed25519.pub',
    );
  const publicKey = await host.signing.publicKey(await signingKey(workspace, given));
  const line = enrolmentLine(await currentPerson(workspace.repository), publicKey);

  const { files } = await workspace.criteria();
  const path = files.find(({ kind }) => kind === 'signers')?.path ?? '.sluice/allowed_signers';
  const existing = await workspace.files.inspect(path);
  if (!existing) return { path, before: undefined, after: `${line}\n` };
  if (workspace.files.relative(existing.realPath) === undefined)
    throw new Refusal(
      'unreadable_file',
      `${path} is a link that leaves the repository. Replace it with a file.`,
    );

  const before = await host.disk.readText(existing.realPath, limits.criteriaFileBytes);
  const own = parseSigners(line).signers[0]?.fingerprint;
  if (parseSigners(before).signers.some(({ fingerprint }) => fingerprint === own))
    return { path, before, after: before };
  const lineEnd = before.includes('\r\n') ? '\r\n' : '\n';
  return { path, before, after: before + (/[^\n]$/.test(before) ? lineEnd : '') + line + lineEnd };
}
