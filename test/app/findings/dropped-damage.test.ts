import { expect, test } from 'vitest';
import { takeInInbox } from '../../../server/src/app/findings/inbox';
import { listFindings } from '../../../server/src/app/findings/list-findings';
import { gate } from '../../../server/src/app/gate/gate';
import { sarifLog, sarifResult } from '../../support/findings';
import { repository } from '../../support/repository';

test('a report that a damaged run cannot take is listed as unread, and imported once the run is set aside', async () => {
  const repo = repository({ 'a.ts': 'a\n' }).write({ 'a.ts': 'b\n' });
  const { run_id } = await gate(await repo.workspace(), {});
  const events = `.git/sluice/runs/${run_id}/events.jsonl`;
  repo.write({
    [events]: repo.read(events).replace('sluice-secrets', 'other'),
    '.sluice/inbox/a.sarif': sarifLog([sarifResult({ startLine: 1 })]),
  });

  const workspace = await repo.workspace();
  await takeInInbox(workspace, {});
  const { report } = await listFindings(workspace, {});
  expect(report.findings).toEqual([]);
  expect(report.unread[0]).toContain('set-aside');

  await workspace.runs.store.setAside(run_id);
  await takeInInbox(workspace, {});
  expect((await listFindings(workspace, {})).report).toMatchObject({ unread: [], findings: [{ line: 1 }] });
});
