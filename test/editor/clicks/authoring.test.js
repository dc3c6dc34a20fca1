import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { useWorkbench } from './support.js';

describe('authoring', () => {
  const window = useWorkbench();
  const lens = text => window.bench.page.locator('.codelens-decoration').getByText(text).first();

  it('lists the files behind a lens, and follows a glob as it is completed', async () => {
    const { bench } = window;
    const { page } = bench;
    await bench.openFile('.sluice/perspectives.json');
    // VS Code's JSON support restarts completions and hovers as it registers its own. Its status item comes last.
    await page.locator('[id="status.languageStatus"]').waitFor();
    // A lens is inert text until it is a link, and acts when the button goes down.
    await lens('Fires on 1 changed file').and(page.locator('a')).dispatchEvent('mousedown');
    await page.locator('.quick-input-list').getByText('src/money.js').first().waitFor();
    await page.keyboard.press('Escape');

    await bench.goTo(15, 30);
    await page.keyboard.press('Control+Space');
    await page.locator('.suggest-widget').getByText('routes.js').waitFor();
    await page.keyboard.press('Escape');
    for (let left = 'money'.length; left > 0; left--) await page.keyboard.press('Delete');
    await page.keyboard.type('*');
    await lens('Fires on 2 changed files').waitFor();

    await bench.command('Show or Focus Hover');
    await page.locator('.monaco-hover').getByText('2 changed').waitFor();
  });

  it('makes a skill from a few answers, and asks again after a bad one', async () => {
    const { bench } = window;
    const { page } = bench;
    const box = page.locator('.quick-input-widget');
    await bench.command('Sluice: New Skill…');
    await bench.pick('Claude Code');
    await bench.answer('What is the skill called?', 'Route Care');
    await box.getByText('lowercase letters').first().waitFor();
    await bench.answer('lowercase letters', 'route-care');
    await bench.answer('Which files fire it?', 'src/routes.js');
    await bench.pick('Cliff');
    await page.locator('.view-lines').getByText('route-care').waitFor();
    await lens('Fires on 1 changed file').waitFor();
  });

  it('renames a skill with its folder', async () => {
    const { bench, folder } = window;
    const { page } = bench;
    await bench.openFile('.claude/skills/migration-safety/SKILL.md');
    await lens('Fires on 1 changed file').and(page.locator('[data-uri*="migration-safety"] a')).waitFor();
    await bench.goTo(2, 9);
    await page.keyboard.press('F2');
    await page.locator('.rename-box input').fill('safe-migrations');
    await page.locator('.rename-box input').press('Enter');
    await page.locator('.monaco-breadcrumbs').getByText('safe-migrations').first().waitFor();
    await page.locator('.view-lines').getByText('safe-migrations').waitFor();
    assert.ok(!existsSync(join(folder, '.claude/skills/migration-safety')));
  });
});
