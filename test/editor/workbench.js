// Drives the real workbench as a person would, for click tests and screenshots.
import { basename, resolve } from 'node:path';
import { startCodeServer, startTimeout } from './code-server.js';
import { contributedCommands } from './contributed-commands.js';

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
    // An open palette never gains a command that is enabled later.
    if (contributedCommands.some(each => `Sluice: ${each.title}` === title && each.needsRepository))
      await this.page.locator('[id$="sluice.status"]').waitFor();
    await this.#quickAccess(`>${title}`);
    await this.pick(title);
  }

  /**
   * Finds an element and clicks it in one step. A pointer takes several, and between them a list can give the
   * element to another row, or a late arrival can move it.
   */
  async click(target, modifiers) {
    await target.filter({ visible: true }).dispatchEvent('click', modifiers);
  }

  /** Chooses the row with exactly this label in the open quick pick. */
  async pick(label) {
    const has = this.page.getByText(label, { exact: true });
    await this.click(this.page.locator('.quick-input-list .label-name').filter({ has }).first());
  }

  /** Waits for the input box that asks `prompt`, and enters `text`. */
  async answer(prompt, text) {
    const box = this.page.locator('.quick-input-widget');
    await box.getByText(prompt).first().waitFor();
    await this.#input.fill(text);
    await this.#input.press('Enter');
  }

  /** Presses a button that shows only while its row is focused or under the pointer. */
  async pressOn(row, name) {
    await row.getByRole('button', { name, exact: true, includeHidden: true }).dispatchEvent('click');
  }

  /** Opens a file by its absolute path, or by its path in the open folder. */
  async openFile(path) {
    const file = resolve(this.folder ?? '', path);
    await this.#quickAccess(file);
    await this.pick(basename(file));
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
    await this.#input.press('Enter');
    await this.page.locator('.statusbar').getByText(`Ln ${line}, Col ${column}`, { exact: true }).waitFor();
  }

  async screenshot(path) {
    await this.page.screenshot({ path, animations: 'disabled' });
  }

  async close() {
    await this.#release();
  }

  async #started() {
    // The second mark comes seconds after the window is drawn. Until then parts of it, such as coverage, miss events.
    await this.page.waitForFunction(
      () =>
        ['code/didLoadExtensions', 'code/didCreateWorkbenchContributions/4'].every(
          mark => performance.getEntriesByName(mark).length > 0,
        ),
      undefined,
      { timeout: startTimeout, polling: 200 },
    );
  }

  get #input() {
    return this.page.locator('.quick-input-box input');
  }

  async #quickAccess(text) {
    // Sent to the workbench itself, since a webview that has the focus drops keys while it loads.
    await this.page
      .locator('.monaco-workbench')
      .dispatchEvent('keydown', { key: 'F1', code: 'F1', keyCode: 112 });
    await this.#input.fill(text);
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
