import { describe, expect, test } from 'vitest';
import { checkReceipt } from '../../../server/src/app/gate/finish';
import {
  blockers,
  cliffFile,
  outcome,
  project,
  receiptEnv,
  scopes,
  signer,
  team,
} from '../../support/approvals';
import { review } from '../../support/findings';
import { testHost } from '../../support/repository';

/** A Cliff branch with its approval committed. */
async function approvedBranch(options?) {
  const { repo, key, approver } = team(options);
  repo.commit({ [cliffFile]: 'one\n' });
  const { run_id, file } = await repo.approve({ key });
  repo.commit({}, 'Approve');
  return { repo, key, approver, run_id, file };
}

async function expectVoid(repo, why) {
  const report = await repo.gate();
  expect(outcome(report)).toBe('needs_approval cliff void_approval');
  expect(report.reasons[1].message).toMatch(why);
}

describe('a Cliff branch of three commits', () => {
  const merges = {
    'a squash merge': repo => repo.squash(),
    'a merge commit': repo => repo.switch('main').git('merge', '--quiet', '--no-ff', '--no-edit', 'feature'),
    'a rebase': repo => {
      repo.git('rebase', '--quiet', 'main');
      repo.switch('main').git('merge', '--quiet', '--ff-only', 'feature');
    },
  };

  test.each(Object.keys(merges))(
    'needs one approval, passes in a clone, and finishes after %s',
    async how => {
      const { repo, key, approver } = team();
      repo.commit({ [cliffFile]: 'one\n' });
      repo.commit({ 'src/é b.ts': 'two\n' });
      repo.commit({ [cliffFile]: 'one\nthree\n' });
      expect(await repo.outcome()).toBe('needs_approval cliff');
      const { run_id } = await repo.approve({ key });
      repo.commit({}, 'Approve');
      repo.switch('main').commit({ 'other.ts': 'The base moves on.\n' });
      repo.switch('feature');

      expect(await repo.clone().gate()).toMatchObject({
        decision: 'allowed',
        approvals: [{ run_id, approver: approver.name, signed: true }],
      });
      merges[how](repo);
      const claims = { run_id, commit: repo.git('rev-parse', 'HEAD'), approver: approver.name, signed: true };
      expect((await repo.finish()).receipt.claims).toMatchObject(claims);
      await expect(repo.finish()).rejects.toThrow(/spent/);
    },
  );
});

describe('the gate refuses', () => {
  test('one changed byte', async () => {
    const { repo } = await approvedBranch();
    repo.commit({ [cliffFile]: 'onE\n' });
    await expectVoid(repo.clone(), /edited since/);
  });

  test('an approval under criteria that the base has since changed', async () => {
    const { repo } = await approvedBranch();
    repo.switch('main').commit({ 'AGENTS.md': 'Never log a token.\n' });
    await expectVoid(repo.switch('feature').clone(), /criteria/);
  });

  test('an approval that is already in the base', async () => {
    const { repo } = await approvedBranch();
    repo.squash();
    await expectVoid(repo.switch('feature').clone(), /spent/);
  });

  test('an approval that comes back with the revert of a revert', async () => {
    const { repo } = await approvedBranch();
    repo.squash();
    repo.git('revert', '--no-edit', 'HEAD');
    repo.switch('-c', 'again').git('revert', '--no-edit', 'HEAD');
    await expectVoid(repo.clone(), /spent/);
  });

  test('a revoked approval, even when its file is put back', async () => {
    const { repo, run_id, file } = await approvedBranch();
    expect(await repo.revoke(run_id.slice(-6))).toEqual({ run_id, removed_file: file });
    repo.commit();
    expect(await repo.clone().outcome()).toBe('needs_approval cliff');
    repo.git('checkout', 'HEAD~', '--', file);
    await expectVoid(repo, /revoked/);
  });

  test('an approval that is revoked, or whose change is rejected, in a clone', async () => {
    const { repo, run_id, file } = await approvedBranch();
    const [first, second] = [repo.clone(), repo.clone()];
    expect((await first.revoke(run_id)).removed_file).toBe(file);
    expect(await first.outcome()).toBe('needs_approval cliff');
    expect((await second.reject((await second.gate()).run_id)).removed_file).toBe(file);
    expect(await second.outcome()).toBe('blocked rejected cliff');
  });

  test('an approval that was edited to fit another change', async () => {
    const { repo, file } = await approvedBranch();
    const approved = (await repo.gate()).change_digest;
    const edited = (await repo.write({ [cliffFile]: 'two\n' }).gate()).change_digest;
    const envelope = JSON.parse(repo.read(file));
    const payload = btoa(atob(envelope.payload).replaceAll(approved.slice(7), edited.slice(7)));
    repo.commit({ [file]: { ...envelope, payload } });
    await expectVoid(repo.clone(), /changed after it was signed/);
  });

  test('anything else that is put among the approvals', async () => {
    const { repo, file } = await approvedBranch();
    repo.commit({ '.sluice/approvals/copy.json': repo.read(file) });
    await expectVoid(repo, /edited since/);
  });

  test('a key that the change itself adds', async () => {
    const { repo, approver } = team();
    const newcomer = signer('newcomer@example.test');
    repo.commit({ '.sluice/allowed_signers': approver.line + newcomer.line });
    await expect(repo.approve({ key: newcomer.key })).rejects.toMatchObject({ code: 'key_not_listed' });

    // With the key listed, Sluice signs a later change. The real base has never heard of that key.
    repo.git('branch', 'enrolled');
    repo.commit({ [cliffFile]: 'one\n' });
    await repo.approve({ key: newcomer.key, scope: { kind: 'base', ref: 'enrolled' } });
    repo.commit();
    await expectVoid(repo.clone(), /not among the base's signers/);
  });

  const skill = '.claude/skills/billing/SKILL.md';
  const billingRule =
    '---\nname: billing\ndescription: Money.\npaths: "billing/**"\nmetadata:\n  riskLevel: Cliff\n---\nStop: a total changes\n';

  test('a branch that forked before the rule and the signers existed', async () => {
    const repo = project().switch('-c', 'feature');
    repo.commit({ 'billing/total.ts': 'one\n' });
    expect(await repo.outcome(scopes.main)).toBe('allowed');
    repo.switch('main').commit({ [skill]: billingRule, '.sluice/allowed_signers': signer().line });
    const report = await repo.switch('feature').gate(scopes.main);
    expect([outcome(report), report.signing_required]).toEqual(['needs_approval cliff', true]);
  });

  test('a change that deletes the rule that would fire on it, and the signers', async () => {
    const { repo } = team({ files: { [skill]: billingRule } });
    repo.commit({ 'billing/total.ts': 'one\n', [skill]: null, '.sluice/allowed_signers': null });
    expect(await repo.outcome()).toBe('needs_approval cliff');
    const [run] = await (await repo.workspace()).runs.all();
    expect(run.started.fired_rules).toContain('billing');
    await expect(repo.approve()).rejects.toMatchObject({ code: 'no_signing_key' });
  });

  test('an approval whose file git leaves out, and says how to add it', async () => {
    const { repo, key } = team({ files: { '.gitignore': 'approvals/\n' } });
    repo.commit({ [cliffFile]: 'one\n' });
    const { file } = await repo.approve({ key });
    await expectVoid(repo, `git add --force ${file}`);
    repo.git('add', '--force', file);
    expect(await repo.outcome()).toBe('allowed');
  });
});

test('an approval saved with CRLF and a byte order mark still counts', async () => {
  const { repo, file } = await approvedBranch();
  repo.commit({ [file]: `\uFEFF${repo.read(file).replaceAll('\n', '\r\n')}` });
  expect(await repo.clone().outcome()).toBe('allowed');
});

test.each([
  ['a blocker', blockers],
  ['an unsupported finding', review],
])('a signed approval takes the dismissal of %s to a clone that finds it again', async (_, reportOf) => {
  const { repo, key } = team();
  repo.commit({ 'a.ts': 'run(input);\n' });
  const report = reportOf({ line: 1 });
  await repo.triage((await repo.import(report)).findings[0].id, 'false_positive');
  await repo.approve({ key });
  repo.commit();
  const clone = repo.clone();
  await clone.import(report);
  expect(await clone.outcome()).toBe('allowed');
  await clone.import(blockers({ perspective_id: 'another' }));
  expect(await clone.outcome()).toBe('blocked blocking_finding');
});

test('a blocker that comes back says that the approval which dismissed it is void', async () => {
  const { repo, key } = team();
  repo.commit({ 'a.ts': 'run(input);\n' });
  await repo.triage((await repo.import(blockers({}))).findings[0].id, 'false_positive');
  await repo.approve({ key });
  repo.commit({ 'b.ts': 'other();\n' });
  const clone = repo.clone();
  await clone.import(blockers({}));
  expect(await clone.outcome()).toBe('blocked blocking_finding void_approval');
});

describe('a repository can always move on', () => {
  const inCi = async repo => (await repo.clone().sluice('gate', '--ci', '--base', 'main')).exitCode;

  test('the change that adopts Sluice merges, and the next is held to it', async () => {
    const repo = project().switch('-c', 'feature');
    repo.commit({ '.sluice/config.json': { base: 'main' }, '.sluice/allowed_signers': signer().line });
    expect(await repo.approve()).toMatchObject({ file: null });
    expect([await repo.outcome(), await inCi(repo)]).toEqual(['allowed', 0]);
    repo.squash();
    expect((await repo.finish()).receipt.claims.signed).toBe(false);
    repo.switch('-c', 'next').commit({ [cliffFile]: 'one\n' });
    expect(await inCi(repo)).toBe(3);
  });

  test('the repair of a broken pack merges, and nothing else does before it', async () => {
    const { repo, key } = team({ files: { '.sluice/perspectives.json': '{ "pack_id": ' } });
    repo.write({ 'a.ts': 'one\n' });
    expect(await repo.outcome()).toBe('unchecked broken_base');
    await expect(repo.approve({ key })).rejects.toThrow(/repairs the criteria/);
    repo.write({ 'a.ts': null, '.sluice/perspectives.json': '{}' });
    expect(await repo.outcome()).toMatch(/^blocked criteria_invalid/);
    repo.commit({ '.sluice/perspectives.json': null });
    await repo.approve({ key });
    repo.commit();
    expect(await inCi(repo)).toBe(0);
  });

  test.each([
    ['no whole key', line => `${line.slice(0, -9)}\n`],
    ['no key for approvals', line => line.replace('sluice-approval', 'git')],
  ])('a list of signers with %s can be repaired unsigned', async (_, spoil) => {
    const approver = signer();
    const { repo } = team({ approver: { line: spoil(approver.line) } });
    repo.commit({ '.sluice/allowed_signers': approver.line });
    await repo.approve();
    expect([await repo.outcome(), await inCi(repo)]).toEqual(['allowed', 0]);
  });

  test('what could not be checked is never green in CI', async () => {
    expect(await inCi(project())).toBe(2);
  });
});

describe('a distinct approver', () => {
  const config = { distinct_approver: true };

  test('is neither an author nor a co-author', async () => {
    const { repo, key } = team({ config, approver: signer('Author@example.test') });
    await expect(repo.write({ [cliffFile]: 'one\n' }).approve({ key })).rejects.toThrow(/is an author/);
    repo.git('config', 'user.email', 'other@example.test');
    repo.commit({}, 'Change\n\nCo-authored-by: Author <author@example.test>');
    await expect(repo.approve({ key })).rejects.toThrow(/is an author/);
  });

  test('may commit the approval and merge it, but not write the change', async () => {
    const { repo, key, approver } = team({ config });
    repo.commit({ [cliffFile]: 'one\n' });
    repo.git('config', 'user.email', approver.name);
    await repo.approve({ key });
    repo.commit();
    expect(await repo.clone().outcome()).toBe('allowed');
    const rewritten = repo.clone();
    rewritten.git('reset', '--soft', 'main');
    rewritten.git('config', 'user.name', 'Approver');
    rewritten.git('config', 'user.email', approver.name);
    rewritten.commit();
    await expectVoid(rewritten, /is an author/);

    repo.squash();
    expect((await repo.finish()).receipt.claims.approver).toBe(approver.name);
  });
});

describe('finishing', () => {
  test('waits for the merge, so that the approval is not spent early', async () => {
    const { repo } = await approvedBranch();
    await expect(repo.finish()).rejects.toMatchObject({ code: 'not_merged' });
    expect(await repo.outcome()).toBe('allowed');
  });

  test('refuses a merge that differs from what was approved', async () => {
    const { repo } = await approvedBranch();
    repo.commit({ 'extra.ts': 'one more\n' });
    repo.squash();
    await expect(repo.finish()).rejects.toMatchObject({ code: 'not_approved' });
  });

  test('happens once in a clone, however many ask, and gives a receipt that shows any edit', async () => {
    const { repo } = await approvedBranch();
    repo.squash();
    const clone = repo.clone();
    const attempts = await Promise.allSettled([clone.finish(), clone.finish()]);
    expect(attempts.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

    const output = JSON.stringify(attempts.find(({ value }) => value).value);
    const check = async (text, env = receiptEnv) => (await checkReceipt(testHost(env), text)).kind;
    expect(await check(output)).toBe('valid');
    expect(await check(output.replace('approver@', 'someone@'))).toBe('altered');
    expect(await check(output, { SLUICE_RECEIPT_KEY: 'another' })).toBe('other-key');
  });
});
