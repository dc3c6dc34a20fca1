import { readFileSync } from 'node:fs';
import picocolors from 'picocolors';
import { describe, expect, test } from 'vitest';
import { preview } from '../../server/src/app/criteria/preview';
import { chooseRun, showRun } from '../../server/src/app/gate/show-runs';
import { decisionSentence, gateAnswer, hookAnswer } from '../../server/src/cli/text/answer';
import { previewText } from '../../server/src/cli/text/preview';
import { reviewAnswer, verifyAnswer } from '../../server/src/cli/text/review-answer';
import { runAnswer } from '../../server/src/cli/text/runs';
import { reasonOf } from '../../server/src/core/gate/reasons';
import { blockers, cliffFile } from '../support/approvals';
import { checked, dividing, guard, unreachable } from '../support/blocker-checks';
import { modelServer } from '../support/model-server';
import { changed, scanner, skill, source } from '../support/reviewing';

const style = picocolors.createColors(false);
const reviewed = async (repo, request?) => reviewAnswer(await repo.review(request), style).join('\n');
const times = (text, part) => text.split(part).length - 1;
const blocker = message => ({ priority: 'P1', file: source, line: 1, message });
const failing = 'console.log("2 is not 1"); process.exit(1);';

async function textsOf(repo) {
  return {
    preview: previewText(await preview(await repo.workspace(), { related: 'always' }), style),
    review: reviewAnswer(await repo.review(), style),
    gate: gateAnswer(await repo.gate(), style),
  };
}

const docsChange = () => changed().write({ [source]: 'const total = 1;\n', 'README.md': 'More.\n' });
const codeChange = () => changed({ files: skill('node unit.cjs'), scripts: { unit: '' } });

test.each([
  ['docs', docsChange, { preview: 2, review: 2, gate: 2 }],
  ['code', codeChange, { preview: 10, review: 3, gate: 2 }],
])('a clean %s change prints a few lines, which fit 80 columns', async (_, make, most) => {
  const texts = await textsOf(make());
  for (const [command, lines] of Object.entries(texts)) {
    expect(lines.length, lines.join('\n')).toBeLessThanOrEqual(most[command]);
    expect(lines.filter(line => line.length > 80 || /sha256|fixture-unit|builtin/.test(line))).toEqual([]);
  }
  const answer = 'You can merge, though no model has reviewed all of this change.';
  expect([texts.review[0], texts.gate[0]]).toEqual([answer, answer]);
});

test('no line is common to all of several different changes, and clean ones share only the answer', async () => {
  const blocked = changed();
  await blocked.import(blockers(blocker('Totals are lost.')));
  const risky = changed().write({ [cliffFile]: 'export {};\n' });
  const all = await Promise.all([docsChange(), codeChange(), risky, blocked].map(textsOf));
  const common = (texts, command) =>
    texts[0][command].filter(line => line !== '' && texts.every(each => each[command].includes(line)));
  for (const command of ['preview', 'review', 'gate']) {
    expect(common(all, command)).toEqual([]);
    expect(common(all.slice(0, 2), command)).toEqual(command === 'preview' ? [] : [all[0][command][0]]);
  }
});

test.each([
  ['empty', 'allowed', [], { run_id: null }],
  ['finding', 'blocked', ['blocking_finding', 'verify_failed']],
  ['failed', 'blocked', ['verify_failed']],
  ['rejected', 'blocked', ['rejected', 'blocking_finding']],
  ['invalid', 'blocked', ['criteria_invalid', 'blocking_finding']],
  ['unrun', 'unchecked', ['verify_not_run', 'cliff']],
  ['unchecked', 'unchecked', ['verify_not_run', 'gate_could_not_run']],
  ['approval', 'needs_approval', ['cliff']],
  ['approved', 'allowed', [], { approvals: [{}] }],
  ['unreviewed', 'allowed', []],
  ['allowed', 'allowed', [], { reviewed: true }],
])('says what the editor says when %s', (situation, decision, codes, rest = {}) => {
  const editor = JSON.parse(readFileSync('package.nls.json', 'utf8'))[`welcome.decision.${situation}`];
  const reasons = codes.map(code => reasonOf(code, '', ''));
  const report = { decision, reasons, approvals: [], reviewed: false, run_id: 'run', ...rest };
  expect(decisionSentence(report)).toBe(/^.*?\./.exec(editor)[0]);
});

describe('the other commands answer as the gate does', () => {
  const shown = async (repo, name?) => {
    const workspace = await repo.exact();
    return runAnswer(await showRun(workspace, await chooseRun(workspace, name)), style).join('\n');
  };

  test.each([
    [
      '',
      /^1 of 1 check passed\.\nYou can merge, though[^\n]*\nPassed: totals\.\nRun \w{6}, risk \w+\. --verbose shows more\.$/,
    ],
    [
      failing,
      /^0 of 1 check passed\.\nDo not merge yet: a test failed[^]*\| 2 is not 1\n[^]*verify --rerun$/,
    ],
  ])('verify first says how the checks went (%s)', async (unit, pattern) => {
    const repo = changed({ files: skill('node unit.cjs'), scripts: { unit } });
    expect(verifyAnswer(await repo.verify(), style).join('\n')).toMatch(pattern);
  });

  test('run show gives the decision, and the timeline once there is none', async () => {
    const repo = codeChange().write({ [cliffFile]: 'export {};\n' });
    const { run_id } = await repo.review();
    const text = await shown(repo);
    expect(text).toMatch(
      /^A person must read[^]*totals: PASS, unit test[^]*\n {2}sluice approve \w{6} [^\n]*$/,
    );
    expect(text).not.toMatch(/sha256|builtin|Timeline/);
    await repo.approve();
    expect(await shown(repo)).toMatch(/^You can merge: this change is approved\.\n {2}Approved by/);
    repo.write({ [cliffFile]: 'export const a = 1;\n' });
    expect(await shown(repo, run_id)).toMatch(/^This run was approved, but[^]*Timeline/);
    expect((await repo.sluice('run', 'show', run_id, '--verbose')).stdout).toMatch(/sha256[^]*builtin/);
  });

  test('the hook names what is still to come, and spells out only the unexpected', () => {
    const hook = (codes, verbose?) =>
      hookAnswer({ reasons: codes.map(code => reasonOf(code, `Why ${code}.`, 'Act.')) }, style, verbose);
    expect(hook(['unread_report', 'verify_not_run', 'cliff', 'open_question'])).toEqual([
      'Sluice: the fast checks passed.',
      '  - Why unread_report.',
      "Still to come before a merge: the tests, a person's approval.",
    ]);
    expect(hook(['cliff'], true)).toContain('  - Why cliff.');
    expect(hook(['blocking_finding', 'cliff'])).toEqual([
      'Sluice stopped this commit.',
      '  - Why blocking_finding.',
      'Next: Act.',
    ]);
  });
});

describe('each fact is said once', () => {
  test('blockers come with one next step, and an approval ends their listing', async () => {
    const repo = changed();
    await repo.import(blockers(blocker('Totals are lost.'), blocker('Cents are lost.')));
    const { review, gate } = await textsOf(repo);
    for (const text of [review.join('\n'), gate.join('\n')]) {
      expect(text).toMatch(/^Do not merge yet: 2 findings block this change\.\n/);
      expect(['Totals are', 'Cents are', 'Next'].map(part => times(text, part))).toEqual([1, 1, 1]);
      expect(text).toMatch(/\n {2}sluice findings triage \w{12} false_positive --reason "\.\.\."$/);
    }

    for (const { id } of await repo.findings()) await repo.triage(id, 'waived');
    const dismissed = await reviewed(repo);
    expect(dismissed).toMatch(/^A person must read[^]*\n {2}sluice approve \w{6} /);
    expect(times(dismissed, 'Totals are')).toBe(1);
    await repo.approve();
    expect(await reviewed(repo)).toMatch(/^You can merge: this change is approved[^]*It covers 2 findings/);
  });

  test.each([
    [true, /^Do not merge yet: a test failed[^]*totals failed\. .*\n {4}\| 2 is not 1\n[^]*verify --rerun$/],
    [false, /^You can merge[^]*totals failed, but does not block\. .*\n {4}\| 2 is not 1\n/],
  ])('a failing test has its output (blocking: %s)', async (blocking, pattern) => {
    const repo = changed({ files: skill('node unit.cjs', { blocking }), scripts: { unit: failing } });
    const text = await reviewed(repo);
    expect(text).toMatch(pattern);
    expect(times(text, 'exited with 1')).toBe(1);
  });

  test('a refuted blocker has its refutation and the code', async () => {
    const result = await checked(dividing(), [unreachable]);
    const text = reviewAnswer(result, style).join('\n');
    expect(text).toContain(`| ${guard}`);
    expect(text).toMatch(/Checked 1 blocker[^]*Tokens: about \d+ sent/);
    expect(times(text, 'So the code says.')).toBe(1);
  });

  test("a reviewer's reply that cannot be read is unchecked", async () => {
    const model = await modelServer('openai-compatible', 'Looks fine.', 'Looks fine.', 'Looks fine.');
    const report = await changed().review({ model });
    const text = reviewAnswer(report, style).join('\n');
    expect(text).toMatch(/^Not ready to merge: something could not be checked/);
    expect(times(text, report.steps.find(({ step }) => step === 'reviewer').detail)).toBe(1);
  });
});

describe('nothing drops silently', () => {
  const gates = [{ id: 'lint', command: 'node lint.cjs', format: 'sarif' }];

  test('steps that a blocker held back are named', async () => {
    const repo = changed({ config: { gates }, scripts: { lint: scanner(1) } });
    expect(await reviewed(repo)).toMatch(/Money is not a float[^]*Held back .*: the review\./);
  });

  test('a scanner that crashed is named, once', async () => {
    const repo = changed({
      config: { gates },
      scripts: { lint: 'console.error("No config."); process.exit(2);' },
    });
    const text = await reviewed(repo);
    expect(text).toMatch(/^Not ready to merge[^]*lint could not run/);
    expect(times(text, 'No config.')).toBe(1);
  });

  test('a person who must approve is told that no model has reviewed', async () => {
    const { review, gate } = await textsOf(changed().write({ [cliffFile]: 'export {};\n' }));
    for (const lines of [review, gate])
      expect(lines).toContain('  - No model has reviewed all of this change.');
  });

  test("a reviewer's own caveat is shown, even when it reads like a test pattern's limit", async () => {
    const repo = changed();
    await repo.import({
      ...blockers(),
      unproven_scope: ['Totals.'],
      reviewer: { name: 'it does not prove' },
    });
    expect(await reviewed(repo)).toContain('  - it does not prove: Totals.');
  });

  test('code that no test ran on says so', async () => {
    expect(await reviewed(changed())).toContain('No test ran');
  });

  test('a claim without evidence is named in plain words', async () => {
    const repo = changed();
    await repo.import({ ...blockers(), worker_claimed_evidence_level: 'fixture-unit' });
    expect(await reviewed(repo)).toContain('The work claims unit test evidence, but');
  });

  test('a plan that waits is the next step', async () => {
    const text = await reviewed(changed(), { plan: JSON.stringify({ riskLevel: 'Cliff' }) });
    expect(text).toMatch(/^Not ready to merge: a person must approve the plan[^]*--purpose plan [^\n]*$/);
  });

  test('a change that was edited meanwhile is never said to be mergeable', async () => {
    const report = { ...(await changed().review()), stale: true };
    expect(reviewAnswer(report, style)[0]).toMatch(/^Not ready to merge: the change was edited/);
  });

  test('--verbose has the steps, the evidence levels and every gap', async () => {
    const repo = codeChange();
    const { stdout } = await repo.sluice('review', '--verbose');
    expect(stdout).toMatch(/^Steps\n[^]*fixture-unit[^]*publishing ALLOWED[^]*No reviewer has looked at/);
    expect((await repo.sluice('gate', '--verbose')).stdout).toMatch(/^Allowed[^]*Advice on what to test/);
  });
});
