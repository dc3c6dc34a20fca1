import { expect, test } from 'vitest';
import { cmdShim } from '../../client/src/shims';

test('the batch file keeps its paths as text, and runs no program by a name that the repository could supply', () => {
  const shim = cmdShim({ node: 'C:\\Users\\太郎 100%\\Code.exe', script: 'C:\\a&b^!\\sluice.js' });
  expect(shim).toContain('set "sluice_node=C:\\Users\\太郎 100%%\\Code.exe"\r\n');
  expect(shim).toContain('set "sluice_script=C:\\a&b^!\\sluice.js"\r\n');
  const calls = shim.split('\r\n').filter(line => line.includes('chcp'));
  expect(calls).toEqual(Array(3).fill(expect.stringMatching(/%SystemRoot%\\System32\\chcp\.com .*<nul/)));
});
