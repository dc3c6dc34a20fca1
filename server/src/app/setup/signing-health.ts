import { Refusal } from '../../core/base/refusal';
import { count } from '../../core/base/wording';
import { parseSigners } from '../../core/formats/approval/signers';
import type { Criteria, CriteriaFile } from '../../core/model/criteria';
import { type Diagnosis, failed, fromRefusal, notSetUp, ok, warning } from '../../core/setup/health';
import { signerFor } from '../gate/sign-approval';
import type { ReadonlyWorkspace, Workspace } from '../workspace/workspace';

/** It is not an envelope, so a signature of it approves nothing. */
const probe = Buffer.from('sluice doctor');

const signersIn = ({ files }: Criteria): CriteriaFile | undefined =>
  files.find(({ kind }) => kind === 'signers');

/** Only the base's list counts. A base that does not resolve has its own check, and HEAD stands in for it. */
async function signersInForce(workspace: ReadonlyWorkspace): Promise<CriteriaFile | undefined> {
  const scope = await workspace.defaultScope();
  const tip = scope.kind === 'base' ? await workspace.repository.resolve(scope.ref) : undefined;
  return signersIn(await workspace.at(tip ?? (await workspace.view.head())).criteria());
}

export async function diagnoseSigners(workspace: ReadonlyWorkspace): Promise<Diagnosis> {
  const file = await signersInForce(workspace);
  if (!file) {
    const proposed = signersIn(await workspace.criteria());
    return notSetUp(
      'The base lists no signers, so approvals stay on this machine.',
      proposed ? `Merge the change that adds ${proposed.path}.` : 'Run "sluice init --signer".',
    );
  }
  const { signers, problems } = parseSigners(file.text);
  const fix = `Merge a change that repairs ${file.path}. "sluice check" shows how.`;
  if (signers.length === 0) return failed('The base lists no key that can sign.', fix);
  if (problems.length > 0) return warning(`The base's list has ${count(problems.length, 'problem')}.`, fix);
  return ok(`The base lists ${count(signers.length, 'key')}.`);
}

export async function diagnoseKeygen(workspace: Workspace): Promise<Diagnosis> {
  // A working ssh-keygen refuses an empty signature.
  const answer = await workspace.host.signing.verify(probe, '', '');
  if (answer.kind !== 'unchecked') return ok('It can check signatures.');
  return fromRefusal((await signersInForce(workspace)) ? 'failed' : 'not_set_up', answer.message);
}

export async function diagnoseKey(workspace: Workspace): Promise<Diagnosis> {
  const file = await signersInForce(workspace);
  if (!file) return notSetUp('No key is needed until the base lists signers.', 'Run "sluice init --signer".');
  const { signing } = workspace.host;
  try {
    const { key, principals } = await signerFor(workspace, file.text, undefined);
    const listed = `Listed as ${principals.join(', ')}`;
    if ((await signing.publicKey(key)).startsWith('sk-'))
      return ok(`${listed}. It needs a touch, so it was not tried.`);
    const answer = await signing.verify(
      probe,
      await signing.sign(probe, key, { terminal: false }),
      file.text,
    );
    return answer.kind === 'verified'
      ? ok(`${listed}, and it signs.`)
      : fromRefusal('warning', answer.message);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === 'signing_key_locked')
      return ok('Listed. It needs its passphrase, so it was not tried.');
    // Not everyone on a team approves.
    if (error.code === 'no_signing_key')
      return notSetUp(
        'Git names no signing key.',
        'To approve, run: git config user.signingkey ~/.ssh/id_ed25519.pub',
      );
    return fromRefusal(error.code === 'key_not_listed' ? 'not_set_up' : 'warning', error.message);
  }
}
