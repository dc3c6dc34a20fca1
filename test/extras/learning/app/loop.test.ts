import { expect, test } from 'vitest';
import { check } from '../../../../server/src/app/criteria/check';
import { init } from '../../../../server/src/app/setup/init';
import { draftPrecedent, textAfter } from '../../../../server/src/extras/learning/app/record-precedent';
import { randomText } from '../../../core/secrets/samples';
import { outcome, project } from '../../../support/approvals';
import { testHost } from '../../../support/repository';
import { clean, code, flagged, model, promptOf } from './support';

const aCase = 'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-one();\n+two();\n';
const withCase = () => project({ 'AGENTS.md': 'Be careful.\n', 'evals/cases/pass/a.diff': aCase });

test('a false positive becomes a precedent that later reviews are sent', async () => {
  const repo = project({ '.sluice/config.json': { base: 'main', review: { exclude: ['evals/**'] } } });
  repo.switch('-c', 'feature').write(code);
  const {
    findings: [{ id }],
    decision,
  } = await (await model(flagged)).review(repo);
  expect(decision).toBe('blocked');
  await repo.triage(id, 'false_positive');

  const args = ['precedent', id, '--topic', 'sec', '--decision', 'The sandbox may run its input.'];
  expect((await repo.sluice(...args, '--dry-run')).stdout).toContain(
    '+## [SEC-001] The sandbox may run its input\n',
  );
  expect(repo.git('status', '--short')).toBe('?? src/');
  expect(await repo.json(...args)).toMatchObject({ id: 'SEC-001', exitCode: 0, no_eval_case: null });
  expect(repo.read('logs/judgments.md')).toContain('- Reason: Looked at it.');
  repo.git('apply', '--check', '--reverse', 'evals/cases/pass/SEC-001.diff');
  expect(await repo.outcome()).toBe('unchecked eval_not_run dismissed_blocker cliff');
  expect(await promptOf(repo)).not.toMatch(/Looked at it|Input is run as code/);

  const { env, requests } = await model(clean);
  expect(await repo.json('eval', { env })).toMatchObject({ exitCode: 0, cases: [{ status: 'passed' }] });
  expect(requests[0].prompt).toContain('The sandbox may run its input.');
  repo.commit();
  await repo.approve();
  expect(await repo.outcome()).toBe('allowed');
  repo.squash();
  await repo.finish();

  repo.switch('-c', 'next').write({ 'src/next.js': 'next();\n' });
  const prompt = await promptOf(repo);
  expect(prompt).toMatch(/<active_rules>[^]*The sandbox may run its input[^]*<\/active_rules>/);
  expect(prompt).not.toMatch(/Looked at it|Input is run as code/);
  expect(await repo.outcome()).toBe('allowed');
});

test('an eval and a review send the same bytes for one diff', async () => {
  const repo = project({
    'AGENTS.md': 'Be careful.\n',
    'logs/active_rules.md': '## [SEC-001] Logs\n- Decision: Allowed.\n',
    '.sluice/lessons.yaml':
      'version: 1\nlessons:\n  - { date: 2026-01-02, rule: general, observed: Once., action: Never again. }\n',
    'src/run.js': 'export const run = JSON.parse;\n',
  });
  const { requests, review, evals } = await model(clean);
  await review(repo.write(code));
  const diff = `# expect-perspective: SECRET-ANSWER\n${repo.git('diff')}\n`;
  repo.git('checkout', '.');
  await evals(repo.write({ 'evals/cases/fail/run.diff': diff }));
  expect(requests).toHaveLength(2);
  expect(requests[0].prompt).toContain('Never again.');
  // An id stands for blobs, which an eval's diff does not have.
  const [reviewed, evaluated] = requests.map(({ prompt }) => prompt.replace(/"brief": "[^"]+"/, ''));
  expect(evaluated).toBe(reviewed);
});

test('no rerun, rename or branch clears a flaky case, but clearer criteria do', async () => {
  const repo = withCase().write({ 'AGENTS.md': 'Be bold.\n' });
  const { evals } = await model(clean, flagged, clean);
  expect(await evals(repo, { repeat: 2 })).toMatchObject([{ status: 'flaky', passes: 1, attempts: 2 }]);
  repo
    .switch('-c', 'other')
    .write({ 'evals/cases/pass/a.diff': null, 'evals/cases/pass/b.diff': `# Renamed.\n${aCase}` });
  expect(await evals(repo)).toMatchObject([{ status: 'flaky', passes: 2 }]);
  expect(await repo.outcome()).toBe('blocked eval_failed cliff');
  await evals(repo.write({ 'AGENTS.md': 'Be bold, within reason.\n' }));
  expect(await repo.outcome()).toBe('needs_approval cliff');
});

test('a review runs the evals once, and an outage is no failure', async () => {
  const repo = withCase().write({ 'AGENTS.md': 'Be bold.\n' });
  expect(await (await model({ status: 401 })).evals(repo)).toMatchObject([{ status: 'could_not_run' }]);
  expect(await repo.outcome()).toBe('unchecked eval_could_not_run cliff');
  const { review, requests } = await model(clean);
  expect(outcome(await review(repo))).toBe('needs_approval cliff');
  expect((await review(repo)).steps).toContainEqual(
    expect.objectContaining({ step: 'eval', status: 'passed', reused: true }),
  );
  expect(requests).toHaveLength(2);
});

test("the evals of another commit run on that commit's criteria, and count for it", async () => {
  const repo = withCase().switch('-c', 'proposed').write({ 'AGENTS.md': 'Be bold.\n' });
  repo.commit();
  repo.switch('main');
  const scope = ['--base', 'main', '--head', 'proposed'];
  expect((await repo.json('gate', ...scope)).reasons[0].next_step).toContain(
    `sluice eval ${scope.join(' ')}`,
  );
  const { env, requests } = await model(clean);
  expect(await repo.json('eval', ...scope, { env })).toMatchObject({ exitCode: 0 });
  expect(requests[0].prompt).toContain('Be bold.');
  expect(outcome(await repo.json('gate', ...scope))).toBe('needs_approval cliff');
});

test('other criteria need no evals, and having no cases is unproven scope', async () => {
  const repo = withCase().write({ '.sluice/config.json': {} });
  expect(await repo.outcome()).toBe('needs_approval cliff');
  const report = await repo.write({ 'evals/cases/pass/a.diff': null }).gate();
  expect(outcome(report)).toBe('needs_approval cliff');
  expect(report.unproven_scope.join('\n')).toMatch(/no eval case[^]*evals\/cases\/pass\/a.diff/);
});

test('rewriting a judgment is flagged, and adding one is not', async () => {
  const repo = project({ 'logs/judgments.md': '# Judgments\n\nAllowed.\n' });
  const codes = async () =>
    (await check(testHost(), { directory: repo.root, paths: [] })).problems.map(
      each => `${each.line} ${each.code}`,
    );
  repo.write({ 'logs/judgments.md': '# Judgments\n\nAllowed.\n\nMore.\n' });
  expect([await repo.outcome(), await codes()]).toEqual(['allowed', []]);
  repo.write({ 'logs/judgments.md': '# Judgments\n\nRejected.\n' });
  expect([await repo.outcome(), await codes()]).toEqual([
    'needs_approval judgments_rewritten',
    ['3 judgments-rewritten'],
  ]);
  expect(await repo.write({ 'logs/judgments.md': null }).outcome()).toBe(
    'needs_approval judgments_rewritten',
  );
});

test('a recorded case is masked, and is not made from code that has since been fixed', async () => {
  const token = `ghp_${randomText(36, 'case')}`;
  const repo = project().write({ 'src/run.js': `${code['src/run.js']}const token = '${token}';\n` });
  await repo.import(flagged);
  const { id } = (await repo.findings()).find(({ rule_id }) => rule_id === 'P-02');
  const request = {
    finding: id,
    topic: 'SEC',
    decision: `Never ${token}.`,
    verdict: 'reject',
    reason: 'Unsafe.',
  };
  const texts = (await draftPrecedent(await repo.exact(), request)).files.map(textAfter);
  expect(texts[2]).toContain('# expect-line: src/run.js:1\n');
  expect(texts.join()).not.toContain(token);
  repo.write({ 'src/run.js': 'export const run = JSON.parse;\n' });
  expect((await draftPrecedent(await repo.exact(), request)).noCase).toContain('has changed');
});

test('the starter cases load, hold no secret, and export to promptfoo', async () => {
  const repo = project();
  await init(await repo.exact(), { evals: true });
  expect((await repo.gate()).reasons.map(({ code }) => code)).toEqual(['eval_not_run', 'cliff']);
  const { tests } = JSON.parse((await repo.sluice('eval', '--export-promptfoo')).stdout);
  const { requests, evals } = await model(clean);
  expect((await evals(repo)).map(({ status }) => status)).toEqual([
    ...Array(4).fill('failed'),
    ...Array(3).fill('passed'),
  ]);
  expect(tests.map(({ vars }) => vars.brief.text)).toEqual(requests.map(({ prompt }) => prompt));
  const failing = new RegExp(tests[0].assert[0].value);
  expect([flagged, 'RESULT: FAIL', clean].map(reply => failing.test(reply))).toEqual([true, true, false]);
});
