import { expect, test } from 'vitest';
import { cliffFile, project } from '../../support/approvals';

const packExtending = version => ({
  '.sluice/perspectives.json': { pack_id: 'team', version: '1.0.0', extends: version },
});

test('an approval that newer built-in packs void says so, and names the way back', async () => {
  const repo = project(packExtending('builtin@1'));
  await repo.write({ [cliffFile]: 'allow();\n' }).approve();
  expect(await repo.outcome()).toBe('allowed');

  const moveTo = version =>
    repo.write(packExtending(version)).git('commit', '--quiet', '--message', 'Move', '.sluice');
  moveTo('builtin');
  const { reasons } = await repo.gate();
  expect(reasons.find(({ code }) => code === 'void_approval')!.message).toMatch(
    /built-in packs .*from version 1\.0\.0 to 2\.0\.0.*builtin@1/,
  );
  moveTo('builtin@1');
  expect(await repo.outcome()).toBe('allowed');
});
