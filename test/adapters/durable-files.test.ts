import { expect, test } from 'vitest';
import { whenFree } from '../../server/src/adapters/durable-files';

function failingTwice(code) {
  let calls = 0;
  return async () => {
    if (++calls > 2) return calls;
    throw Object.assign(new Error(code), { code, syscall: 'rename' });
  };
}

test.each(['EPERM', 'EACCES', 'EBUSY'])('%s is waited out on Windows only', async code => {
  expect(await whenFree(failingTwice(code), 'win32')).toBe(3);
  await expect(whenFree(failingTwice(code), 'linux')).rejects.toMatchObject({ code });
});

test('a fault that waiting cannot mend is passed on', async () => {
  await expect(whenFree(failingTwice('ENOSPC'), 'win32')).rejects.toMatchObject({ code: 'ENOSPC' });
  await expect(whenFree(failingTwice('EPERM'), 'win32', 1)).rejects.toMatchObject({ code: 'EPERM' });
});
