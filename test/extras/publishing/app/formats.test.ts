import { cpSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { reconcile } from '../../../../server/src/extras/publishing/app/reconcile';
import { requestText } from '../../../../server/src/extras/publishing/core/handoff';
import { parseLedger } from '../../../../server/src/extras/publishing/core/ledger';
import { parsePublication } from '../../../../server/src/extras/publishing/core/publication';
import { project } from '../../../support/approvals';
import { Publisher } from '../../../support/publishing';

const fixture = name => new URL(`../../../fixtures/v1/${name}`, import.meta.url);
const read = name => readFileSync(fixture(name), 'utf8');

describe('version 1', () => {
  it('of a payload gives the same request, but for its advice', () => {
    const payload = parsePublication(read('publication.json'));
    const bare = text =>
      JSON.parse(text, (key, value) => (/^(procedure|instructions)$/.test(key) ? undefined : value));
    expect(bare(requestText(payload, payload.writes))).toEqual(bare(read('publish-request.json')));
  });

  it('of a ledger takes a result, and only grows', async () => {
    const repo = new Publisher(project().root);
    cpSync(fixture('publishing'), repo.path('.git/sluice/publishing'), { recursive: true });
    const { entries } = await reconcile(await repo.exact(), read('publish-result.json'));
    expect(entries.map(({ state }) => state)).toEqual([
      'sent',
      'sent',
      'failed',
      'requested',
      'requested',
      'requested',
    ]);
    expect(await repo.ledger()).toHaveLength(9);
    expect(repo.read('.git/sluice/publishing/ledger.jsonl')).toContain(
      read('publishing/ledger.jsonl').replaceAll('\r', ''),
    );
  });
});

it.each([
  ['emptied', () => '', 'line 1 cannot be read'],
  ['cut inside a line', text => text.slice(0, -30), 'line 6 cannot be read'],
  ['cut after a line', text => text.replace(/.*\r?\n$/, ''), 'it has 5 of its 6 lines'],
  ['edited', text => text.replace('"requested"', '"sent"'), 'line 1 was altered'],
  [
    'missing its first line',
    text => text.replace(/.*\r?\n/, ''),
    'line 1 was altered, or one before it removed',
  ],
  ['from a newer Sluice', text => text.replace('"version":1', '"version":2'), 'Update Sluice'],
])('refuses a ledger that is %s', (_, damage, said) => {
  expect(() => parseLedger(damage(read('publishing/ledger.jsonl')), 6, 'folder')).toThrow(said);
});
