import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { useWorkbench } from './support.js';

const pattern = {
  id: 'UNIT',
  name: 'Unit tests',
  evidence_level: 'fixture-unit',
  technique_mapping: ['unit'],
};
const files = {
  '.sluice/test-patterns.json': JSON.stringify({
    pack_id: 'team',
    version: '1.0.0',
    change_classes: [{ id: 'code', trigger_paths: ['lib/**'], min_required: ['UNIT'] }],
    patterns: [{ ...pattern, command: `'${process.execPath}' --test {tests}` }],
  }),
  'lib/price.cjs': '',
  'lib/refund.cjs': '',
  'lib/cart.cjs': "require('./price.cjs');\n",
  'lib/cart.test.cjs': "require('./cart.cjs');\n",
  'lib/unrelated.test.cjs': "throw new Error('This must not run.');\n",
};

describe('related tests', () => {
  const window = useWorkbench({
    prepare(folder) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text);
      }
      for (const args of [
        ['add', '--all'],
        ['commit', '--message', 'Add a cart'],
      ])
        execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
      for (const name of ['price', 'refund'])
        appendFileSync(join(folder, `lib/${name}.cjs`), 'exports.rate = 1;\n');
    },
  });
  const row = name =>
    window.bench.page.locator('.part.sidebar').getByRole('treeitem').filter({ hasText: name }).first();

  it('sit under their pattern, which runs only them', async () => {
    const { bench } = window;
    await bench.command('Sluice: Focus on Review View');
    await bench.page
      .locator('.statusbar')
      .getByText(/· (Allowed|Unchecked)/)
      .waitFor();
    await bench.click(row(/^Risk:/));
    await row(/cart\.test\.cjs→ cart\.cjs → price\.cjs/).waitFor();
    await row(/^No test reaches1/).waitFor();
    await bench.screenshot(join(outputFolder, 'related-tests.png'));
    await bench.page.locator('.activitybar .codicon-test-view-icon').waitFor();
    await bench.pressOn(row(/^Unit tests/), 'Run Related Tests');
    await bench.command('Testing: Focus on Test Explorer View');
    await bench.page.locator('.part.sidebar').getByText('1/1').waitFor();
  });
});
