import { expect, test } from 'vitest';
import { init } from '../../server/src/app/setup/init';
import { proposeCommands } from '../../server/src/core/setup/test-runners';
import { repository } from '../support/repository';

const manifest = value => ({ 'package.json': JSON.stringify(value) });

test.each([
  [
    manifest({ devDependencies: { vitest: '4' } }),
    'npx --no -- vitest run --passWithNoTests --reporter=default --reporter=junit --outputFile.junit={junit} {tests}',
  ],
  [
    manifest({ devDependencies: { vitest: '4', '@vitest/coverage-istanbul': '4' } }),
    expect.stringContaining('provider=istanbul'),
  ],
  [
    manifest({ scripts: { test: 'jest' }, devDependencies: { vitest: '4' } }),
    'npx --no -- jest --ci --coverage --coverageReporters=lcovonly --coverageDirectory={coverage} --runTestsByPath {tests}',
  ],
  [
    manifest({ scripts: { test: 'node --import tsx --test' } }),
    expect.stringMatching(/^node --import tsx --enable-source-maps --test /),
  ],
  [{ 'pytest.ini': '[pytest]' }, 'pytest --junitxml={junit} {tests}'],
  [{ 'uv.lock': 'name = "pytest"\nname = "pytest-cov"' }, expect.stringMatching(/ uv run pytest .* --cov /)],
  [{ 'go.mod': '' }, 'go test -coverpkg=./... -coverprofile={coverage} {tests}'],
  [{ 'Cargo.toml': '' }, 'cargo test --workspace'],
  [{ 'package.json': '{' }, undefined],
])('%j gets only flags that will work', (files, expected) => {
  const facts = { files: Object.keys(files), settings: new Map(Object.entries(files)), programs: new Set() };
  expect(proposeCommands(facts)[0]?.command).toEqual(expected);
});

test.each([false, true])('a new pack (full: %s) runs the first runner, by what is installed', async full => {
  const repo = repository({
    'package.json': { devDependencies: { jest: '30', 'jest-junit': '17' } },
    'Cargo.toml': '',
    '.gitignore': 'node_modules\n',
    'node_modules/jest/package.json': {},
  });
  const { test_commands, next_steps } = await init(await repo.workspace(), { full });
  expect(test_commands[0]).toMatchObject({
    runner: 'Jest',
    missing: [expect.stringContaining('jest-junit')],
  });
  expect(next_steps).toContain(
    `To run cargo test, give a test pattern this command: ${test_commands[1].command}`,
  );
  const [{ patterns }] = (await (await repo.workspace()).criteria()).testPacks;
  expect(patterns.flatMap(({ id, command }) => (command ? [id, command] : []))).toEqual([
    'TP-11',
    test_commands[0].command,
  ]);
});
