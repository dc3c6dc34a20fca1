import { join } from 'node:path';
import type { Parser } from '../app/ports/parser';
import type { System } from '../app/ports/system';
import { deferred, lazy, remember } from '../core/base/collections';
import { disk } from './disk/disk';
import { createRepository, openRepository } from './git/repository';
import { cachingParser } from './parsers/facts-cache';
import { scanCache } from './parsers/scan-cache';

// WebAssembly never frees a grammar, so a process loads each one once.
const parsers = new Map<string, Promise<Parser>>();

export function nodeSystem(packsDirectory: string, env: NodeJS.ProcessEnv): System {
  const processes = lazy(async () => (await import('./processes')).nodeProcesses(env));
  const parsersDirectory = join(packsDirectory, '../../dist/parsers');
  const treeSitter = (): Promise<Parser> =>
    remember(parsers, parsersDirectory, async () =>
      (await import('./parsers/tree-sitter')).treeSitterParser(parsersDirectory),
    );
  return {
    disk,
    packsDirectory,
    env,
    platform: process.platform,
    now: () => new Date(),
    parser: ({ commonDirectory }) => cachingParser(join(commonDirectory, 'sluice-cache'), treeSitter),
    scanCache: ({ commonDirectory }) => scanCache(join(commonDirectory, 'sluice-cache')),
    runStore({ commonDirectory }) {
      return deferred(async () => {
        const { openRunStore } = await import('./run-store/disk-run-store');
        return openRunStore(join(commonDirectory, 'sluice'), () => this.now());
      });
    },
    checkouts: ({ root }) => deferred(async () => (await import('./git/checkouts')).gitCheckouts(root, env)),
    processes,
    reviewer: async (settings, cwd) =>
      (await import('./models/open-reviewer')).openReviewer(settings, await processes(), { cwd }),
    signing: deferred(async () => (await import('./ssh-signing')).sshSigning(env)),
    receiptKey: async () => (await import('./receipt-key')).userReceiptKey(env),
    exclusively: async (folder, work) => (await import('./folder-lock')).exclusively(folder, work),
    readRemoteFile: async (file, scratch) =>
      (await import('./git/remote')).readRemoteFile(file, scratch, env),
    openRepository: directory => openRepository(directory, env),
    createRepository: (directory, message) => createRepository(directory, message, env),
  };
}
