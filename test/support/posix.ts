import { test } from 'vitest';

/** For a test that needs symbolic links in git, file modes, signals or a POSIX tool. */
export const posixTest = test.skipIf(process.platform === 'win32');
