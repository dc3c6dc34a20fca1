import { writeFileSync } from 'node:fs';
import { openRunStore } from '../../server/src/adapters/run-store/disk-run-store';
import { digestOf } from '../../server/src/core/base/digest';

/** Writes a run to a repository's real store. Each step is a time and the events recorded then. */
export async function recordRun(repo, began, start, ...steps) {
  let time = began;
  const store = openRunStore(repo.path('.git/sluice'), () => new Date(`${time}Z`));
  const { id } = await store.transaction(transaction =>
    transaction.create({
      type: 'run_started',
      branch: 'main',
      scope: { kind: 'working' },
      base_commit: null,
      change_digest: digestOf(began),
      files: [],
      config_identity: { criteria_digest: digestOf('criteria'), knowledge_packs: [] },
      risk_level: 'Hill',
      fired_rules: [],
      dropped_tests: [],
      ...start,
    }),
  );
  for (const [when, ...events] of steps) {
    time = when;
    await store.transaction(transaction => transaction.append(id, events));
  }
  return id;
}

export function damageRun(repo, id) {
  const path = `.git/sluice/runs/${id}/events.jsonl`;
  const text = repo.read(path);
  const last = text.lastIndexOf('"time":"2');
  writeFileSync(repo.path(path), `${text.slice(0, last)}"time":"1${text.slice(last + 9)}`);
}

/** `findings` gives each finding's name, which is also its message, and its perspectives. */
export const reported = (source, findings) => ({
  type: 'report_recorded',
  digest: digestOf(JSON.stringify(findings)),
  origin: { kind: 'import', name: source.name },
  report: {
    format: 'reviewer',
    sources: [source],
    findings: Object.entries(findings).map(([name, perspective_ids]) => ({
      id: digestOf(name).slice(7, 19),
      fingerprint: digestOf(name),
      source,
      priority: 'P2',
      message: name,
      unplaced: 'The report names no file.',
      pre_existing: false,
      perspective_ids,
      cites_unfired_rule: false,
    })),
    unproven_scope: [],
    overclaim_findings: [],
  },
});

export const triaged = (name, state, by = 'lead@example.test') => ({
  type: 'triaged',
  fingerprint: digestOf(name),
  state,
  by,
  reason: 'Looked at it.',
});

export const approved = (purpose = 'integrate') => ({
  type: 'approved',
  approval: {
    schema_version: 1,
    purpose,
    run_id: '20260302-090000-a3f9c2',
    change_digest: digestOf('change'),
    criteria_digest: digestOf('criteria'),
    answers: [],
    dismissed: [],
    time: '2026-03-02T09:00:00.000Z',
    approver: 'lead@example.test',
    reason: 'Read it.',
    unproven_scope: [],
  },
});

export const asked = (model, tokens?) => ({
  type: 'step_finished',
  step: 'reviewer:1',
  input: digestOf('input'),
  status: 'completed',
  detail: 'Reviewed.',
  prompt_digest: digestOf('prompt'),
  model,
  tokens,
});
