/** The gestures of reading and approving, for the `window` of `useWorkbench`. */
export function approving(window) {
  const page = () => window.bench.page;
  const dialog = () => page().locator('.monaco-dialog-box');
  return {
    dialog,
    decision: () => page().locator('.pane', { has: page().getByRole('heading', { name: 'Decision' }) }),
    summary: () => page().frameLocator('iframe.webview.ready').frameLocator('#active-frame'),

    /** A decoration's words are in a style sheet, and not in the page's text. */
    isMarked: words =>
      page().waitForFunction(
        wanted =>
          [...globalThis.document.querySelectorAll('.multiDiffEntry .view-line span')].some(span =>
            globalThis.getComputedStyle(span, '::after').content.includes(wanted),
          ),
        words,
      ),

    async giveReason(reason) {
      await page().getByPlaceholder('Reason').fill(reason);
      await page().getByPlaceholder('Reason').press('Enter');
    },

    confirm: () => dialog().getByRole('button', { name: 'Approve' }).press('Enter'),
  };
}
