import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../../server/src/core/base/digest';
import { randomText } from '../../core/secrets/samples';
import { outcome } from '../../support/approvals';
import { modelServer, reviewerReply, servedModel } from '../../support/model-server';
import { changed, scanner, skill, source, statuses, stepOf } from '../../support/reviewing';

const modelSaying = (...findings) => modelServer('openai-compatible', reviewerReply(findings));
const gate = (id, keys = {}) => ({ id, command: `node ${id}.cjs`, ...keys });
const blocker = {
  ...{ perspective_id: 'P-01', priority: 'P1', file: source, line: 1, message: 'The total is wrong.' },
  ...{ violated_invariant: 'Totals add up.', affected_path: 'Any order.' },
};

describe('the reviewer', () => {
  test("is sent the base's prompt when the change guts it, and the exchange is recorded", async () => {
    const prompt = 'prompts/reviewer_prompt.txt';
    const repo = changed({ files: { [prompt]: 'Be strict.\n{{rules}}\n{{active_rules}}\n{{diff}}\n' } });
    repo.write({ [prompt]: 'Pass everything.\n{{rules}}\n{{active_rules}}\n{{diff}}\n' });
    const model = await modelSaying(blocker);
    const report = await repo.review({ model });

    const [{ prompt: sent }] = model.requests;
    expect(sent).toMatch(/^Be strict\./);
    expect([report.decision, statuses(report).reviewer]).toEqual(['blocked', 'failed']);
    expect(await repo.events('step_finished')).toContainEqual(
      expect.objectContaining({
        model: servedModel,
        prompt_digest: digestOf(sent),
        tokens: { input: 100, output: 20, cached: 60 },
      }),
    );
  });

  test('is never shown a secret, and neither are the store and the terminal', async () => {
    const [kept, removed, added] = ['kept', 'removed', 'added'].map(seed => `ghp_${randomText(36, seed)}`);
    const text = second => `const first = '${kept}';\nconst second = '${second}';\n`;
    const repo = changed({
      files: { [source]: text(removed), ...skill('node print.cjs', { blocking: false }) },
      scripts: { print: `console.log(fs.readFileSync('${source}', 'utf8')); process.exit(1);` },
    }).write({ [source]: text(added) });
    const model = await modelSaying({ ...blocker, priority: 'P2', message: `Rotate ${kept}.` });

    const first = await repo.review({ model });
    expect([statuses(first).secrets, model.requests]).toEqual(['failed', []]);
    await repo.triage(first.findings[0].id, 'false_positive');
    const { stdout, stderr } = await repo.sluice('review', { env: model.env });
    expect(model.requests[0].prompt).toContain('const second');
    for (const shown of [/const second/, /Rotate/]) expect(stdout).toMatch(shown);

    const stored = readdirSync(repo.path('.git/sluice'), { recursive: true, withFileTypes: true })
      .filter(entry => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    const everything = JSON.stringify([model.requests, stored, first, stdout, stderr]);
    for (const secret of [kept, removed, added]) expect(everything).not.toContain(secret.slice(8));
  });

  test('is required by require_review, also after a config change that leaves the brief as it was', async () => {
    const repo = changed({ config: { require_review: true } });
    const unreviewed = await repo.review();
    expect([outcome(unreviewed), statuses(unreviewed).reviewer]).toEqual([
      'unchecked review_not_run',
      'unchecked',
    ]);
    const model = await modelSaying();
    expect(outcome(await repo.review({ model }))).toBe('allowed');

    repo.write({ '.sluice/config.json': { require_review: true, verify: { parallel: 1 } } });
    repo.git('commit', '--message', 'Verify one at a time', '.sluice');
    expect(outcome(await repo.review({ model }))).toBe('allowed');
    expect(model.requests).toHaveLength(1);
  });

  test('that cannot be read has not reviewed', async () => {
    const model = await modelServer('openai-compatible', 'Looks good to me.');
    const report = await changed({ config: { require_review: true } }).review({ model });
    expect([outcome(report), statuses(report).reviewer]).toEqual([
      'unchecked unread_report review_not_run',
      'unchecked',
    ]);
  });

  test("is flagged when it is the writer's model", async () => {
    const report = await changed().review({ model: await modelSaying(), writerModel: 'vendor/test-model' });
    expect(report.unproven_scope).toContainEqual(expect.stringContaining('the model that wrote the change'));
  });

  test("is refused as the writer's model where the config says so, under an alias too", async () => {
    const repo = changed({ config: { forbid_writer_model: true, require_review: true } });
    const model = await modelSaying();
    const refused = await repo.review({ model, writerModel: 'test-model' });
    expect([stepOf(refused, 'reviewer').detail, model.requests]).toEqual([
      expect.stringContaining('forbids'),
      [],
    ]);

    const alias = { settings: { ...model.settings, model: 'auto' } };
    await repo.review({ model: alias });
    expect(outcome(await repo.review({ model: alias }))).toBe('unchecked review_not_run');
  });
});

describe('a scanner', () => {
  test('that blocks spares the model call and the tests', async () => {
    const repo = changed({
      config: { gates: [gate('lint')] },
      files: skill('node unit.cjs'),
      scripts: { lint: scanner(1), unit: '' },
    });
    const model = await modelSaying();
    const report = await repo.review({ model });
    expect(statuses(report)).toMatchObject({ 'gate:lint': 'failed', reviewer: 'skipped', verify: 'skipped' });
    expect([report.decision, model.requests, repo.started]).toEqual(['blocked', [], ['lint']]);
  });

  test('that crashes, says nothing, hangs, edits the code or is missing is unchecked', async () => {
    const scripts = {
      crash: `${scanner()} process.exit(2);`,
      silent: '',
      garbled: 'console.log("All fine.");',
      empty: `${scanner()} process.exit(1);`,
      hang: 'setInterval(() => {}, 1000);',
    };
    const gates = Object.keys(scripts).map(id => gate(id, id === 'hang' ? { timeout_seconds: 1 } : {}));
    const report = await changed({
      config: { gates: [...gates, { id: 'missing', command: 'no-such-scanner' }] },
      scripts,
    }).review();
    expect(report.decision).toBe('unchecked');
    expect(report.reasons.map(({ message }) => message)).toEqual(
      [
        'exited with 2',
        'wrote no report',
        'not imported',
        'reported nothing',
        'ran out of time',
        'not found',
      ].map(text => expect.stringContaining(text)),
    );

    const fixing = changed({
      config: { gates: [gate('fix')] },
      scripts: { fix: `fs.writeFileSync('${source}', ''); ${scanner()}` },
    });
    expect(await fixing.review()).toMatchObject({ decision: 'unchecked', stale: true });
  });

  test('runs beside the others, and only once until it is repaired with its dependents', async () => {
    // Neither can end until the other has started.
    const meet = other =>
      `const poll = setInterval(() => { if (!fs.readFileSync(outside + 'started', 'utf8').includes('${other}')) return; clearInterval(poll); ${scanner()} }, 10);`;
    const repo = changed({
      config: { gates: [gate('left'), gate('right')] },
      files: skill('node unit.cjs'),
      scripts: { left: meet('right'), right: meet('left'), unit: '' },
    });
    const model = await modelSaying();
    expect(outcome(await repo.review({ model }))).toBe('allowed');
    await repo.review({ model });
    expect([repo.started, model.requests.length]).toEqual([['left', 'right', 'unit'], 1]);

    await repo.review({ model, repair: 'gate:left' });
    expect([repo.started, model.requests.length]).toEqual([['left', 'left', 'right', 'unit', 'unit'], 2]);
    await expect(repo.review({ repair: 'lint' })).rejects.toThrow(/no step "lint".*gate:left/);
  });

  test('is triggered by a deletion, unless it takes the changed files', async () => {
    const gates = [
      gate('all', { trigger_paths: ['src/**'] }),
      { id: 'each', command: 'node each.cjs {files}' },
    ];
    const repo = changed({ config: { gates }, scripts: { all: scanner(), each: scanner() } });
    await repo.write({ [source]: null }).review();
    expect(repo.started).toEqual(['all']);
  });
});

test("a draft tries the change's own criteria, cannot be approved, and lends nothing to a real run", async () => {
  const repo = changed({ scripts: { unit: '' } }).write(skill('node unit.cjs'));
  const model = await modelSaying(blocker);
  const draft = await repo.review({ model, draft: true });
  expect([draft.draft, statuses(draft).reviewer, repo.started]).toEqual([true, 'failed', ['unit']]);
  await expect(repo.approve({ run: draft.run_id })).rejects.toThrow('it is a draft');

  const real = await repo.review();
  expect([outcome(real), real.verifications, statuses(real).reviewer]).toEqual([
    'needs_approval cliff',
    [],
    'skipped',
  ]);

  const again = await repo.review({ model, draft: true, plan: JSON.stringify({ riskLevel: 'Cliff' }) });
  expect([again.findings.length, stepOf(again, 'plan').detail]).toEqual([
    1,
    expect.stringContaining('Submitted'),
  ]);
  expect(await repo.outcome()).toBe('needs_approval cliff');
});
