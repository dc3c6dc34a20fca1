import { isAbsolute } from 'node:path';
import { Refusal } from '../../core/base/refusal';
import { type Circumstances, statementOf } from '../../core/formats/approval/approval-file';
import { formatEnvelope, messageToSign } from '../../core/formats/approval/envelope';
import { parseSigners } from '../../core/formats/approval/signers';
import type { Approval } from '../../generated/approval';
import type { Signing } from '../ports/signing';
import type { Clone } from '../workspace/workspace';

export interface ListedSigner {
  readonly key: string;
  readonly principals: readonly string[];
  /** The whole list that the key is in. */
  readonly signers: string;
}

/** The key that was given, else git's own signing key. */
export async function signingKey(clone: Clone, given: string | undefined): Promise<string> {
  const key = given ?? (await clone.repository.setting('user.signingkey'));
  if (key === undefined) {
    throw new Refusal(
      'no_signing_key',
      'An SSH key is needed. Pass --key FILE, or run: git config user.signingkey ~/.ssh/id_ed25519.pub',
    );
  }
  return isAbsolute(key) || /^(~|key::|ssh-)/.test(key) ? key : clone.files.absolute(key);
}

export async function signerFor(
  clone: Clone,
  signers: string,
  given: string | undefined,
): Promise<ListedSigner> {
  const key = await signingKey(clone, given);
  const [, material = ''] = (await clone.host.signing.publicKey(key)).split(' ');
  const listed = parseSigners(signers).signers.find(
    ({ line, hasWildcard }) => !hasWildcard && line.split(/\s+/).includes(material),
  );
  if (listed) return { key, principals: listed.principals, signers };
  const message =
    'This key is not in the base\'s list of signers. Use a listed key, or enrol this one in a change of its own with "sluice init --signer".';
  throw new Refusal('key_not_listed', message);
}

/** The text of the approval file. It is verified first, so that nobody learns only from CI that a key has expired. */
export async function sign(
  signing: Signing,
  approval: Approval,
  { key, signers }: ListedSigner,
  terminal: boolean,
  circumstances: Circumstances,
): Promise<string> {
  const statement = statementOf(approval, circumstances);
  const signature = await signing.sign(messageToSign(statement), key, { terminal });
  const verification = await signing.verify(messageToSign(statement), signature, signers);
  if (verification.kind !== 'verified')
    throw new Refusal('signature_refused', `The signature would not count. ${verification.message}`);
  return formatEnvelope(statement, signature);
}
