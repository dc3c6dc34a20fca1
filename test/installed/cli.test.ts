import { symlinkSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { TestFolder, repository } from '../support/repository';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const timeout = 300_000;

async function run(folder, program, ...args) {
  // The variables that `npm run` sets would point an inner npm back at the checkout.
  const env = Object.fromEntries(
    Object.keys(process.env)
      .filter(name => /^npm_(config_(local_)?prefix|package_|lifecycle_)/.test(name))
      .map(name => [name, undefined]),
  );
  const result = await x(program, args, { nodePath: false, nodeOptions: { cwd: folder.root, env } });
  expect(result.exitCode, `${program} ${args.join(' ')}\n${result.stdout}${result.stderr}`).toBe(0);
  return result.stdout;
}

/** Packing and installing both build, so they get a clone of the last commit and leave the checkout alone. */
function clone() {
  const folder = new TestFolder();
  folder.git('clone', '--quiet', checkout, '.');
  return folder;
}

const quickly = ['--prefer-offline', '--no-audit', '--no-fund'];
const gitUrl = () => `git+${pathToFileURL(clone().root).href}`;

async function installGlobally(...source) {
  const prefix = new TestFolder();
  await run(prefix, 'npm', 'install', '--global', '--prefix', prefix.root, ...quickly, ...source);
  return prefix.path(process.platform === 'win32' ? 'sluice.cmd' : 'bin/sluice');
}

/** A function named `total`, for each grammar. */
const sources = {
  'a.ts': 'function total() {}',
  'a.tsx': 'function total() { return <p />; }',
  'a.py': 'def total(): pass',
  'a.go': 'package a\nfunc total() {}',
  'A.java': 'class A { void total() {} }',
  'a.rs': 'fn total() {}',
  'a.cs': 'class A { void total() {} }',
  'a.cpp': 'void total() {}',
  'a.php': '<?php function total() {}',
  'a.rb': 'def total; end',
};

async function expectPreview(sluice) {
  const sample = new TestFolder();
  await run(sample, sluice, 'demo', '.');
  const { risk_level, rules, problems } = JSON.parse(
    await run(sample, sluice, 'preview', '--format', 'json'),
  );
  expect({ risk_level, problems }).toEqual({ risk_level: 'Cliff', problems: [] });
  expect(rules.filter(({ fires }) => fires).map(({ id }) => id)).toEqual(
    expect.arrayContaining(['P-01', 'SHOP-01']),
  );

  const { code } = JSON.parse(
    await run(repository({}).write(sources), sluice, 'preview', '--format', 'json'),
  );
  const parsed = code.filter(({ functions }) => functions.some(({ name }) => name.endsWith('total')));
  expect(parsed.map(({ file }) => file).sort()).toEqual(Object.keys(sources).sort());
}

test('the command from `npm pack` previews a change', { timeout }, async () => {
  const source = clone();
  symlinkSync(`${checkout}node_modules`, source.path('node_modules'), 'junction');
  const [{ filename, files }] = JSON.parse(await run(source, 'npm', 'pack', '--json'));
  expect(files.filter(({ path }) => /^(test|client|server\/src)\/|\.map$/.test(path))).toEqual([]);
  await expectPreview(await installGlobally(source.path(filename)));
});

test.each([
  ['with', ['--install-links']],
  ['without', []],
])('the command from a git URL, %s --install-links, previews a change', { timeout }, async (_, flags) => {
  await expectPreview(await installGlobally(...flags, gitUrl()));
});

test(
  "the command from a git URL, as a project's dev dependency, previews a change",
  { timeout },
  async () => {
    const project = new TestFolder().write({ 'package.json': { private: true } });
    await run(project, 'npm', 'install', '--save-dev', ...quickly, gitUrl());
    await expectPreview(
      project.path(`node_modules/.bin/sluice${process.platform === 'win32' ? '.cmd' : ''}`),
    );
  },
);
