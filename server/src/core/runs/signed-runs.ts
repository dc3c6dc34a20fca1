import { type KeyObject, createPrivateKey, createPublicKey, sign, verify } from 'node:crypto';
import { Refusal } from '../base/refusal';
import { parseObject } from '../base/stored-json';

export const ciKeyVariable = 'SLUICE_CI_KEY';

const format = 'sluice-ci-runs';
const version = 1;
export const runsFile = 'runs.json';
export const signatureFile = 'runs.json.sig';

export const refsFolder = 'refs/sluice/';

/** The number finds the ref for CI, and the branch finds it for a person who has checked that out. */
export const refOf = (pullRequest: number, branch: string): string => `${refsFolder}${pullRequest}/${branch}`;

export function parseRef(ref: string): { pullRequest: number; branch: string } | undefined {
  const [, number, branch] = /^([1-9]\d{0,14})\/(.+)$/.exec(ref.slice(refsFolder.length)) ?? [];
  return branch === undefined ? undefined : { pullRequest: Number(number), branch };
}

/** Each half is one line of base64, which every CI system can keep and mask. */
export const formatPrivateKey = (key: KeyObject): string =>
  key.export({ type: 'pkcs8', format: 'der' }).toString('base64');

export const publicKeyOf = (key: KeyObject): string =>
  createPublicKey(key).export({ type: 'spki', format: 'der' }).toString('base64');

/** CI gives an unset secret as an empty variable. */
export function parsePrivateKey(text: string | undefined): KeyObject | undefined {
  if (!text?.trim()) return undefined;
  try {
    const key = createPrivateKey({ key: Buffer.from(text, 'base64'), type: 'pkcs8', format: 'der' });
    if (key.asymmetricKeyType === 'ed25519') return key;
  } catch {
    // The refusal below says it without quoting the secret.
  }
  throw new Refusal(
    'invalid_ci_key',
    `${ciKeyVariable} is not the key that "sluice init --workflow" made. Copy the whole line again.`,
  );
}

export type SignedRuns = Readonly<Record<typeof runsFile | typeof signatureFile, string>>;

/** One signature covers them all, so that nobody can leave out the run that holds a blocker. */
export function signRuns(pullRequest: number, bundles: readonly string[], key: KeyObject): SignedRuns {
  const runs = bundles.map(bundle => JSON.parse(bundle) as unknown);
  const text = `${JSON.stringify({ format, version, pull_request: pullRequest, runs })}\n`;
  return { [runsFile]: text, [signatureFile]: `${sign(null, Buffer.from(text), key).toString('base64')}\n` };
}

function isSignedBy(publicKey: string, files: SignedRuns): boolean {
  const key = { key: Buffer.from(publicKey, 'base64'), type: 'spki', format: 'der' } as const;
  return verify(null, Buffer.from(files[runsFile]), key, Buffer.from(files[signatureFile], 'base64'));
}

/** The bundles, or nothing unless one of these keys signed them for this pull request. */
export function verifyRuns(
  files: SignedRuns,
  pullRequest: number,
  publicKeys: readonly string[],
): string[] | undefined {
  if (!publicKeys.some(key => isSignedBy(key, files))) return undefined;
  const signed = parseObject(files[runsFile]);
  if (signed?.format !== format || signed.pull_request !== pullRequest) return undefined;
  if (signed.version !== version || !Array.isArray(signed.runs))
    throw new Refusal('newer_version', "A newer Sluice stored CI's runs. Update Sluice.");
  return signed.runs.map(run => JSON.stringify(run));
}
