import { expect, onTestFinished, test, vi } from 'vitest';
import { reportProgress } from '../../server/src/cli/progress';
import { changed, skill } from '../support/reviewing';

test('a long step says what it is waiting for, ever less often, until the review ends', async () => {
  const repo = changed({ files: skill('node unit.cjs'), scripts: { unit: '' } });
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const told = [];
  const { listeners, stop } = reportProgress(line => told.push(line));

  vi.advanceTimersByTime(15_000);
  await repo.verify({
    ...listeners,
    onStart(verification) {
      listeners.onStart(verification);
      vi.advanceTimersByTime(165_000);
    },
  });
  stop();
  vi.advanceTimersByTime(600_000);

  expect(told).toEqual([
    'Still waiting after 15 s for the change to be read',
    'Running totals: node unit.cjs',
    ...[30, 60, 120, 180].map(seconds => `Still waiting after ${seconds} s for totals: node unit.cjs`),
  ]);
});
