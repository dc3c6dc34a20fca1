import { posix } from 'node:path';
import { isObject, parseObject } from '../../../../core/base/stored-json';
import type { Objection } from '../candidate';
import { type Task, hazardOf, hazardOfTask } from '../hazards';
import { commandIn, unsafeName } from '../words';
import { type ManifestFormat, type EntryPoint, type Manifest, hasNearby } from './manifest';

const lockFiles = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const runners = {
  vitest: 'npx --no-install vitest run',
  jest: 'npx --no-install jest',
  mocha: 'npx --no-install mocha',
};
const lifecycle = /^(?:prepare|prepublishOnly|(?:pre|post)(?:install|pack|version))$/;

function textsOf(value: unknown): Map<string, string> {
  const entries = Object.entries(isObject(value) ? value : {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

function packageOf({ text }: Manifest): Record<string, unknown> {
  const value = parseObject(text);
  if (!value) throw new SyntaxError('It is not a JSON object.');
  return value;
}

function tasksOf(scripts: ReadonlyMap<string, string>): Map<string, Task> {
  const names = [...scripts.keys()];
  const named = (word: string): string[] =>
    word.endsWith('*') ? names.filter(name => name.startsWith(word.replace(/\*{1,2}$/, ''))) : [word];
  return new Map(
    [...scripts].map(([name, text]) => {
      const calls = [...text.matchAll(/\b(?:npm|pnpm|yarn|bun|run-[sp]|node --run)\b([^;&|]*)/g)]
        .flatMap(([, rest = '']) => rest.split(/[\s"']+|^:/))
        .flatMap(named);
      return [name, { text, calls: [`pre${name}`, `post${name}`, ...calls] }];
    }),
  );
}

function scriptsOf(manifest: Manifest, scripts: ReadonlyMap<string, string>): EntryPoint[] {
  const [, manager = 'npm'] = Object.entries(lockFiles).find(([file]) => hasNearby(manifest, file)) ?? [];
  const tasks = tasksOf(scripts);
  const objectionTo = (name: string, text: string): Objection | undefined => {
    const isHook = lifecycle.test(name) || scripts.has(/^(?:pre|post)(.+)/.exec(name)?.[1] ?? '');
    if (isHook) return { reason: 'not_an_entry_point', message: 'It runs as part of another command.' };
    if (text.trim() === '' || text.includes('no test specified'))
      return { reason: 'not_an_entry_point', message: 'It does nothing yet.' };
    return hazardOfTask(tasks, name);
  };
  return [...scripts].map(([name, text]) => ({
    kind: 'script',
    name,
    command: commandIn(manifest.folder, `${manager} run`, name),
    objection: objectionTo(name, text),
  }));
}

function binsOf({ folder }: Manifest, { bin, name: own }: Record<string, unknown>): EntryPoint[] {
  const bins = textsOf(typeof bin === 'string' ? { [typeof own === 'string' ? own : bin]: bin } : bin);
  return [...bins].map(([name, written]) => {
    const path = posix.normalize(written);
    const start = /\.[cm]?[jt]s$/.test(path)
      ? commandIn(folder, 'node', path)
      : commandIn(folder, '', `./${path}`);
    return {
      kind: 'program',
      name,
      command: start && `${start} --help`,
      objection: hazardOf('', posix.basename(name)),
    };
  });
}

export const node: ManifestFormat = {
  manifests: ['package.json'],
  endings: ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx', 'vue', 'svelte'],
  entryPoints(manifest) {
    const fields = packageOf(manifest);
    return [...binsOf(manifest, fields), ...scriptsOf(manifest, textsOf(fields.scripts))];
  },
  tests: {
    files: /\.(?:test|spec)\.[cm]?[jt]sx?$/,
    command(manifest, path) {
      const { scripts, devDependencies } = parseObject(manifest.text) ?? {};
      const said = [...textsOf(scripts).values()].join('\n');
      const [, runner = /\bnode\b.* --test\b/.test(said) ? 'node --test' : undefined] =
        Object.entries(runners).find(([name]) => textsOf(devDependencies).has(name)) ?? [];
      if (runner === undefined)
        return {
          reason: 'no_commands',
          message: 'Its package uses none of Vitest, Jest, Mocha and "node --test".',
        };
      return commandIn(manifest.folder, runner, path) ?? unsafeName;
    },
  },
};
