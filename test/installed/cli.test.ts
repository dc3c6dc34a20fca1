import { symlinkSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { TestFolder } from '../support/repository';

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

async function installGlobally(...source) {
  const prefix = new TestFolder();
  const flags = ['--global', '--prefix', prefix.root, '--prefer-offline', '--no-audit', '--no-fund'];
  await run(prefix, 'npm', 'install', ...flags, ...source);
  return prefix.path(process.platform === 'win32' ? 'sluice.cmd' : 'bin/sluice');
}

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
}

test('the command from `npm pack` previews a change', { timeout }, async () => {
  const source = clone();
  symlinkSync(`${checkout}node_modules`, source.path('node_modules'), 'junction');
  const [{ filename, files }] = JSON.parse(await run(source, 'npm', 'pack', '--json'));
  expect(files.filter(({ path }) => /^(test|client|server\/src)\/|\.map$/.test(path))).toEqual([]);
  await expectPreview(await installGlobally(source.path(filename)));
});

test('the command from a git URL previews a change', { timeout }, async () => {
  await expectPreview(await installGlobally('--install-links', `git+${pathToFileURL(clone().root).href}`));
});
