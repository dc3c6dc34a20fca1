import { chmod, copyFile, mkdir, readFile, readdir, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { build, transform } from 'esbuild';
import { generate } from './generate.js';
import { root } from './inputs.js';

const isDebug = process.argv.includes('--debug');
const shared = {
  absWorkingDir: root,
  bundle: true,
  minify: !isDebug,
  sourcemap: true,
  sourcesContent: false,
  // A build that fails leaves the last good one in place.
  write: false,
  metafile: true,
  platform: 'node',
  target: 'node20',
  legalComments: 'none',
  // The UMD build of jsonc-parser bundles cleanly and then fails to load.
  mainFields: ['module', 'main'],
  logLevel: 'warning',
};

const parts = {};
const treeSitter = 'node_modules/@vscode/tree-sitter-wasm/wasm';

/** Gives each module that the server's own code requires a file of its own, which is not read until then. */
const lazyParts = {
  name: 'lazy-parts',
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, importer, path, resolveDir }) => {
      if (kind !== 'require-call' || !importer.startsWith(join(root, 'server'))) return undefined;
      const name = basename(path, '.cjs');
      parts[name] = path.startsWith('.') ? join(resolveDir, path) : path;
      return { path: `./${name}.cjs`, external: true };
    });
  },
};

/** Bundled packages ask that their licences travel with them. */
async function writeNotices(builds) {
  const inputs = [treeSitter, ...builds.flatMap(result => Object.keys(result.metafile.inputs))];
  const packages = new Set(inputs.flatMap(path => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = await Promise.all(
    [...packages].sort().map(async folder => {
      const { name, version, license } = JSON.parse(
        await readFile(join(root, folder, 'package.json'), 'utf8'),
      );
      const file = (await readdir(join(root, folder))).find(entry => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? await readFile(join(root, folder, file), 'utf8') : ''}`;
    }),
  );
  await writeFile(join(root, 'dist/third-party-notices.txt'), notices.join(`\n${'-'.repeat(78)}\n`));
}

/**
 * esbuild exports each name through two getters, which are compiled at start-up and slow every call. Sluice's
 * own exports are constants, so a shared piece that holds no library can export their values.
 */
function exportingValues(text, { inputs, entryPoint }) {
  if (entryPoint || Object.keys(inputs).some(path => !path.startsWith('server/'))) return text;
  return text.replace(
    /export ?\{([^}]*)\};(?=\n\/\/# sourceMappingURL)/,
    (_, names) => `module.exports={${names.replace(/([\w$]+) as ([\w$]+)/g, '$2:$1')}};`,
  );
}

/**
 * The server is split, so that a command loads only the code that it runs. esbuild splits only ES modules,
 * which Node 20 is slower to load, so each piece is then turned into CommonJS.
 */
async function buildServer() {
  const result = await build({
    ...shared,
    entryPoints: { sluice: 'server/src/main.ts' },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    chunkNames: '[name]-[hash]',
    plugins: [lazyParts],
    // The second step reads this map, and so writes one that leads to the TypeScript.
    sourcemap: 'inline',
  });
  const { minify, platform, target, sourcesContent } = shared;
  const options = {
    minify,
    platform,
    target,
    sourcesContent,
    sourcemap: 'external',
    format: 'cjs',
    supported: { 'dynamic-import': false },
  };
  const pieces = await Promise.all(
    result.outputFiles.map(async ({ path, text }) => {
      const source = exportingValues(text, result.metafile.outputs[`dist/${basename(path)}`]);
      const { code, map } = await transform(source, { ...options, logLevel: 'error' });
      return [
        { path, contents: `${code}//# sourceMappingURL=${basename(path)}.map\n` },
        { path: `${path}.map`, contents: map },
      ];
    }),
  );
  return { metafile: result.metafile, outputFiles: pieces.flat() };
}

/** The runtime as it is, and the grammars that have a query. */
async function copyParsers() {
  const queries = await readdir(join(root, 'server/src/adapters/parsers/queries'));
  const grammars = ['tsx', ...queries.map(file => basename(file, '.scm'))];
  await mkdir(join(root, 'dist/parsers'));
  for (const file of ['.js', '.wasm', ...grammars.map(name => `-${name}.wasm`)].map(
    end => `tree-sitter${end}`,
  ))
    await copyFile(join(root, treeSitter, file), join(root, 'dist/parsers', file));
}

async function bundle() {
  const builds = await Promise.all([
    buildServer(),
    build({
      ...shared,
      entryPoints: ['client/src/extension.ts'],
      outfile: 'dist/extension.cjs',
      format: 'cjs',
      external: ['vscode'],
    }),
  ]);
  // Building the server is what finds the parts.
  return [
    ...builds,
    await build({
      ...shared,
      entryPoints: parts,
      outdir: 'dist',
      format: 'cjs',
      outExtension: { '.js': '.cjs' },
    }),
  ];
}

async function writeDist(builds) {
  await rm(join(root, 'dist'), { recursive: true, force: true });
  await mkdir(join(root, 'dist'));
  // SQLite looks for it beside its own code.
  const wasm = 'node-sqlite3-wasm.wasm';
  await Promise.all([
    ...builds.flatMap(result => result.outputFiles).map(({ path, contents }) => writeFile(path, contents)),
    writeFile(join(root, 'dist/package.json'), '{ "type": "commonjs" }\n'),
    copyFile(join(root, 'node_modules/node-sqlite3-wasm/dist', wasm), join(root, 'dist', wasm)),
    copyParsers(),
  ]);
  await chmod(join(root, 'dist/sluice.js'), 0o755);
  // Without the notices, setup.js builds again, so a debug build is never packaged or benchmarked.
  if (!isDebug) await writeNotices(builds);
}

try {
  await generate();
  await writeDist(await bundle());
} catch (error) {
  // esbuild has printed its own errors, each with its place.
  if (!error.errors?.length) console.error(error.message);
  process.exitCode = 1;
}
