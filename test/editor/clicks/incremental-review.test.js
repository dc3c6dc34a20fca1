import { execFileSync } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { outputFolder } from '../project.js';
import { useWorkbench } from './support.js';

describe('a second review', () => {
  const window = useWorkbench({
    prepare(folder) {
      execFileSync('git', ['stash', '--quiet', '--include-untracked'], { cwd: folder });
      writeFileSync(join(folder, 'notes.md'), 'Round once, at the end.\n'.repeat(200));
      writeFileSync(join(folder, 'todo.md'), 'Refund in part.\n');
    },
  });

  it('says what it saved, and sends every file at a click', async () => {
    const { bench, folder } = window;
    const toast = text => bench.page.locator('.notification-toast').filter({ hasText: text });
    const script = join(folder, '../reviewer.cjs');
    writeFileSync(script, "process.stdin.resume(); console.log('RESULT: PASS');");
    await bench.command('Sluice: Review Changes');
    await bench.pick('A command…');
    await bench.answer('reads the brief', `node '${script}'`);
    await toast(/Tokens: about [\d,]+ sent\./).waitFor();
    // The workbench draws no more than three toasts in quick succession. Its list has them all.
    await bench.command('Notifications: Show Notifications');
    const latest = text =>
      bench.page.locator('.notifications-center .monaco-list-row[data-index="0"]').filter({ hasText: text });

    appendFileSync(join(folder, 'todo.md'), 'Then in full.\n');
    await bench.command('Sluice: Review Changes');
    const saved = latest(/Tokens: about [\d,]+ sent, [\d,]+ saved\./);
    await saved.waitFor();
    await bench.screenshot(join(outputFolder, 'incremental-review.png'));
    await bench.click(saved.getByRole('button', { name: 'Review All Files' }));
    await latest(/Tokens: about [\d,]+ sent\./).waitFor();
  });
});
