// Drives the real workbench as a person would, for click tests and screenshots.
import { basename, resolve } from 'node:path';
import { errors } from 'playwright-core';
import { startCodeServer, startTimeout } from './code-server.js';

/** Repeats a gesture that the workbench can miss, until it shows its effect within `timeout`. */
export async function insist(gesture, attempts = 12) {
  try {
    await gesture({ timeout: 5000 });
  } catch (error) {
    if (attempts === 1 || !(error instanceof errors.TimeoutError)) throw error;
    await insist(gesture, attempts - 1);
  }
}

class Workbench {
  #origin;
  #release;
  #trusted;

  constructor(page, origin, trusted, release) {
    this.page = page;
    this.#origin = origin;
    this.#trusted = trusted;
    this.#release = release;
    // Leaving a page with unsaved text raises the browser's own question.
    page.on('dialog', dialog => dialog.accept());
  }

  /** Opens a folder or a `.code-workspace` file in this window; with neither, an empty window. */
  async open(path) {
    const kind = path?.endsWith('.code-workspace') ? 'workspace' : 'folder';
    this.folder = path && kind === 'folder' ? resolve(path) : undefined;
    await this.page.goto(
      `${this.#origin}/?${path ? `${kind}=${encodeURIComponent(resolve(path))}` : 'ew=true'}`,
    );
    if (path && !this.#trusted) {
      await this.page.getByRole('button', { name: /^No, I don't trust/ }).click({ timeout: startTimeout });
    }
    await this.#started();
  }

  /**
   * Opens a `.code-workspace` file of repositories. About one first visit in ten, the web workbench loses the
   * file's folders and shows an empty Explorer. Git's status item tells which it was, and a second visit is cached.
   */
  async openRepositories(file) {
    await this.open(file);
    await this.page
      .locator('[id="status.scm.0"]')
      .waitFor({ timeout: 30_000 })
      .catch(() => this.reload());
  }

  async reload() {
    await this.page.reload();
    await this.#started();
  }

  /** Runs a command by its whole title in the palette, such as "View: Close All Editors". */
  async command(title) {
    await this.#search(`>${title}`, title);
  }

  /** Chooses the row with exactly this label in the open quick pick. */
  async pick(label) {
    await this.#row(label).click();
    // Left where it is, the pointer would raise a hover over whatever the list was covering.
    await this.page.mouse.move(0, 0);
  }

  /** Waits for the input box that asks `prompt`, and enters `text`. */
  async answer(prompt, text) {
    const box = this.page.locator('.quick-input-widget');
    await box.getByText(prompt).first().waitFor();
    await box.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Presses a button that shows only under the pointer. Its row can move away as the tree is redrawn. */
  async pressOn(row, name) {
    await row.waitFor();
    await insist(async briefly => {
      await row.hover(briefly);
      await row.getByRole('button', { name, exact: true }).click(briefly);
    });
  }

  /** Opens a file by its absolute path, or by its path in the open folder. */
  async openFile(path) {
    const file = resolve(this.folder ?? '', path);
    await this.#search(file, basename(file));
    await this.page.waitForFunction(
      ending =>
        decodeURIComponent(globalThis.document.activeElement.closest('[data-uri]')?.dataset.uri).endsWith(
          ending,
        ),
      file,
    );
  }

  /** Moves the cursor in the active editor. Both numbers start at 1. */
  async goTo(line, column = 1) {
    await this.#quickAccess(`:${line}:${column}`);
    await this.page.locator('.quick-input-list').getByText(`line ${line}`).waitFor();
    await this.page.keyboard.press('Enter');
    await this.page.locator('.statusbar').getByText(`Ln ${line}, Col ${column}`, { exact: true }).waitFor();
  }

  async screenshot(path) {
    await this.page.screenshot({ path, animations: 'disabled' });
  }

  async close() {
    await this.#release();
  }

  async #started() {
    // The workbench sets this mark once the contributions of every extension are registered.
    await this.page.waitForFunction(
      () =>
        performance.getEntriesByName('code/didLoadExtensions').length > 0 &&
        performance.getEntriesByName('code/didStartWorkbench').length > 0,
      undefined,
      { timeout: startTimeout, polling: 200 },
    );
  }

  #row(label) {
    const has = this.page.getByText(label, { exact: true });
    return this.page.locator('.quick-input-list .label-name').filter({ has }).first();
  }

  /** An open list never gains a command that is enabled a moment later, so it is opened again. */
  async #search(text, label) {
    await insist(async briefly => {
      await this.#quickAccess(text);
      await this.#row(label)
        .waitFor(briefly)
        .catch(async error => {
          await this.page.keyboard.press('Escape');
          throw error;
        });
    });
    await this.pick(label);
  }

  async #quickAccess(text) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(text);
  }
}

/**
 * Opens `folder` with `vsix` installed. Without `trusted` it is in Restricted Mode.
 * Given a `server` from `startCodeServer`, it uses that one's extensions and trust, and leaves it running.
 */
export async function openWorkbench({
  folder,
  vsix,
  trusted = true,
  theme = 'Dark Modern',
  settings,
  server: shared,
}) {
  const server = shared ?? (await startCodeServer({ vsix, trusted }));
  let page;
  const release = async () => {
    if (!shared) return server.close();
    await page?.close();
  };
  try {
    page = await server.newPage({ 'workbench.colorTheme': theme, ...settings });
    const bench = new Workbench(page, server.origin, trusted, release);
    await bench.open(folder);
    return bench;
  } catch (error) {
    await release();
    throw error;
  }
}
