import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Tests start real git and the real server, which takes seconds on a busy machine.
const shared = {
  testTimeout: 60_000,
  hookTimeout: 60_000,
  setupFiles: ['test/support/setup.ts'],
  // No test replaces a module or a global, and loading the source anew for each file is slow.
  isolate: false,
};

export default defineConfig({
  test: {
    // Much of a test's time is spent waiting for git, so one worker a core would leave the machine idle.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/corpus/**', 'test/editor/**', 'test/installed/**', 'test/trackers/**'],
        },
      },
      // One of these tests can read hundreds of files with every reader.
      { test: { ...shared, name: 'corpus', include: ['test/corpus/**/*.test.ts'], testTimeout: 180_000 } },
      { test: { ...shared, name: 'installed', include: ['test/installed/**/*.test.ts'] } },
      // Not a test: it adds a fixture, and runs only when it is named.
      {
        test: {
          ...shared,
          name: 'record',
          include: process.env.SLUICE_RELEASE ? ['test/installed/upgrade/record.ts'] : [],
        },
      },
      {
        test: {
          ...shared,
          name: 'trackers',
          include: ['test/trackers/**/*.test.ts'],
          globalSetup: ['test/trackers/start-gitea.ts'],
        },
      },
    ],
  },
});
