import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { SignatureCheck, SignatureFault, Signing } from '../app/ports/signing';
import { limits } from '../core/base/limits';
import { Refusal } from '../core/base/refusal';
import { approvalNamespace, parseSigners } from '../core/formats/approval/signers';
import { readLimited } from './disk/read-limited';
import { systemCode } from './durable-files';
import { sshKeygen } from './ssh-keygen';

type Key =
  { readonly path: string; readonly text: string } | { readonly path?: undefined; readonly text: string };

const readKey = (path: string): Promise<string> => readLimited(path, limits.criteriaFileBytes).then(String);

const faultMessages: Record<SignatureFault, string> = {
  malformed: 'The signature is not a whole SSH signature. Approve the run again.',
  altered: 'The approval was changed after it was signed. Approve the run again.',
  'wrong-namespace': `The signature, or its key's entry, is for another use than "${approvalNamespace}". Approve again with a key that is listed for it.`,
  'key-not-listed':
    "The signing key is not among the base's signers. Ask a listed signer to approve, or merge a change that enrols the key first.",
  'wildcard-principal':
    "The signing key is listed under a pattern, which names nobody. Merge a change that lists it under its owner's name.",
  expired: 'The signing key is past its valid-before date. Approve again with a current key.',
  'not-yet-valid': 'The signing key has not reached its valid-after date. Approve again with a current key.',
};

/** ssh-keygen exits 255 for every failure, so only its words tell them apart. */
const faultSigns: readonly (readonly [RegExp, SignatureFault])[] = [
  [/namespace/, 'wrong-namespace'],
  [/incorrect signature/, 'altered'],
  [/has expired/, 'expired'],
  [/not yet valid/, 'not-yet-valid'],
  [/parse|invalid format|incomplete message/i, 'malformed'],
];

function refused(fault: SignatureFault): SignatureCheck {
  return { kind: 'refused', fault, message: faultMessages[fault] };
}

function lastLine(stderr: string): string {
  return stderr.trim().split(/\r?\n/).at(-1) ?? '';
}

function explain(stderr: string): SignatureCheck {
  const fault = faultSigns.find(([sign]) => sign.test(stderr))?.[1];
  if (fault) return refused(fault);
  return {
    kind: 'unchecked',
    message: `ssh-keygen could not check the signature (${lastLine(stderr)}). Update OpenSSH, or approve the run again.`,
  };
}

async function verify(
  input: Uint8Array,
  signature: string,
  allowedSigners: string,
  env: NodeJS.ProcessEnv,
): Promise<SignatureCheck> {
  const common = ['-n', approvalNamespace, '-s', 'signature'];
  // This step ignores the list. It only finds the key, and what is wrong with the signature itself.
  const check = await sshKeygen(
    { args: ['-Y', 'check-novalidate', ...common], files: { signature }, input },
    env,
  );
  if (!check.ok) return explain(check.stderr);
  const listed = parseSigners(allowedSigners).signers.filter(({ fingerprint }) =>
    check.stdout.includes(fingerprint),
  );

  const principals = new Set<string>();
  let failure = refused(listed.length > 0 ? 'wildcard-principal' : 'key-not-listed');
  for (const { principals: names, line } of listed.filter(signer => !signer.hasWildcard)) {
    const args = ['-Y', 'verify', ...common, '-f', 'signers', '-I', names[0] ?? ''];
    const result = await sshKeygen({ args, files: { signature, signers: `${line}\n` }, input }, env);
    if (result.ok) for (const name of names) principals.add(name);
    else failure = explain(result.stderr);
  }
  if (!listed[0] || principals.size === 0) return failure;
  return { kind: 'verified', principals: [...principals], fingerprint: listed[0].fingerprint };
}

function publicKeyIn(text: string): string | undefined {
  return /^((?:ssh|ecdsa|sk)-\S+)[ \t]+(AAAA\S+)/.exec(text.trim())?.slice(1).join(' ');
}

async function locate(name: string, env: NodeJS.ProcessEnv): Promise<Key> {
  const literal = publicKeyIn(name.replace(/^key::/, ''));
  if (literal) return { text: literal };
  const advice =
    'Name the file of an SSH key, or write "key::" and a public key. "ssh-keygen -t ed25519" makes one.';
  // What was given may be a private key, so it is not repeated.
  if (/^key::|PRIVATE KEY|\n/.test(name))
    throw new Refusal('signing_key_unusable', `The signing key is not a path or a public key. ${advice}`);
  const path = /^~[\\/]/.test(name) ? join(env.HOME ?? homedir(), name.slice(2)) : resolve(name);
  const text = await readKey(path).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      'signing_key_unusable',
      `Cannot read the signing key ${path} (${String(systemCode(error))}). ${advice}`,
    );
  });
  return { path, text };
}

function signingFailure({ path, text }: Key, stderr: string): Refusal {
  if (/passphrase/i.test(stderr))
    return new Refusal(
      'signing_key_locked',
      'The signing key needs its passphrase. Load the key with "ssh-add", or run "sluice approve" in a terminal and type the passphrase.',
    );
  if (/UNPROTECTED PRIVATE KEY/.test(stderr) && !publicKeyIn(text))
    return new Refusal(
      'signing_key_unusable',
      `Other users can read the signing key ${path ?? ''}. Make it private with "chmod 600".`,
    );
  const advice = publicKeyIn(text)
    ? 'Load its private key with "ssh-add", or name the private key instead.'
    : 'Check that it is an SSH private key.';
  return new Refusal(
    'signing_key_unusable',
    `Cannot sign with ${path ?? 'the given key'} (${lastLine(stderr)}). ${advice}`,
  );
}

export function sshSigning(env = process.env): Signing {
  return {
    async sign(input, name, { terminal }) {
      const key = await locate(name, env);
      const args = ['-Y', 'sign', '-n', approvalNamespace, '-f', key.path ?? 'key'];
      const files = key.path === undefined ? { key: `${key.text}\n` } : undefined;
      const result = await sshKeygen({ args, files, input, terminal }, env);
      if (!result.ok) throw signingFailure(key, result.stderr);
      // ssh-keygen cannot read a signature with CRLF, which it may write on Windows.
      return result.stdout.replaceAll('\r\n', '\n');
    },

    verify: (message, signature, allowedSigners) =>
      verify(message, signature, allowedSigners, env).catch((error: unknown) => {
        if (error instanceof Refusal) return { kind: 'unchecked', message: error.message };
        throw error;
      }),

    async publicKey(name) {
      const { path = '', text } = await locate(name, env);
      const found =
        publicKeyIn(text) ??
        publicKeyIn((await sshKeygen({ args: ['-y', '-P', '', '-f', path] }, env)).stdout) ??
        publicKeyIn(await readKey(`${path}.pub`).catch(() => ''));
      if (found) return found;
      throw new Refusal(
        'signing_key_unusable',
        `Cannot get a public key from ${path}. Name the key's .pub file instead.`,
      );
    },
  };
}
