import type { CodeInfo } from './codes';

/** Problems in the list of approvers' keys. */
export const approvalCodes = {
  'signer-malformed': { severity: 'error', summary: 'A line is not a name, options and an SSH public key.' },
  'signer-wildcard': {
    severity: 'error',
    summary: 'A signer is a pattern, so its key could sign as anyone.',
  },
  'signer-other-namespace': { severity: 'warning', summary: 'A key is limited to uses other than approval.' },
  'signers-empty': { severity: 'warning', summary: 'Nobody is listed, so nobody can sign an approval.' },
} satisfies Record<string, CodeInfo>;
