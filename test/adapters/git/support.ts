import { chmodSync } from 'node:fs';
import { TestFolder } from '../../support/repository';

export const working = { kind: 'working' } as const;
export const staged = { kind: 'staged' } as const;
export const since = ref => ({ kind: 'base', ref }) as const;

export async function changeOf(repo, scope: object = working, env = {}) {
  return (await repo.workspace(env)).view.change(scope);
}

export async function pathsOf(repo, scope: object = working, env = {}) {
  return (await changeOf(repo, scope, env)).files.map(({ path }) => path);
}

/** A program, and a file that exists once it has run. */
export function tripwire(name = 'program') {
  const folder = new TestFolder();
  folder.write({ [name]: `#!/bin/sh\n: > '${folder.path('ran')}'\ntr a-z A-Z\n` });
  chmodSync(folder.path(name), 0o755);
  return { folder: folder.root, program: folder.path(name), trace: folder.path('ran') };
}
