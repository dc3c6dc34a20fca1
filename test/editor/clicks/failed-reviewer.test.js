import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { until, useWorkbench } from './support.js';

describe('a reviewer whose reply cannot be read', () => {
  const window = useWorkbench({
    // The sample's own change needs an approval whatever the reviewer says.
    prepare(folder) {
      execFileSync('git', ['stash', '--quiet', '--include-untracked'], { cwd: folder });
      writeFileSync(join(folder, 'notes.md'), 'Round once, at the end.\n');
    },
  });

  it('turns "Allowed" into "Unchecked" in the message, the status bar and the Review view', async () => {
    const { bench, folder } = window;
    const status = label => bench.page.locator('.statusbar').getByText(new RegExp(`· ${label}`));
    const script = join(folder, '../reviewer.cjs');
    writeFileSync(script, "console.log('Looks good to me.');");
    await bench.command('Sluice: Focus on Review View');
    await status('Allowed').waitFor();

    await bench.command('Sluice: Review Changes');
    await bench.pick('A command…');
    await bench.answer('reads the brief', `node '${script}'`);
    await bench.page.locator('.notification-toast').filter({ hasText: 'Unchecked: ' }).waitFor();
    await status('Unchecked').waitFor();
    await bench.page
      .getByRole('treeitem', { name: /could not be read/ })
      .first()
      .waitFor();
    await bench.screenshot(join(outputFolder, 'failed-reviewer.png'));
  });

  it('is replaced by choosing another', async function () {
    const settings = join(this.server.userData, 'Machine/settings.json');
    await window.bench.command('Sluice: Choose Reviewer…');
    await window.bench.pick('No model');
    await until(
      () => /"sluice\.reviewer\.kind":\s*"(\w+)"/.exec(readFileSync(settings, 'utf8'))?.[1],
      'none',
    );
  });
});
