import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { dropReport, nameReviewer, sampleReview } from './sample-review.js';
import { useWorkbench } from './support.js';

const settings = { 'javascript.validate.enable': false };

function linterReports() {
  if (!process.env.SLUICE_CORPUS) throw new Error('Set SLUICE_CORPUS to the folder of the corpus.');
  return join(process.env.SLUICE_CORPUS, 'reports/linters');
}

const row = ({ page }, name) => page.getByRole('tree', { name: 'Findings' }).getByRole('treeitem', { name });

/** Waits until the red squiggles, by their place on the screen, lie under exactly these texts. */
function squiggled({ page }, expected) {
  return page.waitForFunction(wanted => {
    const { document } = globalThis;
    const nodes = document.createTreeWalker(document.querySelector('.editor-instance .view-lines'), 4);
    const letters = [];
    while (nodes.nextNode()) {
      for (const { 0: letter, index } of nodes.currentNode.data.matchAll(/./gu)) {
        const range = document.createRange();
        range.setStart(nodes.currentNode, index);
        range.setEnd(nodes.currentNode, index + letter.length);
        const { x, y, width, height } = range.getBoundingClientRect();
        letters.push({ letter, x: x + width / 2, y: y + height / 2 });
      }
    }
    const texts = [...document.querySelectorAll('.editor-instance .squiggly-error')].map(squiggle => {
      const { left, right, top, bottom } = squiggle.getBoundingClientRect();
      const under = letters.filter(({ x, y }) => left < x && x < right && top < y && y < bottom);
      return under.map(({ letter }) => letter).join('');
    });
    return JSON.stringify(texts.sort()) === JSON.stringify(wanted);
  }, expected);
}

describe("linters' findings", () => {
  const window = useWorkbench({
    settings,
    prepare: folder => cpSync(join(linterReports(), 'input'), folder, { recursive: true }),
  });

  it('sit on their characters after an accent and an emoji', async () => {
    const { bench } = window;
    await bench.page.locator('.statusbar').getByText('rules · Unchecked').waitFor();
    for (const [report, file, texts] of [
      ['ruff.sarif', 'café.py', [';', 'os']],
      ['eslint.sarif', 'café.js', ['unusedName']],
    ]) {
      // An import ends by focusing the Findings view, so its rows then show that the focus will stay put.
      await bench.command('View: Show Explorer');
      await bench.command('Sluice: Import Report…');
      await bench.page.locator('.quick-input-list').getByText('package.json').waitFor();
      await bench.page.locator('.quick-input-box input').fill(join(linterReports(), report));
      await bench.click(bench.page.locator('.quick-input-list').getByText(report));
      await row(bench, file).first().waitFor();
      await bench.openFile(`src dir/${file}`);
      await squiggled(bench, texts);
    }
  });

  it('move when text is typed above them', async () => {
    const { bench } = window;
    await bench.goTo(1);
    await bench.page.keyboard.type('0;\n');
    await row(bench, /unusedName.*café\.js:2/).waitFor();
    await squiggled(bench, ['unusedName']);
  });

  it('go outdated when their line is edited, and are the same after a reload', async () => {
    const { bench } = window;
    await bench.goTo(2);
    await bench.page.keyboard.type('1;');
    const check = async () => {
      await row(bench, /unusedName.*Outdated/).waitFor();
      await row(bench, /console.*café\.js:3/).waitFor();
      await squiggled(bench, []);
    };
    await check();
    await bench.command('File: Save');
    await row(bench, 'Edited since this review').waitFor();

    await bench.reload();
    await bench.command('Sluice: Focus on Findings View');
    await bench.openFile('src dir/café.js');
    await check();
    await bench.click(row(bench, /unusedName.*Outdated/));
    await bench.page.locator('.review-widget').getByText('Outdated · P1').waitFor();
    await bench.openFile('src dir/café.py');
    await squiggled(bench, [';', 'os']);
  });
});

describe("a reviewer's findings", () => {
  const window = useWorkbench({
    settings: { ...settings, 'comments.collapseOnResolve': false },
    prepare: nameReviewer,
  });
  const thread = () => window.bench.page.locator('.review-widget:visible');
  const markup = '[a](command:sluice.refresh) ![b](b.png) <b>c</b> $(zap) https://example.test';

  it('appear when dropped, and open one after another as plain text', async () => {
    const { bench, folder } = window;
    await bench.click(bench.page.locator('.statusbar').getByText('rules · Unchecked'));
    const [money, owner] = sampleReview.findings;
    dropReport(folder, 'review.json', { ...sampleReview, findings: [money, { ...owner, evidence: markup }] });
    await row(bench, 'Earlier refunds').waitFor();

    await bench.page.keyboard.press('ControlOrMeta+F8');
    await thread().getByText('SHOP-01 Money handling').waitFor();
    await bench.page.keyboard.press('ControlOrMeta+F8');
    await thread().getByText(markup).waitFor();
    assert.equal(await thread().locator('.comment-body').locator('a, img, b, .codicon').count(), 0);
  });

  it('are accepted, dismissed and reopened, each with a reason', async () => {
    const { bench } = window;
    for (const [button, state] of [
      ['Agree That Finding Needs a Fix…', 'Accepted'],
      ['Dismiss Finding as Fixed…', 'Fixed'],
      ['Reopen Finding…', 'Reopened'],
      ['Dismiss Finding as False Positive…', 'False positive'],
      ['Reopen Finding…', 'Reopened'],
    ]) {
      await bench.click(thread().getByRole('button', { name: button }));
      await bench.answer(`${state}: Any signed-in`, `After "${button}".`);
      await thread().getByText(`${state}: After "${button}".`).waitFor();
    }
  });

  it('are grouped by file', async () => {
    const { bench } = window;
    await bench.command('Sluice: Group Findings By…');
    await bench.pick('File');
    await row(bench, /^src\/money\.js, /).waitFor();
  });

  it('are triaged from their thread, and can then be filtered out', async () => {
    const { bench } = window;
    await bench.click(thread().getByRole('button', { name: 'Dismiss Finding Without a Fix (Waive)…' }));
    await bench.answer('A dismissed blocker', 'Behind a flag.');
    await row(bench, /Any signed-in.*Waived/).waitFor();
    await thread().getByText('Behind a flag.').waitFor();
    await squiggled(bench, []);

    await bench.command('Sluice: Filter Findings…');
    await bench.pick('Dismissed');
    await bench.click(bench.page.getByRole('button', { name: 'OK', exact: true }));
    await row(bench, '1 hidden by filters').waitFor();
  });

  it('apply their suggestion', async () => {
    const { bench, folder } = window;
    await bench.click(row(bench, 'Earlier refunds'));
    await bench.click(thread().getByRole('button', { name: 'Apply Suggestion' }));
    await row(bench, /Earlier refunds.*Outdated/).waitFor();
    await bench.command('File: Save');
    await row(bench, 'Edited since this review').waitFor();
    const lines = readFileSync(join(folder, 'src/money.js'), 'utf8').split('\n');
    assert.equal(lines[15], sampleReview.findings[0].suggested_replacement);
  });
});
