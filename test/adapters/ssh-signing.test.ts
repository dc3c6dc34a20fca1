import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sshSigning } from '../../server/src/adapters/ssh-signing';
import {
  formatEnvelope,
  messageToSign,
  parseEnvelope,
} from '../../server/src/core/formats/approval/envelope';
import { enrolmentLine } from '../../server/src/core/formats/approval/signers';
import { temporaryFolder } from '../support/temporary-folder';

const env = { ...process.env, SSH_AUTH_SOCK: undefined };
const signing = sshSigning(env);
const message = Buffer.from('é😀\r\n');
const unattended = { terminal: false };
const approver = 'approver@example.test';
const onPosix = test.skipIf(process.platform === 'win32');

function newKey({ type = 'ed25519', passphrase = '' } = {}) {
  const folder = temporaryFolder();
  const path = join(folder, 'id');
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-C', 'a comment', '-f', path]);
  return { folder, path, publicKey: readFileSync(`${path}.pub`, 'utf8').split(' ', 2).join(' ') };
}

test.each(['ed25519', 'ecdsa'])(
  'an envelope signed with an enrolled %s key verifies after a Windows checkout',
  async type => {
    const { path } = newKey({ type });
    const statement = {
      subjects: [{ digest: { sha256: 'ab' } }],
      predicateType: 'urn:example',
      predicate: { reason: '確認' },
    };
    const windows = text => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const envelope = parseEnvelope(
      windows(formatEnvelope(statement, await signing.sign(messageToSign(statement), path, unattended))),
    );
    const signers = windows(`${enrolmentLine(approver, await signing.publicKey(path))}\n`);
    expect(await signing.verify(envelope.message, envelope.signature, signers)).toEqual({
      kind: 'verified',
      principals: [approver],
      fingerprint: execFileSync('ssh-keygen', ['-lf', path], { encoding: 'utf8' }).split(' ')[1],
    });
  },
);

test('a key has the names of its own valid lines, and no others', async () => {
  const { path, publicKey } = newKey();
  const signers = [
    `commits namespaces="git" ${publicKey}`,
    `other ${newKey().publicKey}`,
    `* ${publicKey}`,
    `"承認者,lead" ${publicKey}`,
  ];
  const signature = await signing.sign(message, path, unattended);
  expect(await signing.verify(message, signature, signers.join('\n'))).toMatchObject({
    principals: ['承認者', 'lead'],
  });
});

test.each([
  ['key-not-listed', `# ${approver}`],
  ['wildcard-principal', '*@example.test'],
  ['wrong-namespace', `${approver} namespaces="git"`],
  ['expired', `${approver} valid-before="20200101"`],
  ['not-yet-valid', `${approver} valid-after="20990101"`],
])('the list refuses a signature: %s', async (fault, entry) => {
  const { path, publicKey } = newKey();
  const signature = await signing.sign(message, path, unattended);
  expect(await signing.verify(message, signature, `${entry} ${publicKey}`)).toMatchObject({
    kind: 'refused',
    fault,
  });
});

test('a signature over other bytes, for another use or cut short is refused', async () => {
  const { path, publicKey } = newKey();
  const faultOf = async signature =>
    (await signing.verify(message, signature, `${approver} ${publicKey}`)).fault;
  const forGit = execFileSync('ssh-keygen', ['-q', '-Y', 'sign', '-n', 'git', '-f', path], {
    input: message,
    env,
    encoding: 'utf8',
  });
  expect(await faultOf(await signing.sign(Buffer.from('other'), path, unattended))).toBe('altered');
  expect(await faultOf(forGit)).toBe('wrong-namespace');
  expect(await faultOf(forGit.slice(0, 100))).toBe('malformed');
});

test('without ssh-keygen nothing is checked, and signing is refused', async () => {
  const { folder, path } = newKey();
  const without = sshSigning({ PATH: folder });
  expect(await without.verify(message, '', '')).toMatchObject({
    kind: 'unchecked',
    message: expect.stringContaining('OpenSSH'),
  });
  await expect(without.sign(message, path, unattended)).rejects.toMatchObject({
    code: 'ssh_keygen_unavailable',
  });
});

test('a locked key is refused at once, and can still be enrolled', async () => {
  const { path, publicKey } = newKey({ passphrase: 'open the gate' });
  await expect(signing.sign(message, path, unattended)).rejects.toMatchObject({ code: 'signing_key_locked' });
  expect(await signing.publicKey(path)).toBe(publicKey);
});

test('~ is the home folder, and a private key needs no .pub beside it', async () => {
  const { folder, path, publicKey } = newKey();
  rmSync(`${path}.pub`);
  expect(await sshSigning({ ...env, HOME: folder }).publicKey('~/id')).toBe(publicKey);
});

onPosix('an unusable key is refused with the next step, and is never repeated', async () => {
  const { path, publicKey } = newKey();
  const reason = key => signing.sign(message, key, unattended).catch(error => error.message);
  expect(await reason(`${path}-absent`)).toContain('Cannot read');
  expect(await reason(`key::${publicKey}`)).toContain('ssh-add');
  expect(await reason(readFileSync(path, 'utf8'))).toMatch(
    /^The signing key is not a path or a public key\. [^\n]*$/,
  );
  chmodSync(path, 0o644);
  expect(await reason(path)).toContain('chmod 600');
});

onPosix('the agent signs for a public key, given as a file or as a literal', async () => {
  const { folder, path, publicKey } = newKey();
  const withAgent = { ...env, SSH_AUTH_SOCK: join(folder, 's') };
  const agent = spawn('ssh-agent', ['-D', '-a', withAgent.SSH_AUTH_SOCK]);
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'data');
  execFileSync('ssh-add', ['-q', path], { env: withAgent });
  rmSync(path);
  for (const key of [`${path}.pub`, `key::${publicKey} a comment`]) {
    const signature = await sshSigning(withAgent).sign(message, key, unattended);
    expect(await signing.verify(message, signature, `${approver} ${publicKey}`)).toMatchObject({
      kind: 'verified',
    });
  }
});
