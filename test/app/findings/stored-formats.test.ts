import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../../support/approvals';
import { dividing, route, routeText } from '../../support/blocker-checks';

// Sluice wrote these runs, and every later version must read them. Add new ones; never make them again.
function withStore(name) {
  const repo = project({
    '.sluice/config.json': '{ "require_review": true }\n',
    '.sluice/perspectives.json':
      '{ "pack_id": "team", "version": "1.0.0", "perspectives": [{ "id": "T-1", "name": "Input", "trigger_paths": ["*.ts"] }] }\n',
    '.sluice/test-patterns.json':
      '{ "pack_id": "tests", "version": "1.0.0", "change_classes": [], "patterns": [] }\n',
    'a.ts': 'start();\n',
  });
  cpSync(new URL(`../../fixtures/${name}`, import.meta.url), repo.path('.git/sluice'), { recursive: true });
  return repo;
}

test('a review with no record of its files covers exactly its own change', async () => {
  const repo = withStore('v1/required-review-store');
  expect(await repo.write({ 'a.ts': 'start();\nsafe(input);\n', 'b.ts': 'other();\n' }).outcome()).toBe(
    'allowed',
  );
  expect(await repo.write({ 'b.ts': null }).outcome()).toBe('unchecked review_not_run outdated_blocker');
  expect(await repo.write({ 'a.ts': 'start();\nrun(input);\n', 'b.ts': 'other();\n' }).outcome()).toBe(
    'blocked blocking_finding',
  );
});

test('a stored review keeps its coverage and the fix that it cited', async () => {
  const repo = withStore('findings/covered-store');
  const files = { 'a.ts': 'start();\nrun(input);\n', 'b.ts': 'validate(input);\nother();\n' };
  expect(await repo.write(files).outcome()).toBe('allowed');
  expect(await repo.write({ 'b.ts': null }).outcome()).toBe('blocked blocking_finding');
});

test('a stored refutation holds for the code that it quoted', async () => {
  const repo = dividing();
  cpSync(new URL('../../fixtures/findings/checked-store', import.meta.url), repo.path('.git/sluice'), {
    recursive: true,
  });
  expect(await repo.findings()).toMatchObject([{ effect: 'advisory', check: { verdict: 'unreachable' } }]);
  expect(await repo.write({ [route]: routeText('') }).outcome()).toBe('blocked blocking_finding');
});
