import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test("actionlint accepts this project's own workflow", () => {
  const options = { cwd: new URL('../..', import.meta.url), encoding: 'utf8' };
  expect(spawnSync('actionlint', ['.github/workflows/test.yml'], options)).toMatchObject({
    status: 0,
    stdout: '',
  });
});
