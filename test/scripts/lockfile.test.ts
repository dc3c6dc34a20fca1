import { expect, test } from 'vitest';
import { matchesLockfile } from '../../scripts/lockfile.js';
import { TestFolder } from '../support/repository';

const entry = { version: '1.0.0', integrity: 'sha512-a' };
const installed = { 'node_modules/a': entry, 'node_modules/deleted': entry, 'node_modules/old': entry };
const lock = (packages, indent = 0) => JSON.stringify({ packages: { '': {}, ...packages } }, null, indent);

test.each([
  ['the same packages', true, lock({ 'node_modules/a': entry })],
  ['a BOM and CRLF', true, `\uFEFF${lock({ 'node_modules/a': entry }, 2).replaceAll('\n', '\r\n')}`],
  ["another platform's package", true, lock({ 'node_modules/b': { ...entry, optional: true } })],
  ['a new package', false, lock({ 'node_modules/b': entry })],
  ['a new version', false, lock({ 'node_modules/a': { ...entry, version: '1.0.1' } })],
  ['new content', false, lock({ 'node_modules/a': { ...entry, integrity: 'sha512-b' } })],
  ['a package whose folder is gone', false, lock({ 'node_modules/deleted': entry })],
  ['a version that is only recorded', false, lock({ 'node_modules/old': entry })],
  ['a merge conflict', false, '<<<<<<< HEAD'],
])('a lockfile with %s matches what is installed: %s', (_, matches, text) => {
  const folder = new TestFolder().write({
    'package-lock.json': text,
    'node_modules/.package-lock.json': JSON.stringify({ packages: installed }),
    'node_modules/a/package.json': '{ "version": "1.0.0" }',
    'node_modules/old/package.json': '{ "version": "0.9.0" }',
  });
  expect(matchesLockfile(folder.root)).toBe(matches);
});
