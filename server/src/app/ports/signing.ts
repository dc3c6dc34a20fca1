export type SignatureFault =
  | 'malformed'
  | 'altered'
  | 'wrong-namespace'
  | 'key-not-listed'
  | 'wildcard-principal'
  | 'expired'
  | 'not-yet-valid';

export type SignatureCheck =
  | { readonly kind: 'verified'; readonly principals: readonly string[]; readonly fingerprint: string }
  | { readonly kind: 'refused'; readonly fault: SignatureFault; readonly message: string }
  | { readonly kind: 'unchecked'; readonly message: string };

/**
 * A key is named as git's `user.signingkey` names one: the path of a private key, the path of a public key
 * whose private half is in the agent, or `key::` and a public key.
 */
export interface Signing {
  /** Only with `terminal` may the user be asked for a passphrase. A key that cannot be used is refused. */
  sign(message: Uint8Array, key: string, options: { readonly terminal: boolean }): Promise<string>;
  verify(message: Uint8Array, signature: string, allowedSigners: string): Promise<SignatureCheck>;
  /** The type and the key, without a comment. It asks for no passphrase. */
  publicKey(key: string): Promise<string>;
}
