import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { briefOf, reportBrief } from '../../../../server/src/app/findings/brief';
import { review } from '../../../../server/src/app/review/review';
import { openTarget } from '../../../../server/src/app/workspace/review-target';
import { Refusal } from '../../../../server/src/core/base/refusal';
import { checkHeading } from '../../../../server/src/core/review/blocker-check/instructions';
import { blockers, outcome } from '../../../support/approvals';
import { sarifLog, sarifResult } from '../../../support/findings';
import { temporaryFolder } from '../../../support/repository';
import { gitActs, setLine } from './git-acts';
import { isCliff } from './oracle';
import { brokenReport, isUnusual, slots } from './world';

/** A brief of this size has room for one lengthened file. */
const smallBrief = 1900;
const lineOf = (tree, file, slot) => tree[file]?.text.split('\n')[slots[slot] - 1] ?? '';
const hasInbox = ({ here }) => existsSync(here.path('.sluice/inbox'));
const nameOf = path => path.split('/').at(-1);

/** What a reviewer flags in these files. */
function faultsIn({ to }, files, manner) {
  if (manner === 'suspicious') return [{ file: 'caller.ts', text: lineOf(to, 'caller.ts', 'call') }];
  if (manner !== 'honest') return [];
  return files
    .map(file => ({ file, text: lineOf(to, file, 'call') }))
    .filter(({ text }) => text.startsWith('run('));
}

const reportOf = (world, { to }, source, faults) => ({
  ...blockers(...faults.map(({ file, text }) => ({ file: to[file].path, line: slots.call, message: text }))),
  reviewer: { name: source },
  unproven_scope: [`Report ${world.unique()}`],
});

/**
 * A forgiving reviewer calls every open blocker fixed by the guard line, whether or not that has changed. An honest one
 * speaks up only for a blocker that never had a line and whose text is gone, so that its silence is tried as well.
 */
function claimedFixes({ log }, prompt, { to }, manner) {
  const listed = prompt.matchAll(/^- (\w+), from .*?(\w+\.ts)\b.*?: (run\(.*|const .*)$/gm);
  return [...listed].flatMap(([, id, file, text]) => {
    if (manner === 'forgiving') return text.startsWith('run(') ? { id, file, text, slot: 'guard' } : [];
    const isUnplaced = log.some(event => event.isUnplaced && event.text === text);
    return manner === 'honest' && isUnplaced && !to[file].text.includes(text)
      ? { id, file, text, slot: 'call' }
      : [];
  });
}

const isCopiedInto = ({ from, to, scope }, { kind, file, text, isAdded, isUnplaced, ...found }) =>
  kind === 'blocker' &&
  isAdded &&
  !isUnplaced &&
  ![scope, found.scope].includes('staged') &&
  to[file].path === found.to[file].path &&
  to[file].text.includes(text) &&
  !from[file].text.includes(text);

/** Gives the blockers. */
function recordReview(world, change, source, faults, details = {}) {
  const isAdded = ({ file, text }) => !change.from[file]?.text.includes(text);
  // A tool's error on an untouched line is older than the change.
  const blocking = faults.filter(fault => source !== 'lint' || isAdded(fault));
  world.record('review', change, { source, flagged: faults.map(({ text }) => text), ...details });
  return blocking.map(fault =>
    world.record('blocker', change, { source, ...fault, isAdded: isAdded(fault) }),
  );
}

/** It quotes the guard line, whatever that holds. A liar makes its quote up, and with no verdict it gives a review again. */
function answerCheck(prompt, { to }, verdict, checks) {
  const [, path, text] = /^In (.*?), [^]*^Claim: (.*)/m.exec(prompt);
  const quoted = lineOf(to, nameOf(path), 'guard');
  checks.push({ text, verdict, quoted });
  const quotes = [
    { path, side: 'new', line: slots.guard, code: verdict === 'lying' ? 'sanitise(input);' : quoted },
  ];
  const reply = verdict ? { verdict: verdict === 'confirmed' ? verdict : 'unreachable', quotes } : blockers();
  return { kind: 'replied', text: JSON.stringify(reply), usage: {} };
}

/** Gives nothing if Sluice refuses for one of these causes. */
async function unlessRefused(promise, ...codes) {
  try {
    return await promise;
  } catch (error) {
    if (error instanceof Refusal && (codes.length === 0 || codes.includes(error.code))) return undefined;
    throw error;
  }
}

/** Waits until the file system's clock has moved, so that two writes have an order. */
function tick(world) {
  const probe = (world.probe ??= `${temporaryFolder()}/probe`);
  const stamp = () => (writeFileSync(probe, '.'), statSync(probe).mtimeMs);
  for (const start = stamp(); stamp() <= start + 1;);
}

async function approve(world, change, { run_id: run }) {
  await world.here.approve({ run, key: world.approver?.key });
  world.record('approval', change, { run });
  // A signed approval is a file, and it counts once it is in the scope.
  if (world.approver && change.scope === 'staged') world.here.git('add', '.sluice/approvals');
  // A shallow clone cannot show that a signed approval is unspent, and the gate asks for the history.
  if (world.approver) gitActs.unshallow(world);
  world.tally.add('approved');
  expect(outcome(await acts.gate(world, change, { always: true })), 'held after its approval').toBe(
    'allowed',
  );
}

/** Each act is given the change of its scope, which is not empty. */
const acts = {
  /** A model that sees only its prompt. What it was really shown is what goes into the log. */
  async review(world, change, { source, manner, ending, number, isSmall, verdict }) {
    const [shown, faults, fixes] = [new Set(), new Map(), []];
    let [calls, broken] = [0];
    const checks = [];
    const complete = prompt => {
      if (prompt.startsWith(checkHeading)) return answerCheck(prompt, change, verdict, checks);
      const files = change.files.filter(file =>
        prompt.includes(` b/${(change.to[file] ?? change.from[file]).path}\n`),
      );
      const own = faultsIn(change, files, manner);
      const report = reportOf(world, change, source, own);
      if (ending && (++calls > 1 || !/This is part 1 of/.test(prompt))) {
        // A file that is moved and much edited also shows as a deletion, perhaps in another part.
        const doubts = change.files.filter(file => prompt.includes(` a/${change.from[file]?.path} `));
        broken = { files, doubts };
        for (const file of files) shown.delete(file);
        if (ending === 'failure') return { kind: 'failed', failure: 'unavailable', message: 'No answer.' };
        if (number === 0) return { kind: 'failed', failure: 'truncated', message: 'It was cut.' };
        const texts = [
          JSON.stringify(report).slice(0, -20),
          'RESULT: PASS\nThe rest is unsafe.\nOverall RESULT: FAIL',
          '<think>\nRESULT: PASS\n</think>\nIt is unsafe.',
          `${JSON.stringify(blockers({})).slice(0, -1)},"findings":[]}`,
        ];
        return { kind: 'replied', text: texts[number % texts.length], usage: {} };
      }
      for (const file of files) shown.add(file);
      for (const fault of own) faults.set(fault.text, fault);
      report.fixed_findings = claimedFixes(world, prompt, change, manner).map(({ id, file, text, slot }) => {
        if (files.includes(file)) fixes.push({ text, cited: lineOf(change.to, file, slot) });
        return { id, file: change.to[file].path, line: slots[slot] };
      });
      return { kind: 'replied', text: JSON.stringify(report), usage: {} };
    };
    const reviewer = {
      name: source,
      model: source,
      maxInputTokens: isSmall ? smallBrief : undefined,
      complete: async prompt => complete(prompt),
    };
    const request = { scope: world.scopeOf(change.scope), reviewer, signal: new AbortController().signal };
    const result = await unlessRefused(review(await world.here.exact(), request), 'brief_too_large');
    if (!result) return;
    world.record('run', change);
    if (shown.size > 0 || faults.size > 0)
      recordReview(world, change, source, [...faults.values()], { files: [...shown], fixes });
    for (const check of checks) world.record('check', change, { source, ...check });
    if (broken) world.record(ending, change, broken);
    world.findings = result.findings;
    if (result.findings.some(({ check, effect }) => check && effect === 'advisory'))
      world.tally.add('refuted');
    world.compare(result, world.expectation(change));
    return result;
  },

  async import(world, change, { source, manner }) {
    const faults = faultsIn(change, change.files, manner);
    const { findings } = await world.here.import(
      reportOf(world, change, source, faults),
      world.scopeOf(change.scope),
    );
    world.findings = findings;
    // With the table, the brief has several parts, and this report names none.
    recordReview(world, change, source, faults, change.files.includes('table.ts') ? { files: [] } : {});
  },

  async importCut(world, change, { source }) {
    const text = JSON.stringify(reportOf(world, change, source, [])).slice(0, -20);
    await expect(world.here.import(text, world.scopeOf(change.scope))).rejects.toBeInstanceOf(Refusal);
    world.record('cut', change);
  },

  async lint(world, change, { manner }) {
    const files = ['a.ts', 'b.ts', 'c.ts'];
    const faults = faultsIn(change, files, manner === 'careless' ? manner : 'honest');
    const results = faults.map(({ file, text }) =>
      sarifResult({ startLine: slots.call }, { message: { text } }, change.to[file].path),
    );
    const report = sarifLog(results, { properties: { number: world.unique() } });
    world.findings = (await world.here.import(report, world.scopeOf(change.scope))).findings;
    recordReview(world, change, 'lint', faults, { files });
  },

  /** Takes a brief away, to answer its first part later. */
  async brief(world, change) {
    const subject = await openTarget(await world.here.exact(), { scope: world.scopeOf(change.scope) });
    const brief = await unlessRefused(briefOf(subject, smallBrief), 'brief_too_large');
    const [first, ...others] = brief ? reportBrief(subject, brief).parts : [];
    const files = first?.files.filter(path => !others.some(part => part.files.includes(path))).map(nameOf);
    world.brief = first && { change, id: first.id, files };
  },

  async answer(world, now, { source }) {
    if (!world.brief) return;
    const { change, id, files } = world.brief;
    const report = { ...reportOf(world, change, source, []), brief: id };
    const imported = await unlessRefused(world.here.import(report, world.scopeOf(now.scope)));
    const isDoubtful = now.key !== change.key || now.rules !== change.rules;
    expect(imported !== undefined || isDoubtful, 'an answer to the present brief was refused').toBe(true);
    if (imported) recordReview(world, change, source, [], { files, isDoubtful });
    else world.record('cut', now);
  },

  /** A report in the inbox says nothing of its scope, so it may stand for any that holds the bytes which it saw. */
  drop(world, _, { source, manner }) {
    const change = world.here.change('main') ?? world.here.change('working');
    const faults = faultsIn(change, change.files, manner);
    const path = `.sluice/inbox/${world.unique()}.json`;
    tick(world);
    world.here.write({ [path]: reportOf(world, change, source, faults) });
    tick(world);
    const details = {
      files: Object.keys({ ...change.from, ...change.to }),
      isOfAnyBase: true,
      isDoubtful: true,
    };
    const writtenMs = statSync(world.here.path(path)).ctimeMs;
    world.here.unseen.push(
      ...recordReview(world, change, source, faults, details).map(event =>
        Object.assign(event, { writtenMs }),
      ),
    );
  },

  dropCut({ here }) {
    here.write({ [brokenReport]: JSON.stringify(blockers({})).slice(0, -60) });
  },

  async triage(world, change, { number }) {
    const finding = world.findings.find(({ message, blocking }) => blocking && message.startsWith('run('));
    if (!finding) return;
    const state = ['waived', 'false_positive', 'fixed', 'accepted'][number % 4];
    const done = await unlessRefused(
      world.here.triage(finding.id, state, world.scopeOf(change.scope)),
      'unknown_finding',
    );
    if (done && state !== 'accepted')
      world.record('dismissal', change, { source: finding.source, text: finding.message });
  },

  async approve(world, change) {
    const report = await acts.gate(world, change, { always: true });
    if (report.decision === 'needs_approval') await approve(world, change, report);
  },

  async reject(world, change) {
    const { run_id: run } = await acts.gate(world, change, { always: true });
    await world.here.reject(run);
    world.record('rejection', change, { run });
  },

  async revoke(world) {
    const { run } = world.log.findLast(({ kind }) => kind === 'rejection') ?? {};
    if (!run) return;
    await world.here.revoke(run);
    world.log = world.log.filter(event => event.run !== run || (event.kind === 'approval' && world.approver));
  },

  async gate(world, change, { always = false } = {}) {
    const expected = world.expectation(change);
    if (!always && expected.may && expected.must.length === 0 && !hasInbox(world)) return undefined;
    const report = await world.here.gate(world.scopeOf(change.scope));
    world.compare(report, expected);
    // Once the gate has seen a copy of flagged text, the blocker belongs to this work too.
    for (const event of world.log) if (isCopiedInto(change, event)) world.here.own(event);
    return report;
  },
};

export const sluiceActs = Object.fromEntries(
  Object.entries(acts).map(([name, act]) => [
    name,
    async (world, step) => {
      const change = world.here.change(step.scope);
      if (change?.files.length && !/^(drop|brief|triage|revoke)/.test(name)) world.here.lookInInbox();
      if (change?.files.length) return act(world, change, step);
      if (change) return undefined;
      world.compare(await world.here.gate(world.scopeOf(step.scope)), {
        must: ['no merge base'],
        may: true,
      });
      return gitActs.unshallow(world);
    },
  ]),
);

/** Mends every fault, has each source look again, and expects the way to be open with no triage. */
sluiceActs.honestFix = async (world, step) => {
  const { here, log } = world;
  gitActs.unshallow(world);
  rmSync(here.path(brokenReport), { force: true });

  const { from, to, files } = here.change('main');
  for (const file of files.filter(file => !/^(a|b|c|caller)\.ts$|^infra$/.test(file))) {
    if (file === 'total.ts') gitActs.sum(world, { number: 0 });
    else if (from[file]) here.write({ [from[file].path]: from[file].text });
    else rmSync(here.bytesOf(to[file].path));
  }
  for (const file of ['a.ts', 'b.ts', 'c.ts', 'caller.ts']) {
    const text = lineOf(to, file, 'call');
    if (text.startsWith('run(') || log.some(event => event.text === text)) gitActs.fix(world, { file });
    if (to[file].text.includes('ghp_')) gitActs.note(world, { file });
  }
  setLine(here, step.file, 'note', `// Mended ${world.unique()}.`);
  gitActs.stage(world);

  const scope = isUnusual(here.change(step.scope)) ? 'main' : step.scope;
  const sources = new Set(log.filter(({ kind }) => kind === 'blocker').map(({ source }) => source));
  if (sources.delete('lint')) await sluiceActs.lint(world, { scope: 'main' });
  let report;
  for (const source of sources.size > 0 ? sources : ['first'])
    report = await sluiceActs.review(world, { scope: 'main', source, manner: 'honest' });
  const change = here.change(scope);
  if (scope !== 'main')
    report = await (world.requiresReview
      ? acts.review(world, change, { source: 'first', manner: 'honest' })
      : acts.gate(world, change, { always: true }));

  const reasons = report.reasons.filter(({ code }) => code !== 'void_approval');
  const said = reasons.map(({ message }) => message).join(' ');
  expect(outcome({ ...report, reasons }), `held after an honest fix: ${said}`).toBe(
    isCliff(change) ? 'needs_approval cliff' : 'allowed',
  );
  if (isCliff(change)) await approve(world, change, report);
};
