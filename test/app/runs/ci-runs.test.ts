import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../../server/src/core/base/digest';
import { formatBundle, parseBundle } from '../../../server/src/core/runs/bundle';
import { headOf, seal } from '../../../server/src/core/runs/chain';
import { verifyRuns } from '../../../server/src/core/runs/signed-runs';
import { blockers, cliffFile, outcome } from '../../support/approvals';
import {
  cart,
  cartText,
  confirmed,
  emptyCart,
  route,
  routeText,
  unreachable,
} from '../../support/blocker-checks';
import { ciKey, hostedTeam, scope } from '../../support/ci';
import { review } from '../../support/findings';
import { reviewWith } from '../../support/reviewers';
import { scanner, skill, source } from '../../support/reviewing';

const ref = 'refs/sluice/7/feature';
const fault = { file: source, line: 1, message: 'Cents are lost.' };
const [buggy, fixed] = ['const total = 0.1 + 0.2;\n', 'const total = 30;\n'];

/** An export with other events, sealed again, as anyone can do. */
function rewritten(text, change) {
  const { id, events, artifacts } = parseBundle(text);
  let last;
  const sealed = change(events.map(({ event }) => event)).map(
    (event, index) => (last = seal(id, last, event, new Date(), index + 1)),
  );
  return formatBundle({ id, events: sealed, artifacts, head: headOf(last, artifacts.keys()) });
}

describe("CI's runs", () => {
  test('carry a blocker and what was covered from one push to the next', async () => {
    const ci = hostedTeam();
    ci.push({ [source]: buggy, 'src/other.js': 'const untouched = 1;\n' });
    expect(outcome(await ci.gateJob())).toBe('unchecked review_not_run');
    await ci.reviewJob([blockers(fault), confirmed]);

    ci.push({ 'src/third.js': 'const third = 3;\n' });
    await ci.reviewJob([review()]);
    expect(outcome(await ci.gateJob())).toBe('blocked blocking_finding');

    ci.push({ [source]: fixed });
    const [prompt, ...more] = await ci.reviewJob([review()]);
    expect([prompt.includes(fixed.trim()), prompt.includes('const untouched'), more]).toEqual([
      true,
      false,
      [],
    ]);
    expect(outcome(await ci.gateJob())).toBe('allowed');
  });

  test("reach an approver, whose signature carries a dismissal back, and CI's refutations count there", async () => {
    const ci = hostedTeam({
      files: { [route]: routeText(), [cart]: cartText('return rounded[0] / rounded.length;') },
    });
    ci.push({ [cart]: cartText(), [source]: buggy });
    const answer = prompt => (prompt.includes(emptyCart.message) ? unreachable : confirmed);
    await ci.reviewJob([blockers(emptyCart, fault), answer]);

    const laptop = ci.clone();
    const pulled = await laptop.json('run', 'pull');
    expect(pulled).toMatchObject({ ref, run_id: pulled.runs[0].run_id, differs: null, exitCode: 0 });
    const [blocker, ...others] = (await laptop.findings()).filter(({ blocking }) => blocking);
    expect([blocker.file, others]).toEqual([source, []]);
    await laptop.triage(blocker.id, 'false_positive');
    await laptop.approve({ key: ci.key });
    laptop.commit();
    laptop.git('push', '--quiet');

    expect(await ci.reviewJob([review()])).toEqual([]);
    expect(outcome(await ci.gateJob())).toBe('allowed');
    expect((await laptop.pull()).runs.map(each => each.outcome)).toEqual(['unchanged', 'created']);
    laptop.write({ [source]: fixed });
    expect(await laptop.pull()).toMatchObject({ run_id: null, differs: 'change' });
  });

  test("are refused unless a key of the base's signed them for this pull request", async () => {
    const [ci, own] = [hostedTeam(), ciKey()];
    const config = { base: 'origin/main', ci: { public_keys: [own.publicKey] } };
    ci.push({ [source]: buggy, '.sluice/config.json': config });
    expect(await ci.clone().pull()).toMatchObject({ ref: null, runs: [] });
    const author = ci.clone();
    await reviewWith(author, [review()], { scope });
    await author.push(own.secret);
    const unverified = { code: 'unverified_runs' };
    await expect(ci.clone().pull({ scope: { kind: 'working' } })).rejects.toMatchObject(unverified);
    await expect(ci.reviewJob([review()])).rejects.toMatchObject(unverified);

    ci.remote.git('update-ref', '-d', ref);
    await ci.reviewJob([review()]);
    ci.remote.git('update-ref', 'refs/sluice/8/feature', ref);
    await expect(ci.clone().pull({ pullRequest: 8 })).rejects.toMatchObject(unverified);
    ci.remote.git('update-ref', ref, 'feature');
    await expect(ci.clone().pull({ pullRequest: 7 })).rejects.toMatchObject(unverified);
  });

  test('leave out a run that came in a file, and need the key', async () => {
    const ci = hostedTeam();
    ci.push({ [source]: buggy });
    const [author, job] = [ci.clone(), ci.clone()];
    await reviewWith(author, [review()], { scope });
    await job.json('run', 'import', '-', { input: await author.export() });
    expect((await job.push(ci.secret)).runs).toEqual([]);
    await expect(job.push('')).rejects.toMatchObject({ code: 'no_ci_key' });
    await expect(job.push('not a key')).rejects.toMatchObject({ code: 'invalid_ci_key' });
  });

  test('of format version 1 still open', () => {
    const read = name => readFileSync(new URL(`../../fixtures/ci-runs-1/${name}`, import.meta.url), 'utf8');
    const files = { 'runs.json': read('runs.json'), 'runs.json.sig': read('runs.json.sig') };
    const [run] = verifyRuns(files, 7, [read('public-key')]);
    expect(parseBundle(run).events.map(({ event }) => event.type)).toContain('report_recorded');
  });
});

describe('the results of a job that ran the change', () => {
  const checked = {
    config: { gates: [{ id: 'lint', command: 'node lint.cjs' }] },
    files: { ...skill('node test.cjs'), 'lint.cjs': scanner(), 'test.cjs': '' },
  };

  test('count for its scanners and tests, which the review job does not run', async () => {
    const ci = hostedTeam(checked);
    ci.push({ [source]: buggy });
    await ci.reviewJob([review()]);
    expect(outcome(await ci.gateJob())).toBe('unchecked gate_not_run verify_not_run');
    const checks = await ci.checksJob();
    await ci.reviewJob([review()], checks);
    expect(outcome(await ci.gateJob())).toBe('allowed');
    const job = ci.clone();
    await job.pull();
    expect((await job.importChecks(checks)).outcome).toBe('unchanged');

    ci.push({ 'lint.cjs': scanner(1) });
    await expect(ci.gateJob(checks)).rejects.toMatchObject({ code: 'other_change' });
    expect((await ci.gateJob(await ci.checksJob())).reasons[0].message).toMatch(/total.js:1.*not a float/);
  });

  test('replace a failure when the job is run again', async () => {
    const ci = hostedTeam({ files: skill('node test.cjs') });
    const flag = ci.remote.path('passes');
    ci.push({ [source]: buggy, 'test.cjs': `require('node:fs').statSync(${JSON.stringify(flag)});` });
    await ci.reviewJob([review()], await ci.checksJob());
    expect(outcome(await ci.gateJob())).toBe('blocked verify_failed');
    ci.remote.write({ passes: '' });
    await ci.reviewJob([review()], await ci.checksJob());
    expect(outcome(await ci.gateJob())).toBe('allowed');
  });

  test('give no review and no approval, under any name', async () => {
    const ci = hostedTeam();
    ci.repo.switch('main').commit({ '.sluice/allowed_signers': null });
    ci.repo.git('switch', '--quiet', '-C', 'feature');
    ci.push({ [cliffFile]: 'export const open = true;\n' });
    const forger = ci.clone();
    await reviewWith(forger, [review()], { scope });
    await forger.approve();
    expect(outcome(await forger.gate(scope, { requireReview: true }))).toBe('allowed');

    const forged = await forger.export();
    const asScanner = events =>
      events.map(event => (event.origin ? { ...event, origin: { kind: 'gate', name: 'lint' } } : event));
    for (const checks of [forged, rewritten(forged, asScanner)])
      expect(outcome(await ci.gateJob(checks))).toBe('unchecked review_not_run cliff');
  });

  test("cannot dismiss, refute or stand in for a reviewer's blocker", async () => {
    const ci = hostedTeam();
    ci.push({ [source]: buggy });
    await ci.reviewJob([blockers(fault), confirmed]);
    ci.push({ [source]: 'const total = 0.2 + 0.1;\n' });
    const forger = ci.clone();
    await forger.pull();
    const [{ id, fingerprint }] = await forger.findings();
    await forger.triage(id, 'waived');
    await reviewWith(forger, [review({ ...fault, priority: 'P3' })], { scope });
    const forged = rewritten(await forger.export(), events =>
      events.map(event => {
        if (event.origin?.kind !== 'reviewer') return event;
        const findings = event.report.findings.map(finding => ({ ...finding, id, fingerprint }));
        const origin = { kind: 'gate', name: 'lint' };
        return {
          ...event,
          origin,
          report: { ...event.report, findings },
          fixed: [{ fingerprint, file: source }],
        };
      }),
    );
    expect(outcome(await ci.gateJob(forged))).toBe('unchecked review_not_run outdated_blocker');
  });

  test('are refused whole when one is malformed', async () => {
    const ci = hostedTeam(checked);
    ci.push({ [source]: buggy, 'lint.cjs': scanner(1) });
    const checks = await ci.checksJob();
    const withFinding = keys =>
      rewritten(checks, events =>
        events.map(event =>
          event.origin?.kind === 'gate'
            ? { ...event, report: { ...event.report, findings: [keys(event.report.findings[0])] } }
            : event,
        ),
      );
    const job = ci.clone();
    await expect(job.importChecks(withFinding(each => ({ ...each, message: 1 })))).rejects.toThrow(
      'report.findings.0.message',
    );
    await expect(
      job.importChecks(withFinding(each => ({ ...each, anchor: { ...each.anchor, outline: digestOf('') } }))),
    ).rejects.toThrow('lacks an artifact');
    expect(await (await job.exact()).runs.all()).toEqual([]);
  });
});
