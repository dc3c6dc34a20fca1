import { expect, it } from 'vitest';
import { writeGate } from '../../../../server/src/extras/publishing/core/write-gate';
import {
  amongPosts,
  amongPullRequests,
  inLedger,
  onPage,
} from '../../../../server/src/extras/publishing/core/write-state';
import { build, caseIn, commit, destination, issue } from './material';

const now = new Date('2026-01-31T12:00:00Z');
const ago = minutes => new Date(now.getTime() - minutes * 60_000).toISOString();
const [evidence, fix, wiki] = [{ issues: [1] }, { fix: 1 }, { wiki: true }];
const [review, summary, status] = ['review', 'summary', 'status'].map(part => ({
  pull_request: 2,
  parts: [part],
}));

/** Everything is in order, but for `changes`. */
function reasons(wanted, changes = {}) {
  const { material, synced, liveIssue, livePull, hasBranch = true, existing, last, leak, ...rest } = changes;
  const publication = build(wanted, material);
  const [write] = publication.writes;
  const { key } = write;
  const issues = new Map([[1, { ...issue, state: 'open', ...liveIssue }]]);
  const pull =
    wanted.pull_request === 2 ? { state: 'open', head: { commit }, base: 'main', ...livePull } : undefined;
  const lists = { issues: [issue], pull_requests: [{ number: 2 }], pruned: [] };
  return writeGate({
    ...{ publication, now, isWholeBranch: true, pushedCommit: commit, live: { issues, pull, hasBranch } },
    snapshot: { ...publication.destination, ...lists, synced_at: ago(5), ...synced },
    posted: new Map([[key, existing?.(write) ?? { kind: 'absent' }]]),
    ledger: last ? [{ key, time: ago(1), ...last }] : [],
    casesByIssue: new Map([[1, [caseIn('fresh')]]]),
    leaks: leak ? [{ kind: leak, key, place: 'body, line 1' }] : [],
    ...rest,
  });
}
const withCases = (...states) => ({ casesByIssue: new Map([[1, states.map(state => caseIn(state))]]) });
const postedBy = (...authors) => ({
  existing: write =>
    amongPosts(
      write,
      authors.map(author => ({ author, body: write.body })),
      'me',
    ),
});
const offline = { live: undefined };

it.each([
  ['everything in order', { ...evidence, ...fix, ...wiki, pull_request: 2 }, {}],
  ['the same with no token', { ...evidence, ...fix, ...wiki, pull_request: 2 }, offline],
  ['a pull request that it read itself, with no sync', summary, { snapshot: undefined }],
  [
    'an issue whose secret was masked',
    evidence,
    { synced: { issues: [{ ...issue, body: 'Should [REDACTED].' }] } },
  ],
  ['a draft beside a confirmed case', evidence, withCases('fresh', 'draft')],
  ["its own summary below someone else's copy", summary, postedBy('other', 'me')],
  ['a write that was refused a moment ago', review, { last: { state: 'failed' } }],
  ['a write that never appeared', review, { last: { state: 'intended', time: ago(3) } }],
])('allows %s', (_, wanted, changes) => expect(reasons(wanted, changes)).toEqual([]));

it.each([
  ['target_closed', 'a closed issue', evidence, { liveIssue: { state: 'closed' } }],
  ['target_closed', 'a merged pull request', status, { livePull: { state: 'closed' } }],
  [
    'target_closed',
    'a pruned issue',
    evidence,
    { ...offline, synced: { pruned: [{ number: 1, reason: 'closed' }] } },
  ],
  ['target_missing', 'an unknown number', { ...summary, pull_request: 9 }, {}],
  ['target_missing', 'an issue given as a pull request', { ...summary, pull_request: 1 }, {}],
  ['target_missing', 'a number that was not synced', { ...summary, pull_request: 9 }, offline],
  ['target_missing', 'a branch that the project lacks', fix, { hasBranch: false }],
  ['target_missing', 'a branch that was never pushed', fix, { pushedCommit: undefined }],
  ['target_missing', 'a detached HEAD', fix, { material: { branch: null } }],
  ['stale_sync', 'no sync', wiki, { snapshot: undefined }],
  ['stale_sync', "yesterday's sync", wiki, { synced: { synced_at: ago(25 * 60) } }],
  ['stale_sync', 'a sync with no readable time', wiki, { synced: { synced_at: 'lately' } }],
  ['stale_sync', 'an older sync with no token', summary, { ...offline, synced: { synced_at: ago(61) } }],
  ['stale_sync', "another project's sync", evidence, { synced: { project: 'team/other' } }],
  ['stale_sync', 'an issue edited since', evidence, { liveIssue: { body: 'Should be 26.' } }],
  ['contract_drift', 'an edited case', fix, withCases('drifted')],
  ['stale_evidence', 'evidence of other bytes', evidence, withCases('stale')],
  ['stale_evidence', 'a case that never ran', evidence, withCases('fresh', 'not_run')],
  ['stale_evidence', 'drafts alone', evidence, withCases('draft')],
  ['stale_evidence', 'a head that has moved', review, { livePull: { head: { commit: 'b'.repeat(40) } } }],
  ['stale_evidence', 'uncommitted edits', status, { material: { commit: null } }],
  ['stale_evidence', 'a part of the branch', status, { isWholeBranch: false }],
  ['stale_evidence', 'commits that are not pushed', fix, { pushedCommit: 'b'.repeat(40) }],
  ['duplicate', 'a repeated issue', evidence, { synced: { issues: [{ ...issue, duplicate_of: 7 }] } }],
  ['duplicate', 'the same review from another account', review, postedBy('other')],
  [
    'duplicate',
    'an open pull request',
    fix,
    { existing: write => amongPullRequests(write, [{ number: 3, body: '' }]) },
  ],
  ['foreign_post', "someone else's summary", summary, postedBy(null)],
  [
    'foreign_post',
    "a person's page",
    wiki,
    { existing: write => onPage(write, { text: 'Ours.', author: 'other' }) },
  ],
  ['write_in_doubt', 'a write that may be on its way', review, { last: { state: 'intended' } }],
  ['write_in_doubt', 'a write that an agent was just asked for', review, { last: { state: 'requested' } }],
  ['secret', 'a secret', summary, { leak: 'secret' }],
  ['personal_data', 'an address', summary, { leak: 'personal_data' }],
  ['local_path', 'a local path', summary, { leak: 'local_path' }],
  ['unsupported_target', "GitHub's wiki", wiki, { material: { tracker: 'github' } }],
  ['unsupported_target', 'a status in Redmine', status, { material: { tracker: 'redmine' } }],
])('gives %s for %s', (code, _, wanted, changes) => {
  expect(reasons(wanted, changes)).toMatchObject([{ code, next_step: expect.stringMatching(/\w/) }]);
});

it('lists every reason, and not only the first', () => {
  const changes = {
    liveIssue: { state: 'closed' },
    snapshot: undefined,
    ...withCases('drifted'),
    leak: 'secret',
  };
  const codes = reasons(evidence, changes).map(({ code }) => code);
  expect(codes).toEqual(['target_closed', 'stale_sync', 'contract_drift', 'secret']);
});

it('knows from the ledger that a summary which was replaced must be sent again', () => {
  const [write] = build(summary).writes;
  const entry = (key, state) => ({ key, state, kind: 'summary', target: 'pull request #2', destination });
  const sent = entry(write.key, 'sent');
  expect(inLedger(write, [entry('other', 'sent'), sent]).kind).toBe('present');
  for (const state of ['sent', 'requested'])
    expect(inLedger(write, [sent, entry('other', state)]).kind).toBe('earlier');
});
