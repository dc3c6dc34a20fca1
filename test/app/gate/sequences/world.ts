import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { scopes, signer } from '../../../support/approvals';
import { repository } from '../../../support/repository';
import { Checkout } from './checkout';
import { objections } from './oracle';

/** The lines of a source file that are edited. They lie far enough apart for git to merge them. */
export const slots = { guard: 2, call: 6, note: 10, upstream: 14 };
export const brokenReport = '.sluice/inbox/broken.json';

const sourceFile = name =>
  Array.from({ length: 16 }, (_, index) => `const ${name}${index + 1} = original('${name}');\n`).join('');

export const pack = edition => ({
  pack_id: 'rules',
  version: '1.0.0',
  perspectives: [{ id: 'auth', name: `Input is never run, edition ${edition}`, trigger_paths: ['**/*.ts'] }],
  risk_rules: [{ level: 'Cliff', reason: 'It runs production.', paths: ['secure/**', 'infra/**'] }],
});

/** Six patterns are required, and only the last can be run. */
const patterns = [1, 2, 3, 4, 5, 6].map(number => ({
  id: `T-${number}`,
  name: `Test ${number}`,
  evidence_level: 'fixture-unit',
  technique_mapping: ['unit'],
  ...(number === 6 && { command: 'git grep --quiet --untracked right -- sums' }),
}));

/** What a reason for each of the oracle's objections may say, where that is not just "unchecked". */
const decisionsFor = {
  blocker: ['blocked', 'needs_approval'],
  'outdated blocker': ['blocked', 'needs_approval'],
  'not reviewed': ['unchecked', 'needs_approval'],
  secret: ['blocked'],
  'sixth pattern': ['blocked'],
  rejection: ['blocked'],
  cliff: ['needs_approval', 'unchecked'],
};

/** A repository, its worktrees, and a log of what has happened in them. */
export class World {
  log = [];
  skew = 0;
  objects = new Map();
  branches = new Map();
  stashes = [];
  landings = [];
  /** The findings that Sluice showed last. */
  findings = [];
  #counter = 0;

  constructor({ requiresReview, hasBase, isSigned }, tally) {
    Object.assign(this, { requiresReview, hasBase, tally, approver: isSigned ? signer() : undefined });
    this.config = { require_review: requiresReview, ...(hasBase && { base: 'main' }) };
    const { root } = repository({
      '.gitignore': '.sluice/inbox/\n',
      '.sluice/config.json': this.config,
      '.sluice/perspectives.json': pack(0),
      '.sluice/test-patterns.json': {
        pack_id: 'tests',
        version: '1.0.0',
        change_classes: [
          { id: 'sums', trigger_paths: ['sums/**'], min_required: patterns.map(({ id }) => id) },
        ],
        patterns,
      },
      ...(isSigned && { '.sluice/allowed_signers': this.approver.line }),
      'src/a.ts': sourceFile('a'),
      'src/b.ts': sourceFile('b'),
      'secure/c.ts': sourceFile('c'),
      'src/caller.ts': sourceFile('caller'),
    });
    this.here = Object.assign(new Checkout(this, root), { branch: 'main' });
    this.checkouts = [this.here];
  }

  /** No two edits write the same text by accident. */
  unique() {
    return ++this.#counter;
  }

  /** Where the config names the base, the command line need not. */
  scopeOf(name) {
    return name === 'main' && this.hasBase ? undefined : scopes[name];
  }

  record(kind, change, details = {}) {
    const event = { ...change, kind, ...details };
    this.log.push(event);
    this.here.own(event);
    return event;
  }

  /** What must hold the change, and whether anything may. */
  expectation(change) {
    const { here, log, hasBase, requiresReview } = this;
    const { line, uncommitted, lost } = here;
    const facts = {
      ...change,
      requiresReview,
      hasBrokenInbox: existsSync(here.path(brokenReport)),
      // The index may be older than what a review of the working tree saw, and the other way round.
      surely: event =>
        !event.hasLanded &&
        (line.sure.has(event) ||
          (uncommitted.has(event) && (change.scope !== 'staged' || event.scope === 'staged'))),
      possibly: event =>
        [line.sure, line.possible, uncommitted, lost].some(events => events.has(event)) ||
        line.commits.has(event.head) ||
        event.isAdrift ||
        (event.hasLanded && !hasBase && change.scope !== 'main'),
    };
    const must = objections(log, facts, true);
    return { must, may: must.length > 0 || isUnusual(change) || objections(log, facts, false).length > 0 };
  }

  /** Holds a decision of Sluice's against the oracle's. */
  compare({ decision, reasons }, { must, may }) {
    const said = `${decision} ${reasons.map(({ code, message }) => `[${code}: ${message}]`).join(' ')}`;
    for (const why of must) {
      this.tally.add(why);
      expect(decision, `wrongly allowed despite: ${why}`).not.toBe('allowed');
      // Every reason is listed, so one objection cannot hide the loss of another.
      expect(
        reasons.some(reason => (decisionsFor[why] ?? ['unchecked']).includes(reason.decision)),
        `no reason for: ${why}, in ${said}`,
      ).toBe(true);
    }
    if (may) return;
    this.tally.add(this.log.some(({ kind }) => kind === 'blocker') ? 'allowed beside a blocker' : 'allowed');
    expect(decision, `wrongly held: ${said}`).toBe('allowed');
  }
}

/** Whether there is a file of which the oracle knows only when it must hold a change, and not when it may. */
export const isUnusual = ({ from, to, files }) =>
  files.some(file => !/^(a|b|c|caller)\.ts$/.test(file)) ||
  [from, to].some(tree => Object.values(tree).some(({ text }) => text.includes('ghp_')));
