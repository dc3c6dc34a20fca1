import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  enrolmentLine,
  parseSigners,
  readSigners,
} from '../../../../server/src/core/formats/approval/signers';
import { expectProblems } from '../../../support/marked';

const blob = Buffer.from(`\0\0\0\x0bssh-ed25519\0\0\0\x20${'k'.repeat(32)}`).toString('base64');
const key = `ssh-ed25519 ${blob}`;
const read = text => readSigners({ path: '.sluice/allowed_signers', text });

test.each([
  `\uFEFF# Approvers\r\n\r\n  lead@example.test\t${key} ノート "PC  \r\n`,
  `"lead,Team Lead" namespaces="git,sluice-approval",valid-before="20300101Z" ${key}`,
  `«signer-wildcard:lead,*@example.test» ${key}`,
  `«signer-malformed:ssh-ed25519» ${blob} lead@example.test`,
  `«signer-malformed:namespaces="git"» ${key}`,
  `«signer-malformed:lead\u3000${key}»`,
  `lead ssh-ed25519 «signer-malformed:${blob.slice(0, -4)}»`,
  `lead ssh-rsa «signer-malformed:${blob}»`,
  `lead «signer-malformed:cert-authority»,«signer-malformed:valid-after="soon"» ${key}`,
  `lead «signer-other-namespace:namespaces="git"» ${key}`,
  '«signers-empty:»# Nobody yet\n',
])('reads %j', marked => void expectProblems(read, marked));

test('any text gives signers or problems', () => {
  const lines = fc.array(
    fc.oneof(fc.string(), fc.base64String(), fc.constantFrom('ssh-ed25519', blob, '\n')),
  );
  fc.assert(
    fc.property(lines, fields => {
      const { signers, problems } = parseSigners(fields.join(' '));
      expect(signers.length + problems.length).toBeGreaterThan(0);
    }),
  );
});

test('an enrolment is one line, for one name and for approvals alone', () => {
  expect(enrolmentLine('lead@example.test', `${key} laptop\n`)).toBe(
    `lead@example.test namespaces="sluice-approval" ${key}`,
  );
  for (const name of ['', '*', 'a b', 'a,b', 'a\nb'])
    expect(() => enrolmentLine(name, key)).toThrow('cannot name');
  expect(() => enrolmentLine('lead', 'ssh-ed25519 AAAA')).toThrow('not an SSH public key');
});
