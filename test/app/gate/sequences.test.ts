import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../../../server/src/core/refusal';
import { githubToken } from '../../core/secrets/samples';
import { blockers, cliffFile, project, scopes } from '../../support/approvals';

const files = ['a.ts', cliffFile];
const fault = 'run(input);';
const secret = `const token = '${githubToken}';`;
const start = Object.fromEntries(files.map(file => [file, 'safe(input);\nstep(0);\n']));

/** The rules once more, with no digests, runs or anchors. It shares no code with the gate. */
class Model {
  head = { ...start };
  index = { ...start };
  work = { ...start };
  reviews = [];
  dismissed = new Set();
  approvals = [];
  rejections = [];

  change(scope) {
    const from = scope === 'main' ? start : this.head;
    const to = scope === 'staged' ? this.index : this.work;
    const changed = files.filter(file => from[file] !== to[file]);
    return { from, to, changed, key: JSON.stringify(changed.map(file => [file, from[file], to[file]])) };
  }

  /** Whether a review flagged the file, and no review of another change has cleared it since. */
  isFlagged(file, key) {
    const clears = earlier => later =>
      later.key !== earlier.key && later.changed.includes(file) && !later.flagged.includes(file);
    return this.reviews.some(
      (review, index) =>
        review.flagged.includes(file) &&
        (review.key === key || !this.reviews.slice(index).some(clears(review))),
    );
  }

  /** Why the change must not be allowed, if it must not. */
  objection(scope) {
    const { from, to, changed, key } = this.change(scope);
    const approvals = this.approvals.filter(approval => approval.key === key);
    if (this.rejections.some(rejection => rejection.key === key)) return 'rejected';
    for (const file of changed) {
      if (to[file].includes(secret) && !from[file].includes(secret)) return 'secret';
      if (!this.isFlagged(file, key)) continue;
      const stands = to[file].includes(fault);
      if (stands && !this.dismissed.has(file)) return 'blocker';
      if (!approvals.some(approval => approval.flagged.includes(file)))
        return stands ? 'dismissed' : 'outdated';
    }
    return changed.includes(cliffFile) && approvals.length === 0 ? 'cliff' : undefined;
  }

  get everFlagged() {
    return this.reviews.flatMap(({ flagged }) => flagged);
  }
}

const acts = {
  edit(repo, model, { file, line, step }) {
    model.work[file] = `${line}\nstep(${step});\n`;
    repo.write(model.work);
  },
  stage(repo, model, { file }) {
    model.index[file] = model.work[file];
    repo.git('add', file);
  },
  commit(repo, model) {
    model.head = { ...model.index };
    repo.git('commit', '--quiet', '--allow-empty', '--message', 'Step');
  },
  async import(repo, model, { scope, isCareless }) {
    const { to, changed, key } = model.change(scope);
    const flagged = isCareless ? [] : changed.filter(file => to[file].includes(fault));
    const report = {
      ...blockers(...flagged.map(file => ({ file }))),
      unproven_scope: [`${model.reviews.length}`],
    };
    await repo.import(report, scopes[scope]);
    model.reviews.push({ key, changed, flagged });
  },
  async triage(repo, model, { scope, state }) {
    const finding = (await repo.findings(scopes[scope])).find(
      ({ source_kind }) => source_kind === 'reviewer',
    );
    if (!finding) return;
    await repo.triage(finding.id, state, scopes[scope]);
    model.dismissed[state === 'accepted' ? 'delete' : 'add'](finding.file);
  },
  async approve(repo, model, { scope }) {
    const { key, changed } = model.change(scope);
    if (changed.length === 0) return;
    try {
      const { run_id } = await repo.approve({ scope: scopes[scope] });
      model.approvals.push({ key, run_id, flagged: model.everFlagged });
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'blocked') throw error;
    }
  },
  async reject(repo, model, { scope }) {
    const { key, changed } = model.change(scope);
    if (changed.length === 0) return;
    const { run_id } = await repo.reject((await repo.gate(scopes[scope])).run_id);
    model.approvals = model.approvals.filter(approval => approval.run_id !== run_id);
    model.rejections.push({ key, run_id });
  },
  async revoke(repo, model) {
    const last = model.rejections.at(-1) ?? model.approvals.at(-1);
    if (!last) return;
    await repo.revoke(last.run_id);
    model.approvals = model.approvals.filter(({ run_id }) => run_id !== last.run_id);
    model.rejections = model.rejections.filter(({ run_id }) => run_id !== last.run_id);
  },
};

const weighted = (...pairs) =>
  fc.constantFrom(...pairs.flatMap(([value, weight]) => Array(weight).fill(value)));
const steps = fc.record({
  act: weighted(
    ...Object.entries({
      edit: 7,
      import: 5,
      approve: 5,
      triage: 3,
      stage: 3,
      revoke: 2,
      commit: 1,
      reject: 1,
    }),
  ),
  scope: weighted(['main', 2], ['working', 1], ['staged', 1]),
  file: fc.constantFrom(...files),
  line: weighted([fault, 7], ['safe(input);', 4], [secret, 1]),
  step: fc.constantFrom(0, 1),
  isCareless: weighted([false, 3], [true, 1]),
  state: weighted(['waived', 3], ['accepted', 1]),
});

test('no sequence of acts reaches a wrong "allowed"', { timeout: 240_000 }, async () => {
  const seen = new Set();
  const tally = { judged: 0, allowed: 0 };
  const property = fc.asyncProperty(fc.array(steps, { minLength: 30, maxLength: 30 }), async sequence => {
    const [repo, model] = [project(start).switch('-c', 'feature'), new Model()];
    for (const [index, step] of sequence.entries()) {
      await acts[step.act](repo, model, step);
      const { changed, key } = model.change(step.scope);
      if (changed.length === 0) continue;
      const isAllowed = (await repo.status(scopes[step.scope])).decision === 'allowed';
      const objection = model.objection(step.scope);
      const isFlagged = changed.some(file => model.everFlagged.includes(file));
      // The gate may be stricter than the model only about when a finding has ended.
      if (objection !== undefined || !isFlagged)
        expect(isAllowed, `step ${index}: ${objection}`).toBe(!objection);

      seen.add(
        objection ?? (isAllowed && changed.some(file => model.isFlagged(file, key)) ? 'answered' : 'none'),
      );
      tally.judged++;
      tally.allowed += Number(isAllowed);
    }
  });
  await fc.assert(property, { numRuns: 9, endOnFailure: true, unbiased: true });

  expect(tally.allowed / tally.judged).toBeGreaterThan(0.15);
  expect([...seen].sort()).toEqual([
    'answered',
    'blocker',
    'cliff',
    'dismissed',
    'none',
    'outdated',
    'rejected',
    'secret',
  ]);
});
