import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { lockStore } from '../../../server/src/adapters/run-store/lock';
import { temporaryFolder } from '../../support/temporary-folder';

const atOnce = (count, task) => Promise.all(Array.from({ length: count }, (_, index) => task(index)));

test('waiters that clear the same stale turnstile each get their turn', async () => {
  await atOnce(6, async () => {
    for (let round = 0; round < 25; round++) {
      const directory = temporaryFolder();
      mkdirSync(join(directory, 'turnstile.lock'));
      utimesSync(join(directory, 'turnstile.lock'), 1, 1);

      await atOnce(8, async lateness => {
        for (let tick = 0; tick < lateness; tick++) await setImmediate();
        await (await lockStore(directory)).release();
      });
      expect(readdirSync(directory)).not.toContain('writer.json');
    }
  });
});

test('a missing folder is an error, and no reason to wait', async () => {
  await expect(lockStore(join(temporaryFolder(), 'absent'))).rejects.toMatchObject({ code: 'ENOENT' });
});
