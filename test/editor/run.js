// Runs suite/ inside the editor and then, on code-server, clicks/ against the packaged extension.
// Usage: node test/editor/run.js [PATTERN...], where a PATTERN is part of a path such as suite/activation.
import { cpSync, existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build } from 'esbuild';
import Mocha from 'mocha';
import { temporaryFolder } from './cleanup.js';
import { startCodeServer, startTimeout } from './code-server.js';
import { createSample, outputFolder, packageExtension, root, writeUserSettings } from './project.js';

const here = join(root, 'test/editor');
const patterns = process.argv.length > 2 ? process.argv.slice(2) : [''];
const onCodeServer = !process.env.SLUICE_VSCODE && Boolean(process.env.SLUICE_CODE_SERVER);

function findTests(folder, ending) {
  return readdirSync(join(here, folder))
    .filter(
      name =>
        name.endsWith(ending) && patterns.some(pattern => `test/editor/${folder}/${name}`.includes(pattern)),
    )
    .sort()
    .map(name => join(here, folder, name));
}

async function findEditor() {
  if (onCodeServer) return join(here, 'code-server-host.js');
  return (
    process.env.SLUICE_VSCODE ||
    downloadAndUnzipVSCode().catch(error => {
      throw new Error(
        `VS Code could not be downloaded (${error.message}). Set SLUICE_VSCODE to its executable, or SLUICE_CODE_SERVER to the code-server folder that .ci/install-tools makes.`,
      );
    })
  );
}

async function runSuite(files) {
  const vscodeExecutablePath = await findEditor();
  // Inside the project, so that the bundles find mocha.
  const bundles = temporaryFolder(outputFolder).path;
  await build({
    entryPoints: [join(here, 'suite/index.ts'), ...files],
    outdir: bundles,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode', 'mocha'],
  });

  const sample = createSample().path;
  const scratch = temporaryFolder().path;
  const [pristine, userData, result] = ['pristine', 'user', 'result.json'].map(name => join(scratch, name));
  cpSync(sample, pristine, { recursive: true });
  writeUserSettings(userData);
  await runTests({
    vscodeExecutablePath,
    extensionDevelopmentPath: root,
    extensionTestsPath: join(bundles, 'index.cjs'),
    launchArgs: [sample, `--user-data-dir=${userData}`, `--extensions-dir=${join(scratch, 'extensions')}`],
    extensionTestsEnv: {
      SLUICE_SUITE: JSON.stringify({ sample, pristine, result }),
    },
  });
  // An extension host that crashes reports success, so only the suite's own word counts.
  if (!existsSync(result)) throw new Error('The extension host ended before the suite did.');
  return JSON.parse(readFileSync(result, 'utf8'));
}

async function runClicks(files) {
  const vsix = await packageExtension();
  const server = await startCodeServer({ vsix });
  const mocha = new Mocha({ timeout: 2 * startTimeout, slow: 20_000, forbidOnly: Boolean(process.env.CI) });
  Object.assign(mocha.suite.ctx, { server, vsix });
  for (const file of files) mocha.addFile(file);
  try {
    await mocha.loadFilesAsync();
    const { stats } = await new Promise(resolve => {
      const runner = mocha.run(() => resolve(runner));
    });
    return { passed: stats.passes, failed: stats.failures };
  } finally {
    await server.close();
  }
}

const clicks = findTests('clicks', '.test.js');
if (clicks.length > 0 && !onCodeServer) console.log('The click tests are left out: they need code-server.');
const stages = [
  { run: runSuite, files: findTests('suite', '.test.ts') },
  { run: runClicks, files: onCodeServer ? clicks : [] },
].filter(stage => stage.files.length > 0);
if (stages.length === 0) {
  console.error(`No editor test that can run here has "${patterns.join('" or "')}" in its path.`);
  process.exit(2);
}

const total = { passed: 0, failed: 0 };
for (const { run, files } of stages) {
  try {
    const { passed, failed } = await run(files);
    if (passed + failed === 0) throw new Error(`No test ran in ${files.join(', ')}.`);
    total.passed += passed;
    total.failed += failed;
  } catch (error) {
    console.error(error.message);
    total.failed += 1;
  }
}
console.log(`${total.passed} passed, ${total.failed} failed`);
process.exit(total.failed > 0 ? 1 : 0);
