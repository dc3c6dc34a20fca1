import { resolve } from 'node:path';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { importOrder } from '../../scripts/import-order.js';

const config = {
  files: ['**/*.ts'],
  languageOptions: { parser: typescript.parser },
  plugins: { sluice: { rules: { order: importOrder } } },
  rules: { 'sluice/order': 'error' },
};
const faults = (file, text) =>
  new Linter().verify(text, config, resolve('server/src', file)).map(({ message }) => message);

test.each([
  ['core/runs/a.ts', "import { judge } from '../gate/judge';", /runs comes before gate/],
  ['core/model/a.ts', "import type { Run } from '../runs/run';", /model comes before runs/],
  ['core/base/a.ts', "type Run = import('../runs/run').Run;", /base comes before runs/],
  ['app/runs/a.ts', "await import('../gate/assess');", /runs comes before gate/],
  ['app/gate/a.ts', "export * from '../../extras/trace/app/trace';", /app comes before extras/],
  ['cli/a.ts', "import { disk } from '../adapters/disk/disk';", /handed its adapters/],
  ['extras/growth/app/a.ts', "import { x } from '../../trackers/app/sync-issues';", /only through the Host/],
  ['extras/growth/core/a.ts', "import { x } from '../app/generate';", /imports only core/],
  ['core/novel/a.ts', "import { x } from '../base/digest';", /Give novel its place/],
])('%s may not: %s', (file, text, message) => {
  expect(faults(file, text)).toEqual([expect.stringMatching(message)]);
});

test.each([
  ['core/gate/a.ts', "import type { Run } from '../runs/run';"],
  ['tables/a.ts', "await import('../extras/trace/cli/trace');"],
  ['extras/growth/cli/a.ts', "import { x } from '../../../cli/options';"],
])('%s may: %s', (file, text) => {
  expect(faults(file, text)).toEqual([]);
});
