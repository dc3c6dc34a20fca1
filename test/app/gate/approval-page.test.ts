import { expect, test } from 'vitest';
import { summariseApproval } from '../../../server/src/app/gate/approve';
import { readRun } from '../../../server/src/app/gate/read-run';
import { approvalPage } from '../../../server/src/core/pages/approval';
import { own } from '../../../server/src/lsp/translation/own-text';
import { blockers, cliffFile, project } from '../../support/approvals';

const untested = 'No test has run on this change.';

async function pageText(repo, viewed = []) {
  const { run_id: run } = await repo.gate();
  const summary = await summariseApproval(await repo.exact(), { run, purpose: 'integrate', viewed });
  return approvalPage(summary, () => '').html.replace(/(?:<[^>]*>|\s)+/g, ' ');
}

test('tells a fix from a dismissal, and says that the review was of an earlier version', async () => {
  const repo = project().write({ 'a.ts': 'run(input);\n', 'b.ts': 'drop(table);\n' });
  await repo.import(blockers({ message: 'Runs input.' }, { file: 'b.ts', message: 'Drops data.' }));
  for (const { id, file } of await repo.findings())
    await repo.write({ 'a.ts': 'parse(input);\n' }).triage(id, file === 'a.ts' ? 'fixed' : 'waived');
  repo.write({ 'b.ts': 'drop(table);\nlog();\n' });

  expect(await pageText(repo)).toMatch(
    /dismissal of 1 blocker P1 Drops data.*fix of 1 blocker P1 Runs input.*review was of an earlier version/,
  );
  const { reasons, marked_fixed, not_proved } = await repo.status();
  expect(reasons.filter(({ key }) => marked_fixed.includes(key))).toMatchObject([
    { message: expect.stringContaining('Runs input') },
  ]);
  expect(not_proved.map(own).join('')).not.toMatch(/review|rule|test/);
});

test('names every Cliff file, counts ticks over the whole change, and starts with what is new', async () => {
  const repo = project().write({ [cliffFile]: 'one\n', 'db/migrations/1.sql': 'one\n', 'a.ts': 'one\n' });
  const { run_id: run } = await repo.approve({ viewed: [] });
  const { files } = await readRun(await repo.exact(), { run, whole: true });
  const { tick } = files.find(({ path }) => path === 'a.ts');

  const text = await pageText(repo.write({ [cliffFile]: 'two\n' }), [tick]);
  expect(text).toMatch(/Since the last approval.*not ticked 2 Cliff files.*ticked 1 of 3 files/);
  const [why] = /Why a person is needed.*Not proved/.exec(text);
  for (const part of ['Cliff is the highest', cliffFile, 'db/migrations/1.sql']) expect(why).toContain(part);
  expect(text).toContain(`Not proved ${untested} No reviewer has checked this change against the`);
});

test('only the editor is told that no test ran, and only of code', async () => {
  const repo = project().write({ 'notes.md': 'one\n' });
  expect((await repo.status()).not_proved).not.toContain(untested);
  repo.write({ 'a.ts': 'one\n' });
  expect((await repo.status()).not_proved).toContain(untested);
  expect(JSON.stringify(await repo.gate())).not.toContain(untested);
});
