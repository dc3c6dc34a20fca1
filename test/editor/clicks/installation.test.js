import { rmSync } from 'node:fs';
import { describe, it } from 'mocha';
import { startTimeout } from '../code-server.js';
import { useWorkbench } from './support.js';

describe('the packaged extension', () => {
  const window = useWorkbench({ folder: undefined });

  it('is listed as installed', async () => {
    const { bench } = window;
    await bench.command('View: Show Extensions');
    await bench.page.locator('.extension-list-item .name').getByText('Sluice', { exact: true }).waitFor();
  });

  it('opens the sample from an empty window', async () => {
    const { bench } = window;
    await bench.command('Sluice: Open Sample Repository');
    await bench.page
      .locator('.statusbar')
      .getByText(/Cliff · \d+ rules/)
      .waitFor({ timeout: startTimeout });
    rmSync(new URL(bench.page.url()).searchParams.get('folder'), { recursive: true, maxRetries: 5 });
  });
});
