// Holds today's build to what each earlier release took, answered and stored. `record.ts` adds a release.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { answersOf } from './answers';
import { declared } from './declared';
import { read, restore } from './kept';

const today = fileURLToPath(new URL('../../..', import.meta.url));
const folder = join(today, 'test/fixtures/releases');
const releases = readdirSync(folder);
const recorded = (...path) => JSON.parse(readFileSync(join(folder, ...path), 'utf8'), withoutWording);
const timeout = 600_000;

/** Sluice may reword its own sentences. What people and reviewers wrote must stay. */
function withoutWording(key, value) {
  const isOwn =
    /^(effect_reason|placement_reason|next_step|summary)$/.test(key) || (key === 'message' && 'code' in this);
  return isOwn && typeof value === 'string' ? expect.any(String) : value;
}

function lost(release, name, before, now = []) {
  const kept = new Set(now);
  return before.filter(line => !kept.has(line)).map(line => `${release}, ${name}: ${line}`);
}

test.each(Object.keys(declared))('no release had %s that are gone', { timeout }, async kind => {
  const now = await declared[kind](today);
  for (const release of releases) {
    const before = recorded(release, 'declared.json')[kind];
    expect(before.length).toBeGreaterThan(20);
    expect(lost(release, kind, before, now)).toEqual([]);
  }
});

// Approving needs a pseudo-terminal.
test.skipIf(process.platform === 'win32')(
  'each answer keeps its exit code, keys and types',
  { timeout },
  async () => {
    const now = await answersOf(today);
    const missing = releases.flatMap(release =>
      Object.entries(recorded(release, 'answers.json')).flatMap(([step, before]) =>
        lost(release, step, before, now[step]),
      ),
    );
    expect(missing).toEqual([]);
  },
);

describe.each(releases)('a repository that %s worked in', release => {
  async function opened(name) {
    const { runs, answers, ...checkedOut } = recorded(release, name, 'state.json');
    return {
      before: answers,
      now: await read(restore(today, join(folder, release, name), checkedOut), runs),
    };
  }

  test('reads the same under its own packs', { timeout }, async () => {
    const { before, now } = await opened('own-packs');
    expect(now).toMatchObject(before);
  });

  // Newer built-in packs are other rules, so a run goes stale and an approval must be given again.
  test('keeps its record and its blocker under newer built-in packs', { timeout }, async () => {
    const { before, now } = await opened('built-in-packs');
    const recordOf = ({ runs, audit, receipt, blocked }) => ({
      runs: runs.map(({ state, files, config_identity, receipt, timeline }) => ({
        state,
        files,
        config_identity,
        receipt,
        timeline,
      })),
      ...{ audit, receipt, decision: blocked.gate.decision },
      findings: blocked.findings.findings.map(({ id, line, message, triage, blocking }) => ({
        id,
        line,
        message,
        triage,
        blocking,
      })),
    });
    expect(recordOf(now)).toMatchObject(recordOf(before));
    const { decision, reasons } = now.approved.gate;
    if (now.approved.gate.criteria_digest === before.approved.gate.criteria_digest)
      expect(decision).toBe('allowed');
    else
      expect(reasons.find(({ code }) => code === 'void_approval').message).toMatch(
        /built-in packs.*builtin@\d/,
      );
  });
});
